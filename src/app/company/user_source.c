#include "app/company/user_source.h"

#include "collect/releases/installer_config.h"

Package *package_from_user_source(const App *app, const Package *package, gboolean *may_be_public)
{
    g_autofree char *registry = package->registry ? NULL : installer_registry(package);
    const char *mirror =
        settings_text(app->settings, package->ecosystem == PACKAGE_NPM ? "sources.npm_registry_url"
                                                                       : "sources.pypi_index_url");
    if (!registry || package_registries_equal(registry, mirror))
        return NULL;
    g_autofree char *of_scope = installer_scope_registry(package);
    *may_be_public = !of_scope;
    Package *placed = package_copy(package);
    placed->registry = g_steal_pointer(&registry);
    return placed;
}
