/* Jansson, with scope-bound references and short ways to read and write members. */
#pragma once

#include "base/instant.h"

#include <jansson.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Any JSON value; duplicate keys are refused, and a byte order mark is skipped. `length` may be -1.
 * The error gives the line and column. The caller unrefs. */
MUST_CHECK json_t *json_parse(const char *text, gssize length, GError **error);

/* Why Jansson refused a text, without the excerpt that it appends. The caller frees. */
char *json_error_cause(const json_error_t *problem);

/* New references, which are JSON null for NULL and for INSTANT_UNKNOWN. Invalid UTF-8 is replaced.
 * They suit json_pack's "o". */
json_t *json_text(const char *text);
json_t *json_short_text(const char *text, size_t max_characters);
json_t *json_instant(Instant instant);
json_t *json_or_null(const json_t *value);

/* Readers accept a NULL object, and give NULL, FALSE or the fallback for a member that is missing
 * or of another type. Results are borrowed. */
json_t *member_get(const json_t *object, const char *key); /* NULL for JSON null too */
const char *member_text(const json_t *object, const char *key);
gint64 member_integer(const json_t *object, const char *key, gint64 fallback);
double member_number(const json_t *object, const char *key, double fallback);
gboolean member_is_true(const json_t *object, const char *key);
Instant member_instant(const json_t *object, const char *key); /* from RFC 3339 text */

/* Takes the reference to `value`; NULL sets JSON null. */
void member_set(json_t *object, const char *key, json_t *value);
void member_set_text(json_t *object, const char *key, const char *text);
void member_set_printf(json_t *object, const char *key, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* Shares the named members of `from`, with JSON null for those that it lacks. */
#define members_copy(to, from, ...)                                                                \
    members_copy_list(to, from, (const char *const[]){__VA_ARGS__, NULL})
void members_copy_list(json_t *to, const json_t *from, const char *const *keys);

gboolean json_list_has(const json_t *list, const char *text);

/* The strings of a list, joined. The caller frees. */
char *json_list_join(const json_t *list, const char *separator);

/* As json_equal, but 1 equals 1.0 at the top level and NULL equals NULL. */
gboolean json_same(const json_t *a, const json_t *b);

/* Any value of a stranger's. Where a whole number does not fit in 64 bits, all its numbers are read
 * as reals, as JavaScript reads them. The caller unrefs. */
json_t *json_load_any(const char *text, size_t length, json_error_t *problem);
