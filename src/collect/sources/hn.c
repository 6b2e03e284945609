/* Hacker News stories: those with the entry's exact search term, or else those that link to its
 * repository. Its name is never searched for, since many names are ordinary words. */
#include "base/text.h"
#include "collect/sources/source.h"
#include "formats/sources/values.h"
#include "record/repo.h"
#include "rules/sources/backlink.h"

#include <string.h>

enum {
    LINKS_TO_READ = 100
};

static const Quota quota = {"hn", "hn", {{10000, HOUR_SECONDS}}};

static const char *search_term(const Entry *entry)
{
    return entry_is_vouched_for(entry) ? entry_claim(entry, "hn_search_term") : NULL;
}

static char *question(const Entry *entry)
{
    if (search_term(entry))
        return g_strconcat("term ", search_term(entry), NULL);
    g_autofree char *url = entry_own_repo(entry) ? repo_url(entry_own_repo(entry)) : NULL;
    return url ? g_ascii_strdown(url, -1) : NULL;
}

/* The search splits addresses into words, so it finds owner/name-extras for owner/name. */
static json_int_t count_longer_names(const json_t *hits, const char *address)
{
    g_autofree char *wanted = g_ascii_strdown(address, -1);
    json_int_t count = 0;
    for (size_t i = 0; i < json_array_size(hits); i++) {
        const char *link = member_text(json_array_get(hits, i), "url");
        g_autofree char *url = g_ascii_strdown(link ? link : "", -1);
        const char *at = strstr(url, wanted);
        const char *rest = at ? at + strlen(wanted) : "";
        count += *rest && !strchr("/?#", *rest) && !text_equal(rest, ".git") ? 1 : 0;
    }
    return count;
}

static gboolean ask(Survey *survey, Inquiry *inquiry, GError **error)
{
    const char *term = search_term(inquiry->entry);
    g_autofree char *link = term ? NULL : repo_url(entry_own_repo(inquiry->entry));
    g_autofree char *words = g_strdup(term ? term : link + strlen("https://"));
    g_autofree char *phrase = url_part(g_strstrip(g_strdelimit(words, "\"", ' ')));
    g_autofree char *url = survey_url(survey, "sources.hn_url",
                                      "/api/v1/search_by_date?query=%%22%s%%22&tags=story"
                                      "&numericFilters=created_at_i%%3E%" G_GINT64_FORMAT
                                      "&typoTolerance=false&queryType=prefixNone&hitsPerPage=%d%s",
                                      phrase, survey_window_start(survey), term ? 1 : LINKS_TO_READ,
                                      term ? "" : "&restrictSearchableAttributes=url");
    g_autoptr(json_t) found = survey_json(survey, &quota, &(NetRequest){.url = url}, error);
    if (!found)
        return FALSE;
    g_autoptr(json_t) count = value_count(member_get(found, "nbHits"));
    if (!count || member_get(found, "message"))
        return survey_fail_shape(error);
    json_int_t others = term ? 0 : count_longer_names(member_get(found, "hits"), words);
    inquiry_answer(inquiry, SIGNAL_MENTIONS,
                   json_integer(MAX(json_integer_value(count) - others, 0)));
    return TRUE;
}

const Source hn_source = {
    .name = "hn",
    .service = "Hacker News",
    .summary = N_("Hacker News mentions"),
    .signals = SIGNAL_BIT(SIGNAL_MENTIONS),
    .question = question,
    .ask = ask,
    .batch_size = 10,
    .concurrency = 8,
    .after = SOURCES("github"),
};
