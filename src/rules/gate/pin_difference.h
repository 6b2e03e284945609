/* How two pins differ, apart from their tool lists. */
#pragma once

#include "rules/gate/pin.h"

typedef struct {
    char *path;             /* of a member or a file; NULL for a whole tool */
    char *tool;             /* that it is in, or NULL */
    json_t *before, *after; /* NULL where there was or is nothing; a file's are its digests */
    char *text;             /* a line for people */
    gboolean is_file;
    GPtrArray *lines; /* of a file: what changed in it, for people */
} Change;

/* An empty list that owns its changes. The caller unrefs. */
GPtrArray *changes_new(void);

/* Belongs to the list. Takes `text`, and a reference to each value. */
Change *changes_add(GPtrArray *changes, const char *path, const json_t *before, const json_t *after,
                    char *text);

/* "added", "removed" or "changed". */
const char *change_verb(const Change *change);

/* Appends a Change for each member and file that differs. Folders are left to the caller, who has
 * their files. */
void pin_difference(const Pin *before, const Pin *after, GPtrArray *changes);

/* Of two maps of digests_new(), either of which may be NULL. */
void files_difference(GTree *before, GTree *after, GPtrArray *changes);

/* Appends a line such as "now also sends to X" for each kind of thing that is new. */
void behaviour_difference(const Pin *before, const Pin *after, GPtrArray *changes);
