/* HTTP replies. Each constructor gives status 200 unless it says otherwise. */
#pragma once

#include "app/app.h"
#include "base/file.h"

typedef struct {
    unsigned status;
    json_t *headers; /* texts by name */
    GBytes *body;
    FILE *file; /* in place of a body too large to hold */
    /* Of a page for an export: {template, title, context}, to be rendered in the other languages.
     */
    json_t *source;
} Reply;

void reply_free(Reply *reply);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reply, reply_free)

/* These take `body` and `file`. */
Reply *reply_bytes(const char *content_type, GBytes *body);
MUST_CHECK Reply *reply_file(const char *content_type, FILE *file, GError **error);

Reply *reply_text(const char *content_type, const char *text);
Reply *reply_json(const json_t *document);

Reply *reply_redirect(const char *location);               /* 301 */
Reply *reply_problem(unsigned status, const char *detail); /* RFC 9457 */
unsigned status_for_error(ErrorCode code);

/* Line breaks and other controls in `value` become spaces. */
void reply_set_header(Reply *reply, const char *name, const char *value);
