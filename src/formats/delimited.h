/* Records of text separated by a delimiter, with quoting as in RFC 4180. */
#pragma once

#include "base/file.h"

/* Reads one line that ends in LF, CRLF or CR, and ends it with LF. FALSE at the end of the file.
 * A line beyond the limit of a record is cut there. */
gboolean delimited_read_line(FILE *file, GString *line);

/* The cells (`char *`) of one line; none when its quoting is broken. The caller unrefs. */
GPtrArray *delimited_split(const GString *line, char delimiter);

/* `cells` are trimmed and borrowed; `line` is the one on which the record starts. */
typedef gboolean (*RecordVisitor)(const GPtrArray *cells, gint64 line, gpointer data,
                                  GError **error);

/* Visits the records from where `file` stands, which is line `line`. Its own errors start with the
 * path and the line. */
MUST_CHECK gboolean delimited_each(FILE *file, const char *path, gint64 line, char delimiter,
                                   RecordVisitor visit, gpointer data, GError **error);
