#include "base/text.h"
#include "base/translatable.h"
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

static json_t *link_to(const RegisterFilter *filter)
{
    const char *const pairs[][2] = {
        {"q", filter->text}, {filter->facet, filter->value}, {"cursor", filter->cursor}};
    return link_with_query(REGISTER_PATH, pairs, G_N_ELEMENTS(pairs));
}

typedef struct {
    Store *store;
    const RegisterFilter *filter;
    gboolean has_current;
} Chips;

static gboolean add_chip(Chips *chips, json_t *row, const char *facet, const char *value,
                         const char *label, GError **error)
{
    const RegisterFilter *filter = chips->filter;
    g_autofree char *key = facet ? register_key(facet, value) : NULL;
    EntryQuery query = {.kind = KIND_MCP, .text = filter->text, .key = key};
    gint64 count;
    if (!entry_query_count(chips->store, &query, &count, error))
        return FALSE;
    gboolean is_current = text_equal(filter->facet, facet) && text_equal(filter->value, value);
    chips->has_current |= is_current;
    if (count > 0 || is_current || !facet)
        json_array_append_new(row,
                              json_pack("{s:s, s:I, s:b, s:o}", "label", label, "count",
                                        (json_int_t)count, "is_current", is_current, "url",
                                        link_to(&(RegisterFilter){filter->text, facet, value})));
    return TRUE;
}

static gboolean add_term_chips(Chips *chips, json_t *row, const char *facet,
                               const RegisterTerm *terms, GError **error)
{
    for (; terms->name; terms++) {
        if (!add_chip(chips, row, facet, terms->name, terms->label, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean add_chips(Store *store, const RegisterFilter *filter, json_t *context,
                          GError **error)
{
    Chips chips = {store, filter};
    json_t *tiers = member_get(context, "tiers");
    if (!add_chip(&chips, tiers, NULL, NULL, N_("All"), error) ||
        !add_term_chips(&chips, tiers, "tier", register_tiers, error) ||
        !add_chip(&chips, tiers, "tier", "none", N_("Not inspected"), error) ||
        !add_term_chips(&chips, member_get(context, "reachabilities"), "reachability",
                        register_reachabilities, error))
        return FALSE;
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        const char *name = capability_definitions[i].name;
        if (!add_chip(&chips, member_get(context, "powers"), "capability", name, name, error))
            return FALSE;
    }
    return chips.has_current ||
           fail(error, ERROR_INPUT, N_("there is no %s called '%s'"), filter->facet, filter->value);
}

static json_t *row_of(App *app, const Entry *entry)
{
    json_t *row = register_summary(app, entry);
    member_shorten(row, "description", DESCRIPTION_CHARACTERS);
    return row;
}

json_t *register_list_context(App *app, const RegisterFilter *filter, GError **error)
{
    g_autoptr(json_t) context =
        json_pack("{s:s, s:s?, s:s?, s:s?, s:b, s:[], s:[], s:[], s:[]}", "section", REGISTER_PATH,
                  "q", filter->text, "facet", filter->facet, "value", filter->value, "is_filtered",
                  filter->text || filter->facet, "tiers", "reachabilities", "powers", "rows");
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !add_chips(app->store, filter, context, error))
        return NULL;

    g_autofree char *key = filter->facet ? register_key(filter->facet, filter->value) : NULL;
    EntryQuery query = {.kind = KIND_MCP,
                        .text = filter->text,
                        .key = key,
                        .cursor = filter->cursor,
                        .limit = PAGE_ROWS};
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
