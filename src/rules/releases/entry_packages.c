#include "rules/releases/entry_packages.h"

#include "base/text.h"
#include "record/claims.h"

static gboolean is_same_package(const void *a, const void *b)
{
    return packages_are_one(a, b);
}

/* Takes `package`, which may be NULL. */
static void add_package(GPtrArray *packages, const Entry *entry, Package *package)
{
    if (package && package->registry && package->ecosystem != PACKAGE_IMAGE &&
        registry_standing(entry, &ecosystems[package->ecosystem], package->registry) ==
            REGISTRY_PUBLIC)
        g_clear_pointer(&package->registry, g_free);
    if (package && packages->len < MAX_ENTRY_PACKAGES &&
        !g_ptr_array_find_with_equal_func(packages, package, is_same_package, NULL))
        g_ptr_array_add(packages, g_steal_pointer(&package));
    package_free(package);
}

GPtrArray *entry_packages(const Entry *entry)
{
    G_STATIC_ASSERT((int)ECOSYSTEM_NPM == (int)PACKAGE_NPM &&
                    (int)ECOSYSTEM_PYPI == (int)PACKAGE_PYPI);
    GPtrArray *packages = packages_new();
    if (!entry_links_count(entry))
        return packages;
    for (int i = 0; i < ECOSYSTEM_COUNT; i++) {
        const char *name = entry_claim(entry, ecosystems[i].claim);
        Package *package = name ? package_new((PackageEcosystem)i, name, NULL) : NULL;
        if (package)
            package->registry = g_strdup(entry_claim(entry, ecosystems[i].registry_claim));
        add_package(packages, entry, package);
    }
    size_t i;
    const json_t *target;
    json_array_foreach(member_get(entry->claims, CLAIM_TARGETS), i, target)
        if (json_is_string(target))
            add_package(packages, entry, package_from_purl(json_string_value(target)));
    return packages;
}

GPtrArray *entry_public_packages(const Entry *entry)
{
    GPtrArray *packages = entry_packages(entry);
    for (guint i = packages->len; i-- > 0;) {
        const Package *package = packages->pdata[i];
        if (package->registry || package->ecosystem == PACKAGE_IMAGE)
            g_ptr_array_remove_index(packages, i);
    }
    return packages;
}

GPtrArray *entry_releases_among(const Entry *entry, const GPtrArray *listed)
{
    GPtrArray *releases = packages_new();
    for (guint i = 0; i < listed->len; i++) {
        const Package *package = listed->pdata[i];
        if (package->ecosystem != PACKAGE_IMAGE && package_exact_version(package))
            add_package(releases, entry, package_copy(package));
    }
    for (guint i = releases->len; i-- > 0;)
        if (!entry_names_package(entry, releases->pdata[i]))
            g_ptr_array_remove_index(releases, i);
    return releases;
}

gboolean entry_names_package(const Entry *entry, const Package *package)
{
    g_autoptr(GPtrArray) packages = entry_packages(entry);
    return g_ptr_array_find_with_equal_func(packages, package, is_same_package, NULL);
}

const Ecosystem *entry_main_ecosystem(const Entry *entry, const Package *package)
{
    const Ecosystem *ecosystem =
        package->ecosystem == PACKAGE_IMAGE ? NULL : &ecosystems[package->ecosystem];
    const char *name = ecosystem ? entry_claim(entry, ecosystem->claim) : NULL;
    g_autoptr(Package) claimed = name ? package_new(package->ecosystem, name, NULL) : NULL;
    return claimed && text_equal(claimed->name, package->name) ? ecosystem : NULL;
}

gboolean entry_is_mcp_server(const Entry *entry)
{
    return text_equal(entry_kind(entry), KIND_MCP) ||
           json_list_has(member_get(entry->claims, "interfaces"), "mcp");
}
