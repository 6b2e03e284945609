#include "app/sources/consequences.h"

#include "app/ledger.h"
#include "base/text.h"
#include "collect/sources/source.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "rules/sources/backlink.h"
#include "rules/sources/packages.h"
#include "store/entry_store.h"
#include "store/record_store.h"

/* What GitHub now calls the repository, if that is more than a matter of letter case. */
static const char *new_name(const Entry *entry)
{
    const char *repo = entry_claim(entry, "repo");
    const char *name = member_text(entry->signals[SIGNAL_REPO_IDENTITY].value, "name");
    return repo && name && g_ascii_strcasecmp(repo, name) != 0 ? name : NULL;
}

static gboolean link_has_turned(const Entry *entry)
{
    const json_t *seen = entry->signals[SIGNAL_BACKLINK].value;
    return seen && entry->is_submission && !backlink_is_decided(entry) &&
           member_is_true(seen, "points_back") != entry->link_confirmed;
}

/* Whether a server has a repository that does not point back, or merely cites one that does. */
static gboolean citation_has_turned(const Entry *entry)
{
    const json_t *seen = entry->signals[SIGNAL_BACKLINK].value;
    const char *repo = backlink_unproven_repo(entry);
    if (!repo || !text_equal(member_text(seen, "repo"), repo))
        return FALSE;
    return member_is_true(seen, "points_back")
               ? entry_claim(entry, "cited_repo") &&
                     (!entry_claim(entry, "repo") ||
                      entry_goes_by_repo(entry, entry_claim(entry, "cited_repo")))
               : entry_claim(entry, "repo") != NULL;
}

gboolean consequences_are_due(const Entry *entry)
{
    return new_name(entry) || link_has_turned(entry) || citation_has_turned(entry);
}

static gboolean record_link(App *app, Entry *entry, GError **error)
{
    const json_t *seen = entry->signals[SIGNAL_BACKLINK].value;
    g_autoptr(json_t) body = json_pack("{sb ss?}", "confirmed", member_is_true(seen, "points_back"),
                                       "reason", member_text(seen, "finding"));
    return ledger_append(app, entry,
                         &(Row){ROW_OBSERVATION, TOPIC_LINK, backlink_source.name, body}, error);
}

/* A server's own claims come with its version, which no roster has. */
static gboolean operator_named_repo(const GPtrArray *rows)
{
    for (guint i = rows->len; i-- > 0;) {
        const Row *row = rows->pdata[i];
        const json_t *fields = member_get(row->body, "fields");
        if (!row->retracted_by && row_is_about(row, TOPIC_CLAIMS) && member_get(fields, "repo") &&
            !member_is_true(row->body, "renamed"))
            return row->type != ROW_OBSERVATION && !member_get(fields, "version");
    }
    return FALSE;
}

static gboolean record_citation(App *app, Entry *entry, GError **error)
{
    const char *repo = backlink_unproven_repo(entry);
    gboolean points_back = member_is_true(entry->signals[SIGNAL_BACKLINK].value, "points_back");
    g_autoptr(GPtrArray) rows = record_rows_of(app->store, entry->id, RECORD_END, error);
    if (!rows || (!points_back && operator_named_repo(rows)))
        return rows != NULL;
    g_autoptr(json_t) fields = json_pack("{ss?}", "cited_repo", points_back ? NULL : repo);
    if (!points_back || !entry_claim(entry, "repo"))
        member_set_text(fields, "repo", points_back ? repo : NULL);
    g_autoptr(json_t) body = json_pack("{sO}", "fields", fields);
    return ledger_append(app, entry,
                         &(Row){ROW_OBSERVATION, TOPIC_CLAIMS, backlink_source.name, body}, error);
}

static gboolean record_rename(App *app, Entry *entry, GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{s{ss} sb}", "fields", "repo", new_name(entry), "renamed", TRUE);
    return ledger_append(app, entry,
                         &(Row){ROW_OBSERVATION, TOPIC_CLAIMS, github_source.name, body}, error);
}

/* Many servers and skills share a repository, and a stranger's submission never merges. */
static gboolean may_merge(const Entry *entry)
{
    return text_equal(entry_kind(entry), KIND_AGENT) && !entry->is_submission &&
           !entry_claim(entry, "same_as");
}

static gboolean is_twin(const Entry *entry, const Entry *other)
{
    const char *repo = entry_claim(other, "repo");
    const json_t *id = member_get(other->signals[SIGNAL_REPO_IDENTITY].value, "id");
    return !text_equal(entry->id, other->id) && may_merge(other) && repo &&
           g_ascii_strcasecmp(repo, entry_claim(entry, "repo")) == 0 &&
           (!id || json_same(id, member_get(entry->signals[SIGNAL_REPO_IDENTITY].value, "id")));
}

/* A delisting outlives a change of name. Otherwise the public entry stays, or else the older. */
static gboolean outranks(const Entry *a, const Entry *b)
{
    if ((a->decided_state == STATE_DELISTED) != (b->decided_state == STATE_DELISTED))
        return a->decided_state == STATE_DELISTED;
    if (entry_is_public(a) != entry_is_public(b))
        return entry_is_public(a);
    return a->first_row < b->first_row;
}

static gboolean inherit_names(App *app, Entry *kept, const Entry *duplicate, GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{s{} sO}", "fields", "former_repos", duplicate->former_repos);
    return json_array_size(duplicate->former_repos) == 0 ||
           ledger_append(app, kept, &(Row){ROW_OBSERVATION, TOPIC_CLAIMS, github_source.name, body},
                         error);
}

static gboolean record_duplicate(App *app, Entry *duplicate, Entry *kept, GError **error)
{
    g_autofree char *reason = g_strdup_printf("its repository is that of %s", kept->id);
    g_autoptr(json_t) pointer = json_pack("{s{ss}}", "fields", "same_as", kept->id);
    g_autoptr(json_t) hiding =
        json_pack("{sb ss ss}", "hidden", TRUE, "via", "duplicate", "reason", reason);
    Row rows[] = {
        {ROW_OBSERVATION, TOPIC_CLAIMS, github_source.name, pointer},
        {ROW_OBSERVATION, TOPIC_HIDING, github_source.name, hiding},
    };
    return ledger_append_several(app, duplicate, rows, G_N_ELEMENTS(rows), error) &&
           inherit_names(app, kept, duplicate, error);
}

static gboolean merge_with_twin(App *app, Entry *entry, GError **error)
{
    g_autofree char *key = key_for_repo(entry_claim(entry, "repo"));
    g_autoptr(GPtrArray) others = entry_store_find(app->store, key, KIND_AGENT, error);
    if (!others)
        return FALSE;
    for (guint i = 0; i < others->len; i++) {
        Entry *other = others->pdata[i];
        if (is_twin(entry, other))
            return outranks(entry, other) ? record_duplicate(app, other, entry, error)
                                          : record_duplicate(app, entry, other, error);
    }
    return TRUE;
}

gboolean consequences_record(App *app, const char *id, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(app->store, id, &entry, error))
        return FALSE;
    if (link_has_turned(entry) && !record_link(app, entry, error))
        return FALSE;
    if (citation_has_turned(entry) && !record_citation(app, entry, error))
        return FALSE;
    if (!new_name(entry))
        return TRUE;
    return record_rename(app, entry, error) &&
           (!may_merge(entry) || merge_with_twin(app, entry, error));
}
