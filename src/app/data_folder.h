/* What the program itself keeps in the data folder. */
#pragma once

#define DATABASE_FILE "assay.db"
#define SETTINGS_FILE "assay.ini"

/* What SETTINGS_FILE holds until the operator edits it. */
#define NO_SETTINGS_TEXT "# Settings, as section.name = value. `assay settings` lists them all.\n"

/* Its being there says that the folder has held a registry. */
#define HELD_FILE "HAS_REGISTRY"
#define HELD_TEXT                                                                                  \
    "This folder has held a registry, so Assay will not take an empty database for a new one.\n"

/* The number and digest of the newest publication that was made from the folder. */
#define WITNESS_FILE "LAST_PUBLICATION"
