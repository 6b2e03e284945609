#include "view/skills/ranking_page.h"

#include "app/skills/rankings.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/skills/ranking.h"
#include "rules/skills/skill_state.h"
#include "store/entry_store.h"
#include "view/entry_verdict.h"
#include "view/list_parts.h"
#include "view/page.h"

enum {
    PAGE_ROWS = 50,
    TITLE_CHARACTERS = 60,
    SUMMARY_CHARACTERS = 160,
};

const NavLink skills_link = {N_("Skills"), SKILLS_PATH, 21};

/* None when there is only one, since that would narrow nothing. */
static json_t *categories_of(const json_t *entries, const char *chosen)
{
    g_autoptr(json_t) counts = json_object();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const char *name = member_text(json_array_get(entries, i), "category");
        member_set(counts, name, json_integer(member_integer(counts, name, 0) + 1));
    }
    json_t *categories = json_array();
    const char *name;
    json_t *count;
    json_object_foreach(counts, name, count)
        if (json_object_size(counts) > 1)
            json_array_append_new(categories,
                                  json_pack("{s:s, s:O, s:b}", "name", name, "count", count,
                                            "is_current", text_equal(name, chosen)));
    return categories;
}

static const char *state_label(const char *state)
{
    if (text_equal(state, STATE_LIVE_FRESH))
        return N_("Live");
    if (text_equal(state, STATE_LIVE_STALE))
        return N_("Overdue");
    return text_equal(state, STATE_SNAPSHOT_OFFLINE) ? N_("Saved copy") : N_("Unavailable");
}

static json_t *page_of(json_t *ranking, const char *text, const char *category)
{
    const char *state = member_text(ranking, "state");
    json_t *context =
        json_pack("{s:s, s:s, s:O, s:o, s:o}", "section", SKILLS_PATH, "stylesheet", "skills.css",
                  "ranking", ranking, "q", json_text(text), "chosen_category", json_text(category));
    member_set_text(context, "state_label", state_label(state));
    member_set(
        context, "was_late",
        json_boolean(text_equal(member_text(ranking, "state_when_superseded"), STATE_LIVE_STALE)));
    member_set(context, "is_fresh", json_boolean(text_equal(state, STATE_LIVE_FRESH)));
    member_set(context, "is_stale", json_boolean(text_equal(state, STATE_LIVE_STALE)));
    member_set(context, "is_unavailable", json_boolean(text_equal(state, STATE_UNAVAILABLE)));
    member_set(context, "has_rows",
               json_boolean(json_array_size(member_get(ranking, "entries")) > 0));
    member_set(context, "has_withheld", json_boolean(member_integer(ranking, "withheld", 0) > 0));
    return context;
}

gboolean ranking_narrow(App *app, json_t *ranking, const RankingView *view, size_t limit,
                        GError **error)
{
    if (!ranking_filter(app, ranking, view->text, view->category, error))
        return FALSE;
    const json_t *entries = member_get(ranking, "entries");
    json_t *kept = json_array();
    gint64 last = view->after;
    member_set(ranking, "next_cursor", NULL);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        if (json_array_size(kept) == limit) {
            member_set_printf(ranking, "next_cursor", "%" G_GINT64_FORMAT, last);
            break;
        }
        if (member_integer(entry, "rank", 0) > last) {
            last = member_integer(entry, "rank", 0);
            json_array_append(kept, entry);
        }
    }
    member_set(ranking, "entries", kept);
    return ranking_add_cautions(app, ranking, error);
}

gboolean ranking_add_cautions(App *app, json_t *ranking, GError **error)
{
    const json_t *entries = member_get(ranking, "entries");
    json_t *cautions = json_object();
    member_set(ranking, "cautions", cautions);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *place = json_array_get(entries, i);
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(app->store, member_text(place, "id"), &entry, error))
            return FALSE;
        if (!entry)
            continue;
        gboolean is_denied = entry_is_denied(app, entry, NULL);
        double risk = skill_latest_scan(entry)->risk_deduction;
        if (is_denied || risk != member_number(place, "risk_deduction", 0))
            member_set(cautions, entry->id,
                       json_pack("{s:b, s:i}", "denied", is_denied, "risk_deduction", (int)risk));
    }
    return TRUE;
}

/* The archive keeps its figures, and Live shows the risk as it is now. */
static json_t *rows_of(const json_t *ranking)
{
    const json_t *entries = member_get(ranking, "entries");
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *row = json_copy(json_array_get(entries, i));
        const json_t *caution = member_get(member_get(ranking, "cautions"), member_text(row, "id"));
        member_set(row, "is_denied", json_boolean(member_is_true(caution, "denied")));
        if (caution && !member_is_true(ranking, "archived"))
            member_set(row, "risk_deduction", json_or_null(member_get(caution, "risk_deduction")));
        json_array_append_new(rows, row);
    }
    return rows;
}

static void shorten_texts(const json_t *entries)
{
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *texts = member_get(json_array_get(entries, i), "texts");
        for (size_t place = 0; place < json_array_size(texts); place++) {
            member_shorten(json_array_get(texts, place), "title", TITLE_CHARACTERS);
            member_shorten(json_array_get(texts, place), "summary", SUMMARY_CHARACTERS);
        }
    }
}

static json_t *link_to(const RankingView *view, const char *cursor)
{
    const char *const pairs[][2] = {
        {"q", view->text}, {"category", view->category}, {"cursor", cursor}};
    return link_with_query(view->path, pairs, G_N_ELEMENTS(pairs));
}

json_t *ranking_page(App *app, json_t *ranking, const RankingView *view, GError **error)
{
    g_autoptr(json_t) categories = categories_of(member_get(ranking, "entries"), view->category);
    if (!ranking_narrow(app, ranking, view, PAGE_ROWS, error))
        return NULL;
    shorten_texts(member_get(ranking, "entries"));
    const char *next_cursor = member_text(ranking, "next_cursor");
    json_t *context = page_of(ranking, view->text, view->category);
    member_set(context, "rows", rows_of(ranking));
    json_object_set(context, "categories", categories);
    member_set(context, "has_categories", json_boolean(json_array_size(categories) > 0));
    member_set(context, "first", view->after > 0 ? link_to(view, NULL) : NULL);
    member_set(context, "next", next_cursor ? link_to(view, next_cursor) : NULL);
    return context;
}

json_t *ranking_page_exported(const App *app, json_t *ranking, const char *api_url)
{
    if (!text_equal(member_text(ranking, "state"), STATE_UNAVAILABLE))
        member_set_text(ranking, "state", STATE_SNAPSHOT_OFFLINE);
    /* A file cannot know its own age; the page works that out when it is opened. */
    member_set(ranking, "age_hours", NULL);
    member_set(ranking, "hours_past_sla", NULL);

    g_autofree char *snapshot = json_write(ranking, JSON_STYLE_COMPACT);
    json_t *context = page_of(ranking, NULL, NULL);
    member_set(context, "rows", rows_of(ranking));
    member_set_text(context, "snapshot", snapshot);
    member_set_text(context, "api_url", api_url);
    member_set_text(context, "timezone", settings_text(app->settings, "site.timezone"));
    member_set(context, "blank_row",
               json_pack("{s:s, s:[{s:b}]}", "id", "", "texts", "machine_written", TRUE));
    return context;
}
