#include "app/company/user_source.h"

#include "app/company/launch_targets.h"
#include "app/releases/reader.h"
#include "base/text.h"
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

Package *target_from_user_source(App *app, const char *target, gboolean *may_be_public)
{
    g_autofree char *typed = g_utf8_validate(target, -1, NULL) ? text_trim(target) : g_strdup("");
    g_autofree char *launched = launch_line_target(typed);
    const char *text = launched ? launched : typed;
    g_autoptr(Package) package = package_has_scheme(text) ? package_from_text(text)
                                 : *text == '@'           ? package_parse(PACKAGE_NPM, text)
                                                          : NULL;
    g_autoptr(Package) placed =
        package ? package_from_user_source(app, package, may_be_public) : NULL;
    g_autoptr(ReleaseReader) reader = placed ? release_reader_new(app, NULL) : NULL;
    return reader && registries_is_public(&reader->registries, placed->ecosystem, placed->registry,
                                          NULL)
               ? NULL
               : g_steal_pointer(&placed);
}
