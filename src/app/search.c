#include "app/search.h"

#include "app/lookup/lookup.h"
#include "base/text.h"
#include "formats/project/configured.h"
#include "rules/lifecycle.h"
#include "rules/search/naming.h"
#include "rules/sources/backlink.h"
#include "store/entry_store.h"

#include <string.h>

/* Anyone can call a package "notion", or give notion.com as a homepage. */
static gboolean could_be_borrowed(const char *text, const Entry *entry)
{
    gboolean is_chosen_id = g_ascii_strcasecmp(text, entry->id) == 0 && entry_is_vouched_for(entry);
    g_autofree char *slug = text_slug(text);
    g_autofree char *essence = name_essence(text);
    return !is_chosen_id && !strpbrk(text, "/:@ ") && text_equal(slug, essence);
}

/* A command stands for the server that it starts. The caller frees. */
static char *target_of(const char *text)
{
    if (!strchr(text, ' ') || !launch_begins_command(text))
        return g_strdup(text);
    g_autoptr(Launch) launch = launch_new();
    launch_add_line(launch, text, &(CommandFolders){MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE});
    char *address = address_target(launch->bridged);
    return address ? address : launch->main ? package_purl_as_asked(launch->main) : g_strdup(text);
}

/* `*entry` is NULL when the text names none. */
static gboolean identify(App *app, Store *store, const EntryQuery *query, const char *text,
                         Entry **entry, GError **error)
{
    /* A look-up never answers with what is not public. */
    if (query->include_private && !entry_store_get(store, text, entry, error))
        return FALSE;
    if (*entry && !entry_is_public(*entry))
        return TRUE;
    g_clear_pointer(entry, entry_free);

    /* A policy only chooses among equals, so a faulty file need not stop a search. */
    g_autoptr(Policy) policy = policy_new();
    RuleContext context = app_rule_context(app);
    g_autoptr(GError) problem = NULL;
    g_autofree char *target = target_of(text);
    g_autoptr(LookupMatch) match =
        lookup_find(store, target, query->kind, policy, &context, &problem);
    if (!match && error_code(problem) != ERROR_INPUT) {
        g_propagate_error(error, g_steal_pointer(&problem));
        return FALSE;
    }
    gboolean has_maker = FALSE;
    if (match && match->entry && could_be_borrowed(text, match->entry) &&
        !entry_query_has_maker(store, text, &has_maker, error))
        return FALSE;
    *entry = match && !has_maker ? g_steal_pointer(&match->entry) : NULL;
    return TRUE;
}

gboolean search_prepare(App *app, Store *store, EntryQuery *query, GError **error)
{
    if (query->text && !g_utf8_validate(query->text, -1, NULL))
        return fail(error, ERROR_INPUT, "the text to search for is not UTF-8");
    g_autofree char *text = text_trim(query->text ? query->text : "");
    if (!*text) {
        query->text = NULL;
        return TRUE;
    }
    g_autoptr(Entry) entry = NULL;
    if (!identify(app, store, query, text, &entry, error))
        return FALSE;
    /* No other order has a place for an entry that a digest or an address alone has found. */
    if (entry && !entry_has_words(entry, text))
        query->sort = SORT_MATCH;
    query->identified = entry && query->sort == SORT_MATCH ? entry->first_row : 0;
    return TRUE;
}
