/* The log of what changed, newest first. */
#include "app/find.h"
#include "base/text.h"
#include "base/translatable.h"
#include "store/event_store.h"
#include "view/browse/browse_pages.h"
#include "view/browse/entry_row.h"
#include "view/browse/facet.h"
#include "view/page.h"
#include "view/plain_words.h"

const NavLink changes_link = {N_("Changes"), CHANGES_PATH, 3, .in_footer = TRUE};

/* One for each of event_kinds. */
static const Choice event_choices[] = {
    {"added", N_("Added")},
    {"state_changed", N_("State changed")},
    {"score_moved", N_("Trust moved")},
    {"warning_raised", N_("Warning raised")},
    {"warning_cleared", N_("Warning cleared")},
    {"advisory", N_("New advisory")},
    {"package_flagged", N_("Package flagged")},
    {"provenance_gained", N_("Provenance gained")},
    {"provenance_lost", N_("Provenance lost")},
    {"verification", N_("Automated checks")},
    {"lapsed", N_("Result expired")},
    {"release_changed", N_("A release differs")},
    {"tools_changed", N_("Tools changed")},
    {"instructions_changed", N_("Instructions changed")},
    {"register_tier_changed", N_("MCP tier changed")},
    {"reachability_changed", N_("Reachability changed")},
    {"skill_changed", N_("Skill changed")},
    {"lookalike_raised", N_("Look-alike flagged")},
    {"lookalike_cleared", N_("Look-alike cleared")},
    {"review", N_("Review")},
    {"operator_tested", N_("Tested by an operator")},
    {"corrected", N_("Record corrected")},
    {0},
};

static const Facet event_facet = {"event", N_("What changed"), N_("Anything"), event_choices};

static json_t *url_of(const char *kind, const char *cursor)
{
    g_autoptr(GString) url = g_string_new(CHANGES_PATH);
    url_add_parameter(url, event_facet.name, kind);
    url_add_parameter(url, "cursor", cursor);
    return json_text(url->str);
}

static gboolean name_entries(App *app, json_t *events, GError **error)
{
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        g_autoptr(Entry) entry = find_public_entry(app, member_text(event, "entry"), error);
        if (!entry)
            return FALSE;
        event_put_plainly(event);
        json_object_update_new(event, entry_heading(entry));
    }
    return TRUE;
}

json_t *changes_context(App *app, const json_t *parameters, int rows, GError **error)
{
    EventQuery query = {.cursor = parameter_text(parameters, "cursor"), .limit = rows};
    if (!facet_read(&event_facet, parameters, &query.kind, error))
        return NULL;
    g_autofree char *next_cursor = NULL;
    g_autoptr(json_t) events = event_store_page(app->store, &query, &next_cursor, error);
    if (!events || !name_entries(app, events, error))
        return NULL;

    json_t *context = json_pack("{s:O, s:b, s:b, s:o, s:n}", "events", events, "has_events",
                                json_array_size(events) > 0, "is_filtered", query.kind != NULL,
                                "menu", facet_menu(&event_facet, query.kind), "previous");
    member_set(context, "first", query.cursor ? url_of(query.kind, NULL) : NULL);
    member_set(context, "next", next_cursor ? url_of(query.kind, next_cursor) : NULL);
    return context;
}
