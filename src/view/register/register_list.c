#include "app/search.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/register/capability.h"
#include "rules/register/register.h"
#include "rules/register/tier.h"
#include "store/entry_query.h"
#include "view/list_parts.h"
#include "view/page.h"
#include "view/register/register_pages.h"

enum {
    PAGE_ROWS = 50,
    DESCRIPTION_CHARACTERS = 160,
};

const NavLink register_link = {N_("MCP servers"), REGISTER_PATH, 20};

const char *const register_facet_names[REGISTER_FACETS] = {"tier", "reachability", "capability"};

G_STATIC_ASSERT(CAPABILITY_COUNT + REGISTER_FACETS - 1 <= MAX_MORE_KEYS);

static json_t *link_to(const RegisterFilter *filter)
{
    g_autoptr(GString) url = g_string_new(REGISTER_PATH);
    url_add_parameter(url, "q", filter->text);
    for (int facet = 0; facet < REGISTER_FACETS; facet++)
        url_add_parameter(url, register_facet_names[facet], filter->chosen[facet]);
    url_add_parameter(url, "cursor", filter->cursor);
    return json_text(url->str);
}

/* The caller unrefs. */
static json_t *values_chosen(const RegisterFilter *filter, int facet)
{
    const char *chosen = filter->chosen[facet];
    g_auto(GStrv) values =
        g_strsplit(chosen ? chosen : "", ",", facet == REGISTER_CAPABILITY ? CAPABILITY_COUNT : 1);
    json_t *list = json_array();
    for (char **value = values; *value; value++)
        json_array_append_new(list, json_text(*value));
    return list;
}

/* Gives the query the filter's keys, which are returned. The caller unrefs. */
static GPtrArray *narrow(EntryQuery *query, const RegisterFilter *filter)
{
    GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
    for (int facet = 0; facet < REGISTER_FACETS; facet++) {
        g_autoptr(json_t) values = values_chosen(filter, facet);
        for (size_t i = 0; i < json_array_size(values); i++) {
            char *key = register_key(register_facet_names[facet],
                                     json_string_value(json_array_get(values, i)));
            query->more_keys[keys->len] = key;
            g_ptr_array_add(keys, key);
        }
    }
    return keys;
}

typedef struct {
    Store *store;
    const EntryQuery *search;
    const RegisterFilter *filter;
    size_t current_counts[REGISTER_FACETS];
} FacetCounts;

/* What a click on the chip leaves chosen: a capability joins the others, and what was chosen is
 * dropped. The caller frees. */
static char *after_click(const RegisterFilter *filter, int facet, const char *value)
{
    g_autoptr(json_t) before = values_chosen(filter, facet);
    g_autoptr(json_t) after = json_array();
    for (size_t i = 0; facet == REGISTER_CAPABILITY && i < json_array_size(before); i++)
        if (!text_equal(json_string_value(json_array_get(before, i)), value))
            json_array_append(after, json_array_get(before, i));
    if (value && !json_list_has(before, value))
        json_array_append_new(after, json_string(value));
    return json_array_size(after) > 0 ? json_list_join(after, ",") : NULL;
}

static gboolean add_chip(FacetCounts *counting, json_t *row, int facet, const char *value,
                         const char *label, GError **error)
{
    g_autoptr(json_t) chosen = values_chosen(counting->filter, facet);
    gboolean is_current = value ? json_list_has(chosen, value) : json_array_size(chosen) == 0;
    g_autofree char *choice = after_click(counting->filter, facet, value);
    RegisterFilter clicked = *counting->filter;
    clicked.chosen[facet] = choice;
    clicked.cursor = NULL;

    EntryQuery query = *counting->search;
    g_autoptr(GPtrArray) keys = narrow(&query, is_current ? counting->filter : &clicked);
    gint64 count;
    if (!entry_query_count(counting->store, &query, &count, error))
        return FALSE;
    counting->current_counts[facet] += is_current && value;
    if (count > 0 || is_current || !value)
        json_array_append_new(row, json_pack("{s:s, s:I, s:b, s:o}", "label", label, "count",
                                             (json_int_t)count, "is_current", is_current, "url",
                                             link_to(&clicked)));
    return TRUE;
}

