/* The bytes that have been seen under a version or a tag. */
#pragma once

#include "base/json.h"
#include "record/package.h"

typedef struct {
    char *key;     /* the package's, as in a Naming */
    char *version; /* an exact one, or an image's tag */
    char *digest;
} SeenRelease;

/* An empty array of SeenRelease, which owns their texts. The caller unrefs. */
GArray *seen_releases_new(void);

/* Each adds nothing if a part is NULL, or it is there already. The second takes the package's own
 * version, and the third a list of {key, version, digest}. */
void seen_releases_add(GArray *seen, const char *key, const char *version, const char *digest);
void seen_releases_add_package(GArray *seen, const Package *package, const char *digest);
void seen_releases_add_json(GArray *seen, const json_t *list);

/* That list. The caller unrefs. */
json_t *seen_releases_json(const GArray *seen);

/* Whether it has any release under that key, and whether it has the package's own version. */
gboolean seen_releases_have_any(const GArray *seen, const char *key);
gboolean seen_releases_have(const GArray *seen, const Package *package);

/* Whether `later` has bytes for the package's version other than all that `earlier` has for it.
 * When that has none, it is whether `later` has two. */
gboolean seen_releases_differ(const GArray *earlier, const GArray *later, const Package *package);
