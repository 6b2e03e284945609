#include "app/skills/enrich.h"

#include "app/skills/own_texts.h"
#include "base/language.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/skill_state.h"
#include "store/entry_query.h"

typedef struct {
    Requirements requirements;
    json_t *missing;
} Gathering;

static gboolean gather_missing(Entry *entry, gpointer data, GError **error G_GNUC_UNUSED)
{
    const Gathering *gathering = data;
    for (guint i = 0; i < gathering->requirements.language_count; i++) {
        const char *language = gathering->requirements.languages[i];
        if (!skill_text(entry, language).summary)
            json_array_append_new(gathering->missing,
                                  json_pack("{s:s, s:s, s:s, s:s?, s:s?}", "id", entry->id,
                                            "language", language, "name", entry_name(entry),
                                            "description", entry_claim(entry, "description"),
                                            "basis", skill_latest_scan(entry)->basis));
    }
    return TRUE;
}

json_t *enrich_missing_texts(App *app, GError **error)
{
    g_autoptr(json_t) missing = json_array();
    Gathering gathering = {requirements_from(app->settings), missing};
    EntryQuery query = {.kind = KIND_SKILL, .sort = SORT_ID};
    return entry_query_each(app->store, &query, gather_missing, &gathering, error)
               ? g_steal_pointer(&missing)
               : NULL;
}

static json_t *refuse_language(const char *part, const char *language, const char *text,
                               GError **error)
{
    g_autoptr(json_t) fitting = languages_fitting(text);
    const char *likeliest = json_string_value(json_array_get(fitting, 0));
    return fail_null(error, ERROR_INPUT, "the %s is not in %s%s%s", part, language_name(language),
                     likeliest ? "; it reads as " : "", likeliest ? language_name(likeliest) : "");
}

json_t *enrich_text_body(const char *language, const char *title, const char *summary,
                         GError **error)
{
    g_autofree char *title_line = text_as_line(title ? title : "", MAX_TITLE_CHARACTERS);
    g_autofree char *summary_line = text_as_line(summary ? summary : "", MAX_SUMMARY_CHARACTERS);
    if (!*title_line || !*summary_line)
        return fail_null(error, ERROR_INPUT, "the %s is missing",
                         *title_line ? "summary" : "title");
    if (!language_fits(language, summary_line))
        return refuse_language("summary", language, summary_line, error);
    if (!language_fits_title(language, title_line))
        return refuse_language("title", language, title_line, error);
    return json_pack("{s:s, s:o, s:o}", "language", language, "title", json_text(title_line),
                     "summary", json_text(summary_line));
}
