/* One thing that a project uses, at one place where it is declared. */
#pragma once

#include "base/digest.h"
#include "formats/project/client_files.h"
#include "formats/project/configured.h"
#include "rules/gate/kind.h"
#include "rules/gate/pin_difference.h"
#include "scan/scanner.h"

typedef enum {
    TARGET_OWN,      /* the thing itself */
    TARGET_PART,     /* another package that it runs, which counts if a registry knows it */
    TARGET_RELATED,  /* an address or a repository that it names, of which only a denial counts */
    TARGET_NAMESAKE, /* a public package that it may or may not be */
} TargetRole;

/* Something to ask a registry about. */
typedef struct {
    TargetRole role;
    char *text;
    char *name;                   /* without a version, for people and for waivers */
    const PinnedPackage *package; /* that it stands for, or NULL */
    gboolean is_resolved; /* by its registry in this run, so that `text` says where it is from */
} Target;

/* For such a list as the next. `name` may be NULL. */
Target *target_new(TargetRole role, const char *text, const char *name);

/* An empty list that owns its targets. The caller unrefs. */
GPtrArray *targets_new(void);

/* Files that are read and scanned together, once for all the uses that share them. */
typedef struct {
    char *folder;       /* when they are a folder that is pinned whole; else NULL */
    GPtrArray *paths;   /* in order, and borrowed */
    GPtrArray *bundles; /* of FileSet, borrowed: those of its files that are scanned apart */
    gboolean is_bundle;
    gboolean is_data; /* that something reads, so it is pinned and not scanned */
    GTree *digests;
    Digest digest;
    SkillScan *scan;
    char *unread;
} FileSet;

typedef struct {
    ItemKind kind;
    char *name;
    char *key;  /* in the lock: a skill's folder, a file, or FILE#NAME */
    char *file; /* where it is declared */
    guint line;
    ClientFile row; /* of that file */
    char *label;    /* within it, or NULL */
    char *identity; /* shared by the uses that are one thing in several places */

    Pin *pin;
    char *unread;       /* why the pin lacks a part, or NULL */
    GPtrArray *targets; /* of Target */
    char *url;          /* of a remote server, without secrets */
    json_t *server;     /* a remote one as it is configured, secrets included */

    char *lost_in; /* the first script whose trail was lost, or NULL */

    gboolean is_ignored;      /* by git, so it is judged and not pinned */
    gboolean is_ordinary;     /* a dependency that is not on the list of agent packages */
    gboolean is_floating;     /* it fetches something at a version that is not fixed */
    gboolean fetches_unnamed; /* something of that kind which is no package */
    gboolean is_bridged;      /* its tools count only if they could be listed without its bridge */
    gboolean runs_unseen;     /* a package, or a program outside the project */

    /* Of the releases that it launches. */
    GPtrArray *release_changes; /* of Change */
    char *release_unread;
    gboolean release_is_unreadable; /* as against one that could not be resolved */
    gboolean release_is_swapped;    /* other bytes stand under the version that was pinned */
    gboolean release_is_lost;       /* one was pinned, and what runs now cannot be told */
    gboolean packages_are_read, has_dependencies;

    /* What there is to scan. */
    Configured *configured; /* may be NULL */
    gboolean file_is_prose;
    GPtrArray *file_sets; /* of FileSet, borrowed */

    GPtrArray *findings; /* of Finding; NULL without a scan */
    gboolean scan_is_incomplete;
    TierRisk tier;
} Use;

/* `label` may be NULL. The caller frees. */
Use *use_new(ItemKind kind, const char *file, const char *name, const char *label);
void use_free(Use *use);

/* Borrowed; NULL when it has the same already, or `text` is NULL. `name` may be NULL. */
Target *use_add_target(Use *use, TargetRole role, const char *text, const char *name);

/* The targets of one of its pinned packages. */
void use_add_package_targets(Use *use, const PinnedPackage *pinned, TargetRole role);

/* Copies the findings, and what the code does. */
void use_add_scan(Use *use, const SkillScan *scan);

/* NULL when it has none. */
const Target *use_own_target(const Use *use);

/* Escaped where it is not UTF-8, so that two files never share a key. The caller frees. */
char *path_as_key(const char *path);
