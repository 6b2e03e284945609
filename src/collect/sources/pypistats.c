/* PyPI's downloads for the last week. */
#include "collect/sources/releases.h"
#include "collect/sources/source.h"
#include "formats/sources/values.h"

static const Quota quota = {"pypistats", "pypistats", {{30, MINUTE_SECONDS}, {5, 1}}};

static char *question(const Entry *entry)
{
    return entry_links_count(entry) && package_is_public(entry, &ecosystems[ECOSYSTEM_PYPI])
               ? package_name_of(entry, &ecosystems[ECOSYSTEM_PYPI])
               : NULL;
}

static gboolean ask(Survey *survey, Inquiry *inquiry, GError **error)
{
    g_autofree char *name = question(inquiry->entry);
    g_autofree char *url =
        survey_url(survey, "sources.pypistats_url", "/api/packages/%s/recent", name);
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) body = survey_json(survey, &quota, &(NetRequest){.url = url}, &cause);
    if (inquiry_found_nothing(inquiry, SIGNAL_PYPI_DOWNLOADS, cause)) {
        inquiry_absent(inquiry, SIGNAL_PYPI_DOWNLOADS,
                       "pypistats has no downloads of such a package");
        return TRUE;
    }
    if (!body) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    json_t *count = value_count(member_get(member_get(body, "data"), "last_week"));
    if (!count)
        return survey_fail_shape(error);
    inquiry_answer(inquiry, SIGNAL_PYPI_DOWNLOADS, count);
    return TRUE;
}

const Source pypistats_source = {
    .name = "pypistats",
    .service = "PyPI Stats",
    .summary = N_("PyPI downloads"),
    .signals = SIGNAL_BIT(SIGNAL_PYPI_DOWNLOADS),
    .question = question,
    .ask = ask,
    .batch_size = 30,
    .after = SOURCES("pypi_release"),
};
