/* A sorted map by text. */
#pragma once

#include <glib.h>

/* It owns its keys. `free_value` may be NULL. The caller unrefs. */
GTree *text_map_new(GDestroyNotify free_value);
