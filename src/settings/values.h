/* What settings.c and values.c share. */
#pragma once

#include "settings/settings.h"

struct Settings {
    GHashTable *values; /* every key, to its value or NULL */
};
