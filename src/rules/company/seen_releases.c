#include "rules/company/seen_releases.h"

#include "base/text.h"
#include "record/version.h"
#include "rules/company/naming.h"

static void seen_release_clear(gpointer data)
{
    SeenRelease *release = data;
    g_free(release->key);
    g_free(release->version);
    g_free(release->digest);
}

GArray *seen_releases_new(void)
{
    GArray *seen = g_array_new(FALSE, FALSE, sizeof(SeenRelease));
    g_array_set_clear_func(seen, seen_release_clear);
    return seen;
}

void seen_releases_add(GArray *seen, const char *key, const char *version, const char *digest)
{
    if (!key || !version || !digest)
        return;
    for (guint i = 0; i < seen->len; i++) {
        const SeenRelease *other = &g_array_index(seen, SeenRelease, i);
        if (text_equal(other->key, key) && text_equal(other->version, version) &&
            text_equal(other->digest, digest))
            return;
    }
    g_array_append_vals(seen, &(SeenRelease){g_strdup(key), g_strdup(version), g_strdup(digest)},
                        1);
}

void seen_releases_add_package(GArray *seen, const Package *package, const char *digest)
{
    g_autofree char *key = package ? package_key(package) : NULL;
    seen_releases_add(seen, key, package ? package_version_or_tag(package) : NULL, digest);
}

void seen_releases_add_json(GArray *seen, const json_t *list)
{
    json_t *item;
    size_t i;
    json_array_foreach(list, i, item)
        seen_releases_add(seen, member_text(item, "key"), member_text(item, "version"),
                          member_text(item, "digest"));
}

json_t *seen_releases_json(const GArray *seen)
{
    json_t *list = json_array();
    for (guint i = 0; i < seen->len; i++) {
        const SeenRelease *release = &g_array_index(seen, SeenRelease, i);
        json_array_append_new(list, json_pack("{s:o, s:o, s:o}", "key", json_text(release->key),
                                              "version", json_text(release->version), "digest",
                                              json_text(release->digest)));
    }
    return list;
}

/* Borrowed texts. The caller unrefs. */
static GPtrArray *digests_of(const GArray *seen, const Package *package)
{
    g_autofree char *key = package_key(package);
    const char *version = package_version_or_tag(package);
    GPtrArray *digests = g_ptr_array_new();
    for (guint i = 0; version && i < seen->len; i++) {
        const SeenRelease *release = &g_array_index(seen, SeenRelease, i);
        /* Python takes 1.2 and 1.2.0 for one version. */
        if (text_equal(release->key, key) &&
            (package->ecosystem == PACKAGE_PYPI
                 ? version_compare(PACKAGE_PYPI, release->version, version) == 0
                 : text_equal(release->version, version)))
            g_ptr_array_add(digests, release->digest);
    }
    return digests;
}

gboolean seen_releases_have_any(const GArray *seen, const char *key)
{
    for (guint i = 0; i < seen->len; i++)
        if (text_equal(g_array_index(seen, SeenRelease, i).key, key))
            return TRUE;
    return FALSE;
}

gboolean seen_releases_have(const GArray *seen, const Package *package)
{
    g_autoptr(GPtrArray) digests = digests_of(seen, package);
    return digests->len > 0;
}

gboolean seen_releases_differ(const GArray *earlier, const GArray *later, const Package *package)
{
    g_autoptr(GPtrArray) before = digests_of(earlier, package), now = digests_of(later, package);
    if (before->len == 0 && now->len > 0)
        g_ptr_array_add(before, now->pdata[0]);
    for (guint i = 0; i < now->len; i++)
        if (!g_ptr_array_find_with_equal_func(before, now->pdata[i], g_str_equal, NULL))
            return TRUE;
    return FALSE;
}
