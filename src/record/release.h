/* One release of a package: what its registry says of it, and what its files hold. */
#pragma once

#include "base/digest.h"
#include "record/finding.h"
#include "record/package.h"

/* A release as its registry lists it. Text members may be NULL. */
typedef struct {
    Package *package; /* with its exact version, and with a registry only if that is private */
    char *digest;     /* "sha512-BASE64" in npm, and otherwise "sha256:HEX". Never NULL */
    char *url, *file; /* of the archive; an image has neither */
    char *source;     /* the registry that was asked. It may hold credentials */
    Instant published_at;
    char *withdrawal;   /* "yanked", "deprecated" or "quarantined" */
    char *server_name;  /* the MCP registry's name that an image's label gives */
    guint other_files;  /* of the same version */
    guint other_wheels; /* among them, which an installer elsewhere would take instead */
    json_t *manifest;   /* npm's own record of it, or NULL */
} Release;

Release *release_new(const Package *package, const char *version);
void release_free(Release *release);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Release, release_free)

/* The digest of an archive in the form, and by the algorithm, of `like`. NULL for an unknown one.
 * The caller frees. */
char *release_digest_like(const char *like, GBytes *archive);

/* In the order in which a reader should see them. */
typedef enum {
    TRAIT_RECIPIENT, /* a mail address in its code */
    TRAIT_HOST,
    TRAIT_INSTALL_STEP, /* runs on installing, or whenever Python starts */
    TRAIT_READ,
    TRAIT_VARIABLE,
    TRAIT_COMMAND,
    TRAIT_BINARY,
    TRAIT_DEPENDENCY,
    TRAIT_KIND_COUNT,
} TraitKind;

typedef struct {
    const char *name;  /* in JSON */
    const char *label; /* "Hosts" */
    const char *noun;  /* "host" */
} TraitDefinition;

extern const TraitDefinition trait_definitions[TRAIT_KIND_COUNT];

/* One thing that a release does or carries. */
typedef struct {
    TraitKind kind;
    char *name, *file;
    guint line;
} ReleaseTrait;

enum {
    MAX_TRAITS = 3000
};

/* A set of ReleaseTrait, by kind and name. The caller unrefs. */
void traits_add(GTree *traits, TraitKind kind, const char *name, const char *file, guint line);

/* Those of `traits` that `others` lacks. The caller unrefs. */
GTree *traits_beyond(GTree *traits, GTree *others);

/* {KIND: [{name, file, line}]}. The caller unrefs. */
json_t *traits_json(GTree *traits);

/* What reading a release's files showed. Text members may be NULL. */
typedef struct {
    Package *package; /* as its own manifest names it, or NULL */
    char *digest;     /* as Release's; of a folder, that of its files */
    char *cause;      /* why some of it was not read */
    char *server_name;
    char *program;     /* the command that it installs */
    char *entry_point; /* the file that starts it */
    json_t *manifest;  /* the members of its package.json that decide what runs */

    json_t *tools;
    char *instructions;
    GPtrArray *doubts; /* of text: why the tools may be only some */

    GPtrArray *findings; /* of Finding, in its code */
    GTree *traits;
    GPtrArray *dependencies; /* of Package, as it asks for them */
    GPtrArray *delegates;    /* of text: the dependencies to which its program hands over */
} ReleaseContents;

ReleaseContents *release_contents_new(void);
void release_contents_free(ReleaseContents *contents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReleaseContents, release_contents_free)

/* The reader passes over whatever has another shape. The caller frees each result. */
json_t *release_contents_json(const ReleaseContents *contents);
ReleaseContents *release_contents_from_json(const json_t *json);
