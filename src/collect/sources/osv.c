/* OSV's advisories against every version of each public package that an entry names. */
#include "collect/releases/osv_client.h"
#include "collect/sources/source.h"
#include "rules/releases/entry_packages.h"
#include "rules/sources/advisories.h"

static char *question(const Entry *entry)
{
    g_autoptr(GPtrArray) packages = entry_public_packages(entry);
    GString *releases = g_string_new(NULL);
    for (guint i = 0; i < packages->len; i++) {
        const Package *package = packages->pdata[i];
        const char *latest = entry_latest_version(entry, package);
        g_string_append_printf(releases, "%s %s %s\n", package_ecosystem_name(package->ecosystem),
                               package->name, latest ? latest : "");
    }
    return g_string_free(releases, releases->len == 0);
}

static gboolean names_no_versions(const void *advisory, G_GNUC_UNUSED const void *unused)
{
    return !advisory_names_versions(advisory);
}

/* Where a record's versions cannot be read, OSV is asked whether it affects the latest. */
static void settle_latest(Survey *survey, const Entry *entry, OsvQuestion *every)
{
    const char *latest = entry_latest_version(entry, every->package);
    if (!latest ||
        !g_ptr_array_find_with_equal_func(every->advisories, NULL, names_no_versions, NULL))
        return;
    g_autoptr(GArray) questions = osv_questions_new();
    OsvQuestion *one = osv_questions_add(questions, every->package, latest);
    one->known = g_ptr_array_ref(every->advisories);
    osv_ask(survey, questions);
    for (guint i = 0; one->advisories && i < every->advisories->len; i++) {
        Advisory *advisory = every->advisories->pdata[i];
        g_clear_pointer(&advisory->spared, g_free);
        if (!advisory_names_versions(advisory) && !advisories_find(one->advisories, advisory->id))
            advisory->spared = g_strdup(latest);
    }
}

static void answer(Survey *survey, Inquiry *inquiry, OsvQuestion *questions, guint count)
{
    g_autoptr(json_t) value = json_object();
    for (guint i = 0; i < count; i++) {
        if (questions[i].error)
            inquiry_fail(inquiry, questions[i].error);
        if (!questions[i].advisories)
            return;
        settle_latest(survey, inquiry->entry, &questions[i]);
        advisories_signal_add(value, inquiry->entry, questions[i].package, questions[i].advisories);
    }
    inquiry_answer(inquiry, SIGNAL_ADVISORIES, g_steal_pointer(&value));
}

static void ask_together(Survey *survey, GPtrArray *inquiries)
{
    g_autoptr(GArray) questions = osv_questions_new();
    g_autofree guint *starts = g_new0(guint, inquiries->len + 1);
    for (guint i = 0; i < inquiries->len; i++) {
        const Entry *entry = ((Inquiry *)inquiries->pdata[i])->entry;
        g_autoptr(GPtrArray) packages = entry_public_packages(entry);
        for (guint j = 0; j < packages->len; j++)
            osv_questions_add(questions, packages->pdata[j], NULL)->known =
                entry_package_advisories(entry, packages->pdata[j]);
        starts[i + 1] = questions->len;
    }
    osv_ask(survey, questions);
    for (guint i = 0; i < inquiries->len; i++)
        answer(survey, inquiries->pdata[i], &g_array_index(questions, OsvQuestion, starts[i]),
               starts[i + 1] - starts[i]);
}

const Source osv_source = {
    .name = "osv",
    .service = "OSV",
    .summary = N_("Advisories against its packages"),
    .signals = SIGNAL_BIT(SIGNAL_ADVISORIES),
    .question = question,
    .ask_together = ask_together,
    .batch_size = 250,
    .concurrency = 2,
    .after = SOURCES("npm_release", "pypi_release"),
};
