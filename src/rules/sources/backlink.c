#include "rules/sources/backlink.h"

#include "record/repo.h"
#include "rules/axis.h"
#include "rules/submissions/domain.h"

#define AXIS_NAME "backlink"

char *backlink_domain(const Entry *entry)
{
    const char *name = entry_claim(entry, "registry_name");
    if (entry->is_submission || !name)
        return g_strdup(entry_claim(entry, CLAIM_DOMAIN));
    g_autofree char *space = g_ascii_strdown(name, (gssize)strcspn(name, "/"));
    g_auto(GStrv) labels = g_strsplit(space, ".", -1);
    GString *domain = g_string_new(NULL);
    for (char **label = labels; *label; label++)
        g_string_prepend(g_string_prepend(domain, label == labels ? "" : "."), *label);
    return g_string_free(domain, FALSE);
}

const char *backlink_unproven_repo(const Entry *entry)
{
    const char *name = entry_claim(entry, "registry_name"), *repo = entry_claim(entry, "repo");
    if (!name || entry->is_submission || repo_is_in_namespace(repo, name))
        return NULL;
    for (size_t i = 0; i < json_array_size(entry->former_repos); i++)
        if (repo_is_in_namespace(json_string_value(json_array_get(entry->former_repos, i)), name))
            return NULL;
    return repo ? repo : entry_claim(entry, "cited_repo");
}

gboolean backlink_is(const Entry *entry, const char *host)
{
    g_autofree char *domain = backlink_domain(entry);
    g_autofree char *url = g_strconcat("https://", host, NULL);
    return domain && host && domain_covers(domain, url);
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
    return entry_axis_state(entry, AXIS_NAME) != NULL;
}

gboolean entry_is_vouched_for(const Entry *entry)
{
    return !entry->is_submission || (entry->link_confirmed && backlink_is_decided(entry));
}

/* An operator's decision, for as long as the entry still reflects it. */
typedef enum {
    LINK_UNDECIDED,
    LINK_CONFIRMED,
    LINK_REFUSED,
} LinkDecision;

static void read_state(void *state, const json_t *json)
{
    *(LinkDecision *)state = member_is_true(json, "decision") ? LINK_CONFIRMED : LINK_REFUSED;
}

static void write_state(json_t *json, const void *state)
{
    member_set(json, "decision", json_boolean(*(const LinkDecision *)state == LINK_CONFIRMED));
}

static const StateForm form = {sizeof(LinkDecision), read_state, write_state};

static void apply(void *state, const Row *row, const Entry *entry, json_t *events G_GNUC_UNUSED)
{
    LinkDecision *decision = state,
                 reflected = entry->link_confirmed ? LINK_CONFIRMED : LINK_REFUSED;
    if (row_is_about(row, TOPIC_LINK) && row->type == ROW_DECISION)
        *decision = reflected;
    else if (*decision != reflected)
        *decision = LINK_UNDECIDED;
}

static json_t *describe(const void *state G_GNUC_UNUSED, const Entry *entry,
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

const Axis backlink_axis = {AXIS_NAME, "1", &form, apply, describe};
