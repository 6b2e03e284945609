/* The log's lines, for people. */
#pragma once

#include "app/app.h"

/* Gives each line a "label", a "way", and "is_entry": whether its subject is an entry's id. */
MUST_CHECK gboolean log_lines_explain(App *app, json_t *lines, GError **error);
