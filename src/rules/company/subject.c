#include "rules/company/subject.h"

#include "base/text.h"
#include "record/version.h"
#include "rules/company/seen_releases.h"

#include <string.h>

static gboolean is_about_whole_entry(const Evidence *evidence)
{
    for (guint i = 0; i < evidence->asked->len; i++) {
        const char *key = naming_at(evidence->asked, i)->key;
        if ((g_str_has_prefix(key, KEY_ID) || g_str_has_prefix(key, KEY_IDENTITY) ||
             g_str_has_prefix(key, KEY_REPO) || g_str_has_prefix(key, KEY_DIGEST)) &&
            namings_find(evidence->names, key))
            return TRUE;
    }
    return evidence->asked->len == 0;
}

/* With no exact version, a package manager takes the newest if that fits. */
static const char *versions_meant(const Naming *asked, const Naming *newest)
{
    g_autoptr(Package) package = newest && newest->versions ? naming_package(asked) : NULL;
    if (!package || newest->is_secondary || package->ecosystem == PACKAGE_IMAGE ||
        package_exact_version(package))
        return asked->versions;
    return !asked->versions ||
                   (version_range_is_valid(package->ecosystem, asked->versions) &&
                    version_satisfies(package->ecosystem, newest->versions, asked->versions))
               ? newest->versions
               : asked->versions;
}

GArray *evidence_subject_names(const Evidence *evidence)
{
    GArray *names = namings_new();
    if (evidence->package && evidence->package->ecosystem != PACKAGE_IMAGE &&
        package_exact_version(evidence->package))
        namings_add_package(names, evidence->package);
    guint resolved = names->len;
    for (guint i = 0; i < evidence->asked->len; i++) {
        const Naming *asked = naming_at(evidence->asked, i);
        if (!resolved || !text_equal(asked->key, naming_at(names, 0)->key))
            namings_add(names, asked->key,
                        versions_meant(asked, namings_find(evidence->names, asked->key)));
    }
    gboolean is_whole = is_about_whole_entry(evidence);
    for (guint i = 0; is_whole && i < evidence->names->len; i++) {
        const Naming *own = naming_at(evidence->names, i);
        if (!own->is_secondary && !namings_find(names, own->key))
            namings_add(names, own->key, own->versions);
    }
    return names;
}

const char *evidence_tag_digest(const Naming *name, const Evidence *evidence)
{
    const Package *seen = evidence->package;
    g_autofree char *key = seen && seen->ecosystem == PACKAGE_IMAGE ? package_key(seen) : NULL;
    return text_equal(key, name->key) ? package_exact_version(seen) : NULL;
}

GArray *evidence_seen_releases(const Evidence *evidence)
{
    GArray *seen = seen_releases_new();
    for (guint i = 0; i < evidence->releases->len; i++) {
        const SeenRelease *release = &g_array_index(evidence->releases, SeenRelease, i);
        seen_releases_add(seen, release->key, release->version, release->digest);
    }
    for (guint i = 0; i < evidence->asked->len; i++) {
        g_autoptr(Package) package = naming_package(naming_at(evidence->asked, i));
        seen_releases_add_package(seen, package,
                                  evidence_tag_digest(naming_at(evidence->asked, i), evidence));
    }
    return seen;
}

/* With no address, an entry's tools are those of its package. */
static gboolean is_newest_package(const Evidence *evidence)
{
    for (guint i = 0; !namings_find_kind(evidence->names, KEY_URL) && i < evidence->asked->len;
         i++) {
        const Naming *asked = naming_at(evidence->asked, i);
        const Naming *own = namings_find(evidence->names, asked->key);
        if (own && !own->is_secondary && naming_overlap(own, asked) != OVERLAP_NONE)
            return TRUE;
    }
    return FALSE;
}

const char *evidence_subject_digest(const Evidence *evidence)
{
    const Naming *content = namings_find_kind(evidence->names, KEY_DIGEST);
    const Naming *address = namings_find_kind(evidence->asked, KEY_URL);
    const Naming *own = address ? namings_find(evidence->names, address->key) : NULL;
    /* A release's source cannot change, so its version says what was seen. */
    if (evidence->tools_are_from_source)
        return NULL;
    if (is_about_whole_entry(evidence))
        return content ? content->key + strlen(KEY_DIGEST) : evidence->tools_digest;
    gboolean was_listed = address ? own && !own->is_secondary : is_newest_package(evidence);
    return was_listed ? evidence->tools_digest : NULL;
}
