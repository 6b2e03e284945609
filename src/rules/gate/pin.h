/* What was seen of one thing, and what was accepted in spite of it. A pin holds no secret. */
#pragma once

#include "record/behaviour.h"
#include "record/package.h"
#include "rules/policy/reason.h"

#define PIN_FORMAT 2

typedef struct {
    char *version, *digest;
} PinnedRelease;

typedef struct {
    Package *package;
    char *index;                 /* the options or sources that choose a Python index */
    char *installed, *integrity; /* by a package manager's lock */
    gboolean lock_is_unread;     /* so those two are not known */
    PinnedRelease release;       /* that a launch fetches; NULLs when it was not seen */

    /* Not in the lock. */
    gboolean is_launched; /* fetched when it starts, as against installed from a manifest */
    gboolean is_missing, is_yanked;
} PinnedPackage;

/* One adverse reason, or one finding behind it. */
typedef struct {
    char *code, *about;
    char *target;         /* the package or address that it concerns, if not the thing itself */
    char *file, *excerpt; /* of a finding */
    Acceptance acceptance;
} AcceptedReason;

/* A sorted map from a path to a digest, which owns both. The caller unrefs. */
GTree *digests_new(void);

typedef struct {
    int format;          /* an earlier one recorded less */
    json_t *config;      /* in its client's own shape */
    json_t *inputs;      /* the npm scripts and files of settings that it reads, by their place */
    GPtrArray *packages; /* of PinnedPackage, its own first */
    GTree *files;        /* a skill's are within its folder, unless they begin with a slash */
    GTree *folders;      /* that are pinned whole; the lock lists their files apart */
    char *digest;        /* of a skill, or of a server's tools */
    json_t *tools;       /* as the server lists them */
    char *instructions;
    Behaviour *behaviour; /* explains a change, and is none by itself */
    GPtrArray *accepted;  /* of AcceptedReason */
} Pin;

Pin *pin_new(void);
void pin_free(Pin *pin);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pin, pin_free)

/* Whether it holds nothing that could change. */
gboolean pin_is_empty(const Pin *pin);

/* Both belong to the pin. The first takes `package`, and the second copies `model`. */
PinnedPackage *pin_add_package(Pin *pin, Package *package);
AcceptedReason *pin_add_accepted(Pin *pin, const AcceptedReason *model);

/* What in `other` stands where `pinned` does in `own`, or NULL. */
const PinnedPackage *pin_counterpart(const PinnedPackage *pinned, const Pin *own, const Pin *other);

/* The one that is about the same as `sought`, or NULL. */
const AcceptedReason *pin_find_accepted(const Pin *pin, const AcceptedReason *sought);
