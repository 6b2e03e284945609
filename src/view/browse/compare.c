/* Choosing the entries of a comparison. */
#include "app/search.h"
#include "base/translatable.h"
#include "rules/lifecycle.h"
#include "store/entry_store.h"
#include "view/browse/browse_pages.h"
#include "view/browse/comparison.h"
#include "view/browse/entry_row.h"
#include "view/browse/listing.h"
#include "view/page.h"

enum {
    MAX_COMPARED = 4,
    MAX_IDS_READ = 100,
};

#define IDS_PARAMETER "ids"

const NavLink compare_link = {N_("Compare"), COMPARE_PATH, 50};

/* From ids=a,b, and from the boxes of a list, which are named ids1, ids2... */
static json_t *ids_asked_for(const json_t *parameters)
{
    json_t *ids = json_array(), *value;
    const char *name;
    json_object_foreach((json_t *)parameters, name, value) {
        if (!g_str_has_prefix(name, IDS_PARAMETER) || !json_is_string(value))
            continue;
        g_autofree char *folded = g_utf8_strdown(json_string_value(value), -1);
        g_auto(GStrv) parts = g_strsplit_set(folded, ", ", -1);
        for (char **id = parts; *id && json_array_size(ids) < MAX_IDS_READ; id++)
            if (**id && !json_list_has(ids, *id))
                json_array_append_new(ids, json_string(*id));
    }
    return ids;
}

/* The first public ones. `context` is told why any were left out. */
static GPtrArray *entries_asked_for(App *app, const json_t *parameters, json_t *context,
                                    GError **error)
{
    g_autoptr(json_t) ids = ids_asked_for(parameters);
    g_autoptr(GPtrArray) entries = entries_new();
    for (size_t i = 0; i < json_array_size(ids); i++) {
        if (entries->len == MAX_COMPARED) {
            member_set(context, "had_too_many", json_true());
            break;
        }
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(app->store, json_string_value(json_array_get(ids, i)), &entry, error))
            return NULL;
        if (entry && entry_is_public(entry))
            g_ptr_array_add(entries, g_steal_pointer(&entry));
        else
            member_set(context, "had_missing", json_true());
    }
    return g_steal_pointer(&entries);
}

/* The caller unrefs. */
static json_t *ids_without(const GPtrArray *entries, const Entry *left_out)
{
    json_t *ids = json_array();
    for (guint i = 0; i < entries->len; i++)
        if (entries->pdata[i] != left_out)
            json_array_append_new(ids, json_string(((const Entry *)entries->pdata[i])->id));
    return ids;
}

static json_t *url_comparing(const json_t *ids)
{
    g_autofree char *joined = json_list_join(ids, ",");
    g_autofree char *escaped = g_uri_escape_string(joined, ",", FALSE);
    return *escaped ? json_sprintf(COMPARE_PATH "?" IDS_PARAMETER "=%s", escaped)
                    : json_string(COMPARE_PATH);
}

static gboolean add_columns(App *app, json_t *context, const GPtrArray *entries, GError **error)
{
    for (guint i = 0; i < entries->len; i++) {
        json_t *column = entry_row(app, entries->pdata[i], member_get(context, "credits"), error);
        if (!column)
            return FALSE;
        g_autoptr(json_t) others = ids_without(entries, entries->pdata[i]);
        member_set(column, "without_url", url_comparing(others));
        json_array_append_new(member_get(context, "columns"), column);
    }
    return TRUE;
}

/* What the reader searched for, or else the best of the first entry's kind and category. */
static gboolean add_offers(App *app, json_t *context, const GPtrArray *entries, const char *text,
                           int rows, GError **error)
{
    EntryQuery query = {.text = text, .sort = SORT_MATCH, .limit = rows + (int)entries->len};
    if (!text && entries->len > 0) {
        query.kind = entry_kind(entries->pdata[0]);
        query.category = entry_claim(entries->pdata[0], "category");
    }
    if (!search_prepare(app, app->store, &query, error))
        return FALSE;
    g_autoptr(GPtrArray) found = entry_query_page(app->store, &query, NULL, error);
    json_t *offers = member_get(context, "offers");
    for (guint i = 0; found && i < found->len && (int)json_array_size(offers) < rows; i++) {
        const Entry *entry = found->pdata[i];
        g_autoptr(json_t) ids = ids_without(entries, NULL);
        if (json_list_has(ids, entry->id))
            continue;
        json_t *offer = entry_row(app, entry, member_get(context, "credits"), error);
        if (!offer)
            return FALSE;
        json_array_append_new(ids, json_string(entry->id));
        member_set(offer, "with_url", url_comparing(ids));
        json_array_append_new(offers, offer);
    }
    return found != NULL;
}

json_t *compare_context(App *app, const json_t *parameters, int rows, GError **error)
{
    Listing picker;
    if (!listing_parse(&picker, COMPARE_PATH, parameters, error))
        return NULL;
    g_autoptr(json_t) context = json_pack("{s:s, s:s?, s:[], s:[], s:[]}", "section", COMPARE_PATH,
                                          "wanted", picker.text, "columns", "offers", "credits");
    g_autoptr(GPtrArray) entries = entries_asked_for(app, parameters, context, error);
    if (!entries || !add_columns(app, context, entries, error))
        return NULL;
    gboolean has_room = entries->len < MAX_COMPARED;
    if (has_room && !add_offers(app, context, entries, picker.text, rows, error))
        return NULL;

    g_autoptr(json_t) ids = ids_without(entries, NULL);
    g_autofree char *joined = json_list_join(ids, ",");
    member_set_text(context, "ids", joined);
    member_set(context, "own_url", url_comparing(ids));
    member_set(context, "span", json_integer(entries->len + 1));
    member_set(context, "has_room", json_boolean(has_room));
    member_set(context, "has_columns", json_boolean(entries->len > 0));
    member_set(context, "groups", comparison_groups(app, entries, error));
    return member_get(context, "groups") ? g_steal_pointer(&context) : NULL;
}
