/* A known flaw in a package, or a record that it is malicious, with the versions that it affects.
 */
#pragma once

#include "record/finding.h"
#include "record/package.h"

/* Any member may be NULL, which leaves that end open. */
typedef struct {
    char *introduced, *fixed, *last_affected;
} VersionSpan;

typedef struct {
    char *id;
    char *modified; /* as its source gave it, to tell whether it needs fetching again */
    GPtrArray *aliases;
    gboolean is_rated;
    Severity severity;
    gboolean is_malware;
    char *summary; /* or NULL */

    /* With neither, nothing is known of which versions it affects. */
    GPtrArray *versions;
    GArray *spans; /* of VersionSpan */
    char *spared;  /* then, a version that OSV has said it does not affect; or NULL */

    char *dependency; /* the purl of the dependency that it is in; NULL for the package itself */
} Advisory;

/* The caller frees. */
Advisory *advisory_new(const char *id);
Advisory *advisory_copy(const Advisory *advisory);
void advisory_free(Advisory *advisory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advisory, advisory_free)

/* These copy their texts. */
void advisory_add_alias(Advisory *advisory, const char *alias);
void advisory_add_version(Advisory *advisory, const char *version);
void advisory_add_span(Advisory *advisory, const char *introduced, const char *fixed,
                       const char *last_affected);

gboolean advisory_names_versions(const Advisory *advisory);

/* TRUE too when that cannot be told. */
gboolean advisory_affects(const Advisory *advisory, PackageEcosystem ecosystem,
                          const char *version);

/* Whether a range allows a version that it names, or it names no end at all. */
gboolean advisory_reaches_range(const Advisory *advisory, PackageEcosystem ecosystem,
                                const char *range);

/* An empty list that owns its advisories. The caller unrefs this and the lists below. */
GPtrArray *advisories_new(void);

/* Copies of those that affect a version, or of all for NULL, worst first. One flaw that goes by
 * several ids is given once. */
GPtrArray *advisories_affecting(const GPtrArray *advisories, PackageEcosystem ecosystem,
                                const char *version);

/* Borrowed: the one with this very id, or NULL. */
Advisory *advisories_find(const GPtrArray *advisories, const char *id);

/* [{id, aliases, severity, summary, fixed_in}], with `malware` and `dependency` where they apply.
 * The stored form adds {modified, versions, spans, spared}. The caller unrefs. */
json_t *advisories_json(const GPtrArray *advisories);
json_t *advisories_stored_json(const GPtrArray *advisories);

/* From either form. */
GPtrArray *advisories_from_json(const json_t *list);
