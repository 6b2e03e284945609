/* Reads server-sent events from bytes that arrive in pieces. */
#pragma once

#include "base/error.h"

typedef struct {
    char *type;    /* "message" unless the event names another */
    GString *data; /* never empty */
} SseEvent;

void sse_event_free(SseEvent *event);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SseEvent, sse_event_free)

typedef struct SseReader SseReader;

SseReader *sse_reader_new(size_t max_event_bytes);
void sse_reader_free(SseReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SseReader, sse_reader_free)

/* Fails when an event outgrows the ceiling. */
MUST_CHECK gboolean sse_reader_add(SseReader *reader, const char *bytes, size_t length,
                                   GError **error);

/* The oldest finished event that has data, or NULL. The caller frees. */
SseEvent *sse_reader_next(SseReader *reader);

/* Where to resume the stream, or NULL; and how long to wait first, or -1. */
const char *sse_reader_last_id(const SseReader *reader);
gint64 sse_reader_retry_ms(const SseReader *reader);