static gboolean add_term_chips(FacetCounts *counting, json_t *row, int facet,
                               const RegisterTerm *terms, GError **error)
{
    for (; terms->name; terms++) {
        if (!add_chip(counting, row, facet, terms->name, terms->label, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean check_all_known(const FacetCounts *counting, GError **error)
{
    for (int facet = 0; facet < REGISTER_FACETS; facet++) {
        g_autoptr(json_t) chosen = values_chosen(counting->filter, facet);
        if (json_array_size(chosen) != counting->current_counts[facet])
            return fail_with(error, ERROR_INPUT,
                             message_new(N_("[no_such_facet] there is no %s called '%s'"),
                                         register_facet_names[facet],
                                         counting->filter->chosen[facet]));
    }
    return TRUE;
}

static gboolean add_chips(FacetCounts *counting, json_t *context, GError **error)
{
    json_t *tiers = member_get(context, "tiers");
    if (!add_chip(counting, tiers, REGISTER_TIER, NULL, N_("All"), error) ||
        !add_term_chips(counting, tiers, REGISTER_TIER, register_tiers, error) ||
        !add_chip(counting, tiers, REGISTER_TIER, "none", N_("Not inspected"), error) ||
        !add_term_chips(counting, member_get(context, "reachabilities"), REGISTER_REACHABILITY,
                        register_reachabilities, error))
        return FALSE;
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        const char *name = capability_definitions[i].name;
        if (!add_chip(counting, member_get(context, "powers"), REGISTER_CAPABILITY, name, name,
                      error))
            return FALSE;
    }
    member_set(context, "has_powers",
               json_boolean(json_array_size(member_get(context, "powers")) > 0));
    return check_all_known(counting, error);
}

/* For the search form, which must not drop them. */
static json_t *chosen_fields(const RegisterFilter *filter)
{
    json_t *fields = json_array();
    for (int facet = 0; facet < REGISTER_FACETS; facet++)
        if (filter->chosen[facet])
            json_array_append_new(fields,
                                  json_pack("{s:s, s:o}", "name", register_facet_names[facet],
                                            "value", json_text(filter->chosen[facet])));
    return fields;
}

static json_t *row_of(App *app, const Entry *entry)
{
    json_t *row = register_summary(app, entry);
    member_shorten(row, "description", DESCRIPTION_CHARACTERS);
    return row;
}

json_t *register_list_context(App *app, const RegisterFilter *filter, GError **error)
{
    g_autofree char *inspected = register_key("inspected", "yes");
    g_autofree char *uninspected = register_key("tier", "none");
    EntryQuery query = {.kind = KIND_MCP,
                        .text = filter->text,
                        .part_keys = {inspected, uninspected},
                        .sort = SORT_MATCH,
                        .limit = PAGE_ROWS};
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !search_prepare(app, app->store, &query, error))
        return NULL;
    json_t *fields = chosen_fields(filter);
    g_autoptr(json_t) context = json_pack(
        "{s:s, s:s?, s:o, s:b, s:[], s:[], s:[], s:[]}", "section", REGISTER_PATH, "q", query.text,
        "fields", fields, "is_filtered", query.text || json_array_size(fields) > 0, "tiers",
        "reachabilities", "powers", "rows");
    if (!add_chips(&(FacetCounts){app->store, &query, filter}, context, error))
        return NULL;

    g_autoptr(GPtrArray) keys = narrow(&query, filter);
    query.cursor = filter->cursor;
    g_autofree char *next_cursor = NULL;
    g_autoptr(GPtrArray) entries = entry_query_page(app->store, &query, &next_cursor, error);
    if (!entries)
        return NULL;
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(member_get(context, "rows"), row_of(app, entries->pdata[i]));
    member_set(context, "has_rows", json_boolean(entries->len > 0));

    RegisterFilter other = *filter;
    other.cursor = next_cursor;
    member_set(context, "next", next_cursor ? link_to(&other) : NULL);
    other.cursor = NULL;
    member_set(context, "first", filter->cursor ? link_to(&other) : NULL);
    return g_steal_pointer(&context);
}
