/* A sentence that keeps its code and its values, so that a page can put it in another language and
 * a program need not read English. Its format begins with the code:
 *
 *     message_new(N_("[no_address] %s has no address in DNS"), host)
 *
 * That gives {code, values, text}. Words without a code give a plain string, which is a message
 * too. Stored messages outlive their formats, so other values need another code.
 *
 * The caller unrefs each result, and a function that is given a message takes its reference. */
#pragma once

#include "base/json.h"
#include "base/translatable.h"

/* The conversions are %s, %.12s, %d, %ld, %zu, %g and %p, which takes another message. */
json_t *message_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
json_t *message_from_list(const char *format, va_list given) G_GNUC_PRINTF(1, 0);

/* As instant_date() and duration_in_words() put them. */
json_t *message_date(Instant instant);
json_t *message_duration(gint64 seconds);

/* Its English, borrowed; NULL for NULL. */
const char *message_text(const json_t *message);

/* In a document, a message is its English under `key`, and {code, values} under KEY_parts. One that
 * is NULL is JSON null. */
void member_set_message(json_t *object, const char *key, json_t *message);
json_t *member_message(const json_t *object, const char *key);

/* Its {code, values}; NULL for a plain string. It only borrows the message. */
json_t *message_parts(const json_t *message);

/* As fail() and fail_null(), for an error that a page may show. */
#define fail_with(error, code, message) (error_set_message((error), (code), (message)), FALSE)
#define fail_null_with(error, code, message) (error_set_message((error), (code), (message)), NULL)
void error_set_message(GError **error, ErrorCode code, json_t *message);

/* What fail_with() was given, unless the error has been reworded since; else its plain words. */
json_t *error_message(const GError *error);
