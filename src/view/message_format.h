/* printf in reverse: whether a text was made by a format, and from which parts. */
#pragma once

#include <glib.h>

enum {
    MAX_MESSAGE_PARTS = 9
};

typedef struct MessageFormat MessageFormat;

typedef struct {
    size_t count;
    struct {
        const char *start; /* within the text */
        size_t length;
    } items[MAX_MESSAGE_PARTS];
} MessageParts;

/* NULL for text with no conversion, or with too many. */
MessageFormat *message_format_parse(const char *format);

void message_format_free(MessageFormat *format);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MessageFormat, message_format_free)

/* The bytes of fixed text. */
size_t message_format_weight(const MessageFormat *format);

/* A part ends where the words after it first appear, so the time is linear. `text` ends in NUL. */
gboolean message_format_match(const MessageFormat *format, const char *text, size_t length,
                              MessageParts *parts);
