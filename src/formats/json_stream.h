/* Reads a long JSON list one element at a time. */
#pragma once

#include "base/file.h"
#include "base/json.h"

/* `element` is borrowed. Returning FALSE ends the reading with that error. */
typedef gboolean (*JsonVisitor)(json_t *element, gint64 line, gpointer data, GError **error);

/* Visits each element of a top-level array; or of the array that a top-level object holds under
 * one of the NULL-ended `list_members`; or else each top-level value, as in JSON Lines.
 * `file` must be seekable. Syntax errors start with "line N". */
MUST_CHECK gboolean json_stream_each(FILE *file, const char *const *list_members, JsonVisitor visit,
                                     gpointer data, GError **error);

/* The member names, as keys, of the first object in the file: the top-level one, or the first
 * element of a top-level array. NULL when the file does not begin as JSON does. Leaves `file` at
 * its start. The caller unrefs. */
json_t *json_stream_first_members(FILE *file);

/* Reads an object, but leaves each element of its array `list_member` unparsed, as a GBytes in
 * `texts`, so that one which cannot be read costs no other. That array is empty in the result. NULL
 * when the object is not whole. The caller unrefs. */
json_t *json_stream_split(FILE *file, const char *list_member, GPtrArray *texts);
