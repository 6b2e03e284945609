#include "app/discover/discover.h"
#include "base/text.h"
#include "rules/identity.h"
#include "rules/lifecycle.h"
#include "store/entry_store.h"
#include "store/record_store.h"

#define ACTOR "discovery"

typedef struct {
    Import *import;
    json_t *result;
    json_t *seen; /* the ids of the entries that this discovery has met, as keys */
} Taking;

/* Takes `key`. Sets `*known` to the first entry under it that is the same project, if any. */
static gboolean find_by_key(Store *store, char *key, const json_t *claims,
                            gboolean (*is_same)(const Entry *, const json_t *), Entry **known,
                            GError **error)
{
    g_autofree char *owned_key = key;
    g_autoptr(GPtrArray) entries = entry_store_find(store, owned_key, NULL, error);
    for (guint i = 0; entries && i < entries->len && !*known; i++)
        if (is_same(entries->pdata[i], claims))
            *known = g_ptr_array_steal_index(entries, i);
    return entries != NULL;
}

/* Lists disagree on whether a project is an agent or a server, but a skill is neither. */
static gboolean is_no_skill(const Entry *entry, G_GNUC_UNUSED const json_t *claims)
{
    return !text_equal(entry_kind(entry), KIND_SKILL);
}

/* One maker's projects often share a homepage, so it does not join two repositories. */
static gboolean has_no_other_repo(const Entry *entry, const json_t *claims)
{
    const char *its = entry_claim(entry, "repo"), *ours = member_text(claims, "repo");
    return !its || !ours || g_ascii_strcasecmp(its, ours) == 0;
}

/* A server in a folder of a shared repository is told from its neighbours by its homepage. */
static gboolean find_known(Store *store, const json_t *claims, Entry **known, GError **error)
{
    const char *repo = member_text(claims, "repo"), *homepage = member_text(claims, "homepage");
    if (member_get(claims, "identity"))
        return TRUE;
    if (repo && !member_get(claims, "repo_folder") &&
        !find_by_key(store, key_for_repo(repo), claims, is_no_skill, known, error))
        return FALSE;
    return *known || !homepage ||
           find_by_key(store, key_for_url(homepage), claims, has_no_other_repo, known, error);
}

static void count(const Taking *taking, const char *what)
{
    member_set(taking->result, what, json_integer(member_integer(taking->result, what, 0) + 1));
}

static void note_entry(const Taking *taking, const Entry *entry, const char *result)
{
    count(taking, result);
    json_object_set_new(taking->seen, entry->id, json_true());
    json_array_append_new(member_get(taking->result, "entries"),
                          json_pack("{ss ss ss ss? ss? ss ss}", "id", entry->id, "name",
                                    entry_name(entry), "kind", entry_kind(entry), "repo",
                                    entry_claim(entry, "repo"), "homepage",
                                    entry_claim(entry, "homepage"), "state",
                                    state_name(lifecycle_state(entry)), "result", result));
}

static gboolean make_candidate(Import *import, Entry *entry, const char *place, GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{ss ss}", "to", state_name(STATE_CANDIDATE), "via", "request");
    member_set_printf(body, "reason", "Listing was requested in %s", place);
    Row row = {ROW_DECISION, TOPIC_STATE, ACTOR, body};
    return import_append(import, entry, &row, error);
}

static gboolean take_one(const Taking *taking, const json_t *item, gint64 head, GError **error)
{
    const Draft draft = {member_get(item, "claims"), .place = member_text(item, "place")};
    g_autoptr(Entry) entry = NULL;
    if (!find_known(import_app(taking->import)->store, draft.claims, &entry, error) ||
        (!entry && !(entry = import_add(taking->import, &draft, error))))
        return FALSE;
    if (member_get(taking->seen, entry->id)) {
        count(taking, "duplicates");
        return TRUE;
    }

    gboolean moves = member_is_true(item, "is_request") && entry->decided_state == STATE_DISCOVERED;
    if (moves && !make_candidate(taking->import, entry, draft.place, error))
        return FALSE;
    if (entry->first_row > head)
        note_entry(taking, entry, "added");
    else if (entry->decided_state == STATE_REJECTED || entry->decided_state == STATE_DELISTED)
        note_entry(taking, entry, "rejected");
    else
        note_entry(taking, entry, moves ? "updated" : "unchanged");
    return TRUE;
}

/* Others wrote the source, so one item that cannot be an entry does not hold back the rest. */
static gboolean take_or_pass_over(const Taking *taking, const json_t *item, gint64 head,
                                  GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (take_one(taking, item, head, &cause))
        return TRUE;
    if (error_code(cause) == ERROR_UNAVAILABLE) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    app_notice(import_app(taking->import), "passed over %s", cause->message);
    return TRUE;
}

json_t *discovery_take(App *app, const json_t *found, gboolean dry_run, GError **error)
{
    const ImportOptions options = {dry_run, ADMITTED_BY_DISCOVERY, ACTOR};
    g_autoptr(Import) import = import_begin(app, &options, error);
    gint64 head = 0;
    if (!import || !record_head(app->store, &head, error))
        return NULL;
    g_autoptr(json_t) result = json_pack("{si si si si si s[]}", "added", 0, "updated", 0,
                                         "unchanged", 0, "rejected", 0, "duplicates", 0, "entries");
    g_autoptr(json_t) seen = json_object();
    const Taking taking = {import, result, seen};
    for (size_t i = 0; i < json_array_size(found); i++)
        if (!take_or_pass_over(&taking, json_array_get(found, i), head, error))
            return NULL;
    ImportCounts counts;
    return import_finish(import, &counts, error) ? g_steal_pointer(&result) : NULL;
}
