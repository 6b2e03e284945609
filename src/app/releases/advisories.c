#include "app/releases/advisories.h"

#include "collect/releases/osv_client.h"
#include "store/advisory_store.h"

enum {
    MAX_RANGES_RESOLVED = 25
};

void advisory_check_free(AdvisoryCheck *check)
{
    if (!check)
        return;
    package_free(check->package);
    g_ptr_array_unref(check->advisories);
    g_free(check->cause);
    g_free(check);
}

static void take_answer(ReleaseReader *reader, AdvisoryCheck *check, OsvQuestion *answer)
{
    g_autoptr(GPtrArray) all =
        answer->advisories ? g_steal_pointer(&answer->advisories) : advisories_new();
    gboolean dump_answers = FALSE;
    g_autoptr(GError) error = NULL;
    if (answer->error && reader->app->store)
        dump_answers = advisory_store_find(reader->app->store, check->package, app_now(reader->app),
                                           all, &dump_answers, &error) &&
                       dump_answers;
    if (answer->error && !dump_answers)
        check->cause = g_strconcat("OSV: ", answer->error->message, NULL);
    check->is_offline = check->cause && survey_error_is(answer->error, SURVEY_OFFLINE);
    g_ptr_array_unref(check->advisories);
    check->advisories =
        advisories_affecting(all, check->package->ecosystem, package_exact_version(check->package));
}

GPtrArray *advisories_check(ReleaseReader *reader, const GPtrArray *packages)
{
    GPtrArray *checks = g_ptr_array_new_with_free_func((GDestroyNotify)advisory_check_free);
    g_autoptr(GArray) questions = osv_questions_new();
    for (guint i = 0; i < packages->len; i++) {
        AdvisoryCheck check = {registries_place(&reader->registries, packages->pdata[i]),
                               advisories_new()};
        check.is_private = check.package->registry || check.package->ecosystem == PACKAGE_IMAGE ||
                           package_is_fetched_directly(check.package);
        if (check.is_private)
            check.cause =
                g_strdup("OSV covers only the packages of the public npm and PyPI registries");
        else
            osv_questions_add(questions, check.package, package_exact_version(check.package));
        g_ptr_array_add(checks, g_memdup2(&check, sizeof check));
    }
    osv_ask(&reader->survey, questions);
    for (guint i = 0, asked = 0; i < checks->len; i++)
        if (!((AdvisoryCheck *)checks->pdata[i])->is_private)
            take_answer(reader, checks->pdata[i], &g_array_index(questions, OsvQuestion, asked++));
    return checks;
}

/* Only a dependency with advisories is worth resolving. Where that fails, as when malware has been
 * taken down, whatever its range could reach counts. */
static void add_of_dependency(ReleaseReader *reader, GPtrArray *advisories,
                              const AdvisoryCheck *check, guint *resolved)
{
    const Package *asked = check->package;
    gboolean resolves = check->advisories->len > 0 && !package_exact_version(asked) &&
                        ++*resolved <= MAX_RANGES_RESOLVED;
    g_autoptr(Release) release = resolves ? release_resolve(reader, asked, NULL) : NULL;
    const Package *package = release ? release->package : asked;
    const char *version = package_exact_version(package);
    for (guint i = 0; i < check->advisories->len; i++) {
        const Advisory *advisory = check->advisories->pdata[i];
        if (version ? !advisory_affects(advisory, package->ecosystem, version)
                    : !advisory_reaches_range(advisory, package->ecosystem, package->version))
            continue;
        Advisory *copy = advisory_copy(advisory);
        copy->dependency = package_purl(package);
        g_ptr_array_add(advisories, copy);
    }
}

static gboolean has_same_name(const void *a, const void *b)
{
    return g_str_equal(((const Package *)a)->name, ((const Package *)b)->name);
}

/* deps.dev goes by the registry's manifest, and the archive's may name more. */
static GPtrArray *dependencies_of(ReleaseReader *reader, const Package *package,
                                  const ReleaseContents *contents, char **shortfall)
{
    gboolean has_none = contents && !contents->cause && contents->dependencies->len == 0;
    GPtrArray *all = has_none ? NULL : registries_dependencies(&reader->registries, package, NULL);
    if (!all && !has_none)
        *shortfall = g_strdup(contents && contents->dependencies->len > 0
                                  ? "only its direct dependencies were checked"
                                  : "its dependencies were not checked");
    all = all ? all : packages_new();
    for (guint i = 0; contents && i < contents->dependencies->len; i++)
        if (!g_ptr_array_find_with_equal_func(all, contents->dependencies->pdata[i], has_same_name,
                                              NULL))
            g_ptr_array_add(all, package_copy(contents->dependencies->pdata[i]));
    return all;
}

AdvisoryCheck *advisories_check_release(ReleaseReader *reader, const Package *package,
                                        const ReleaseContents *contents, char **shortfall)
{
    /* A private package's dependencies may be private too. */
    gboolean is_public = !package->registry && package->ecosystem != PACKAGE_IMAGE;
    g_autoptr(GPtrArray) packages =
        is_public ? dependencies_of(reader, package, contents, shortfall) : packages_new();
    g_ptr_array_insert(packages, 0, package_copy(package));
    g_autoptr(GPtrArray) checks = advisories_check(reader, packages);
    AdvisoryCheck *own = g_ptr_array_steal_index(checks, 0);
    guint resolved = 0;
    for (guint i = 0; i < checks->len; i++) {
        const AdvisoryCheck *check = checks->pdata[i];
        add_of_dependency(reader, own->advisories, check, &resolved);
        if (check->cause && !check->is_private && !own->cause)
            own->cause = g_strdup(check->cause);
    }
    return own;
}
