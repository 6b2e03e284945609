/* OSV's dumps: zip files with a JSON record in each entry. */
#pragma once

#include "base/json.h"

/* Whether the file is a zip that begins with such a record. */
gboolean osv_dump_recognise(const char *path);

typedef gboolean (*OsvRecordFunc)(const json_t *record, gpointer data, GError **error);

/* Holds one record at a time. A damaged zip or record is ERROR_INPUT. */
MUST_CHECK gboolean osv_dump_each(const char *path, OsvRecordFunc visit, gpointer data,
                                  GError **error);
