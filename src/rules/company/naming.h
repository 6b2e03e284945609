/* The names by which a decision finds what it is about. */
#pragma once

#include "record/package.h"
#include "rules/policy/target.h"

#define KEY_ID "id:"
#define KEY_IDENTITY "identity:"
#define KEY_DIGEST "digest:"
#define KEY_URL "url:"
#define KEY_HOST "host:"     /* that host alone */
#define KEY_DOMAIN "domain:" /* a host and all below it */
#define KEY_REPO "repo:"
#define KEY_PLUGIN "plugin:"
#define KEY_COMMAND "command:" /* one that fetches nothing, as command_text() writes it */

typedef struct {
    char *key;               /* as in rules/identity.h, or of the kinds above */
    char *versions;          /* of a package: a version, a range, a tag or a digest; NULL for any */
    gboolean is_secondary;   /* an entry has it, but its evidence is about another */
    gboolean is_unencrypted; /* of a target's address, whose key has no scheme */
} Naming;

static inline const Naming *naming_at(const GArray *names, guint place)
{
    return &g_array_index(names, Naming, place);
}

/* An empty array of Naming, which owns their texts. The caller unrefs each such array. */
GArray *namings_new(void);

/* Each adds nothing for NULL, or for what is there already. */
void namings_add(GArray *names, const char *key, const char *versions);
void namings_add_prefixed(GArray *names, const char *prefix, const char *text);
void namings_add_all(GArray *names, const GArray *others);
void namings_add_package(GArray *names, const Package *package);
/* The address, its host, and each domain that the host is in. */
void namings_add_address(GArray *names, const char *url);

/* The public name of each private package among `others`. */
void namings_add_namesakes(GArray *names, const GArray *others);

/* One from a private registry is not its public namesake. The caller frees. */
char *package_key(const Package *package);

/* Its exact version, or an image's tag, which is "latest" by default; else NULL. Borrowed. */
const char *package_version_or_tag(const Package *package);

/* The first with that key, or with a key that begins so; or NULL. `names` may be NULL. */
const Naming *namings_find(const GArray *names, const char *key);
const Naming *namings_find_kind(const GArray *names, const char *prefix);

/* Everything that a look-up's target could mean. */
GArray *namings_of_target(const char *text, const LookupTarget *target);

/* From an ENTRY. A package has the version that was last observed. */
void namings_add_entry(GArray *names, const json_t *entry);

/* NULL unless it names a package or an image. The caller frees this and the next. */
Package *naming_package(const Naming *naming);

/* As a target that means just this, such as "npm:notes@1.2.0". */
char *naming_text(const Naming *naming);

typedef enum {
    OVERLAP_NONE,
    OVERLAP_POSSIBLE, /* what is asked for leaves the version open */
    OVERLAP_CERTAIN,
} Overlap;

/* Whether what is `asked` for is among the versions of `scope`, which has the same key. */
Overlap naming_overlap(const Naming *scope, const Naming *asked);

/* Whether it names a scheme without TLS. `url` may be NULL. */
gboolean address_is_unencrypted(const char *url);

/* Without its user, query and fragment; NULL if it is no URL with a host. The caller frees. */
char *address_without_secrets(const char *text);

/* A shell line, with no more quotes than it needs. The caller frees. */
char *command_text(const char *const *words);
