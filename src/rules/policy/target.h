/* What a look-up's target may mean, and how well an entry answers for it. */
#pragma once

#include "record/entry.h"
#include "record/package.h"

/* From the most exact to the least. */
typedef enum {
    CLUE_ID,
    CLUE_IDENTITY, /* a server's registry name, or a skill's place in its repository */
    CLUE_DIGEST,
    CLUE_URL,
    CLUE_NPM,
    CLUE_PYPI,
    CLUE_IMAGE,
    CLUE_REPO,
    CLUE_COUNT,
} Clue;

typedef struct {
    char *values[CLUE_COUNT]; /* NULL for what it cannot be */
    gboolean is_within_repo;  /* a folder, for which no other skill of the repository can answer */
    Package *packages[CLUE_COUNT]; /* as asked for, by the clues that are packages */
    gboolean is_page;              /* its package is only inferred from the path of a web address */
} LookupTarget;

/* The caller frees. */
MUST_CHECK LookupTarget *lookup_target_parse(const char *text, GError **error);
void lookup_target_free(LookupTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LookupTarget, lookup_target_free)

/* The key of rules/identity.h for any clue that it has but CLUE_ID. The caller frees. */
char *lookup_target_key(const LookupTarget *target, Clue clue);

typedef struct {
    gboolean is_disowned;    /* the package is not the entry's own */
    gboolean is_elsewhere;   /* the entry's package of that name is in another registry */
    gboolean is_unconfirmed; /* it may be */
    gboolean is_stranger;    /* nothing but the publisher's word ties the entry to the target */
    gboolean is_uninspected; /* the entry's tools were listed at another address */
    int distance;            /* less is more exact */
    const char *matched_by;
} Fit;

/* For an entry that was found by that clue. */
Fit lookup_target_fit(const LookupTarget *target, Clue clue, const Entry *entry);
