#include "rules/sources/backlink.h"

#include "base/text.h"
#include "rules/axis.h"

#include <string.h>

#define AXIS_NAME "backlink"

char *backlink_domain(const Entry *entry)
{
    const char *domain = entry_claim(entry, "domain");
    g_autofree char *url =
        domain ? g_strconcat("https://", domain, NULL) : g_strdup(entry_claim(entry, "homepage"));
    g_autofree char *host = NULL;
    if (!url || !g_uri_split_network(url, 0, NULL, &host, NULL, NULL))
        return NULL;
    return g_hostname_to_ascii(host);
}

gboolean backlink_is(const Entry *entry, const char *host)
{
    g_autofree char *domain = host ? backlink_domain(entry) : NULL;
    if (!domain)
        return FALSE;
    g_autofree char *under = g_strconcat(".", domain, NULL);
    g_autofree char *with_www = g_strconcat("www.", host, NULL);
    return text_equal(host, domain) || text_equal(with_www, domain) ||
           g_str_has_suffix(host, under);
}

gboolean backlink_among(const Entry *entry, const json_t *hosts)
{
    for (size_t i = 0; i < json_array_size(hosts); i++)
        if (backlink_is(entry, json_string_value(json_array_get(hosts, i))))
            return TRUE;
    return FALSE;
}

gboolean backlink_is_decided(const Entry *entry)
{
    return member_get(entry_axis_state(entry, AXIS_NAME), "decision") != NULL;
}

gboolean entry_is_vouched_for(const Entry *entry)
{
    return !entry->is_submission || (entry->link_confirmed && backlink_is_decided(entry));
}

/* The state holds an operator's decision for as long as the entry still reflects it. */
static void apply(json_t *state, const Row *row, const Entry *entry, json_t *events G_GNUC_UNUSED)
{
    if (row_is_about(row, TOPIC_LINK) && row->type == ROW_DECISION)
        member_set(state, "decision", json_boolean(entry->link_confirmed));
    else if (member_is_true(state, "decision") != entry->link_confirmed)
        json_object_del(state, "decision");
}

static json_t *describe(const json_t *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context G_GNUC_UNUSED)
{
    const Signal *seen = &entry->signals[SIGNAL_BACKLINK];
    if (!entry->is_submission || (seen->outcome == OUTCOME_NONE && !backlink_is_decided(entry)))
        return NULL;
    json_t *link = signal_to_json(seen);
    json_object_del(link, "value");
    member_set(link, "confirmed", json_boolean(entry->link_confirmed));
    member_set(link, "by_operator", json_boolean(backlink_is_decided(entry)));
    member_set_text(link, "finding", member_text(seen->value, "finding"));
    return link;
}

const Axis backlink_axis = {AXIS_NAME, "1", apply, describe};
