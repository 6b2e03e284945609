/* The kinds of thing that the gate reports on, in the order of its reports. */
#pragma once

#include <glib.h>

typedef enum {
    ITEM_PACKAGE,
    ITEM_SERVER,
    ITEM_SKILL,
    ITEM_HOOK,
    ITEM_PLUGIN,
    ITEM_SETTING,
    ITEM_INSTRUCTIONS,
    /* These two are what could not be read or asked, and have no pins. */
    ITEM_FILE,
    ITEM_REGISTRY,
    ITEM_KIND_COUNT,
} ItemKind;
#define ITEM_PINNED_KINDS ITEM_FILE

typedef struct {
    const char *name;
    const char *section;   /* of the lock */
    const char *noun;      /* takes an s in the plural */
    const char *listed_as; /* its kind in a registry and a policy; NULL when no registry lists it */
    int since_format;      /* of the lock */
} ItemKindDefinition;

extern const ItemKindDefinition item_kinds[ITEM_KIND_COUNT];
