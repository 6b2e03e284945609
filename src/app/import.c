#include "app/import.h"

#include "app/import/changes.h"
#include "app/import/match.h"
#include "app/ledger.h"
#include "app/rewrites.h"
#include "base/clock.h"
#include "base/text.h"
#include "record/claims.h"

#define EVIDENCE_SOURCE "import"
#define SEEN_IN_A_BLOCK 512

typedef enum {
    ENTRY_UNCHANGED,
    ENTRY_UPDATED,
    ENTRY_ADDED,
} EntryChange;

typedef struct {
    Instant observed_at;
    unsigned signals; /* a bit for each */
} SeenEvidence;

/* What this import has already said of an entry. The first row to give a value wins, so that a
 * file which names an entry twice still changes nothing the second time. */
typedef struct {
    gint64 first_row; /* the key */
    EntryChange touch;
    unsigned claims; /* a bit for each of claim_fields */
    SeenEvidence evidence;
    GArray *other_dates; /* of SeenEvidence; NULL for most, which have one date */
} Seen;

static void seen_clear(gpointer data)
{
    Seen *seen = data;
    g_clear_pointer(&seen->other_dates, g_array_unref);
}

struct Import {
    App *app;
    ImportOptions options;
    Transaction *transaction;
    GHashTable *seen;
    /* Which own the Seen. A million small allocations that stay, among the many that come and go,
     * would leave the heap in pieces and slow every other. */
    GPtrArray *blocks;
    json_t *keys_met;
    Instant now;
};

Import *import_begin(App *app, const ImportOptions *options, GError **error)
{
    Transaction *transaction = store_begin_write(app->store, error);
    if (!transaction)
        return NULL;
    Import *import = g_new(Import, 1);
    *import = (Import){
        .app = app,
        .options = *options,
        .transaction = transaction,
        .seen = g_hash_table_new_full(g_int64_hash, g_int64_equal, seen_clear, NULL),
        .blocks = g_ptr_array_new_with_free_func(g_free),
        .keys_met = json_object(),
        .now = clock_now(),
    };
    if (!options->actor)
        import->options.actor = app->operator_name;
    return import;
}

gboolean import_finish(Import *import, ImportCounts *counts, GError **error)
{
    *counts = (ImportCounts){0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, import->seen);
    for (gpointer seen; g_hash_table_iter_next(&each, &seen, NULL);) {
        EntryChange touch = ((const Seen *)seen)->touch;
        counts->added += touch == ENTRY_ADDED;
        counts->updated += touch == ENTRY_UPDATED;
        counts->unchanged += touch == ENTRY_UNCHANGED;
    }
    return import->options.dry_run || transaction_commit(import->transaction, error);
}

void import_free(Import *import)
{
    if (!import)
        return;
    transaction_end(import->transaction);
    g_hash_table_unref(import->seen);
    g_ptr_array_unref(import->blocks);
    json_decref(import->keys_met);
    g_free(import);
}

App *import_app(const Import *import)
{
    return import->app;
}

const ImportOptions *import_options(const Import *import)
{
    return &import->options;
}

gboolean import_meets_again(Import *import, const char *key)
{
    gboolean met = member_get(import->keys_met, key) != NULL;
    member_set(import->keys_met, key, json_true());
    return met;
}

static Seen *seen_of(Import *import, const Entry *entry)
{
    Seen *seen = g_hash_table_lookup(import->seen, &entry->first_row);
    if (!seen) {
        guint place = g_hash_table_size(import->seen) % SEEN_IN_A_BLOCK;
        if (place == 0)
            g_ptr_array_add(import->blocks, g_new0(Seen, SEEN_IN_A_BLOCK));
        seen = (Seen *)import->blocks->pdata[import->blocks->len - 1] + place;
        seen->first_row = entry->first_row;
        g_hash_table_add(import->seen, seen);
    }
    return seen;
}

static void note_updated(Import *import, const Entry *entry)
{
    Seen *seen = seen_of(import, entry);
    seen->touch = MAX(seen->touch, ENTRY_UPDATED);
}

gboolean import_append(Import *import, Entry *entry, Row *row, GError **error)
{
    note_updated(import, entry);
    return ledger_append(import->app, entry, row, error);
}

static unsigned *signals_seen_at(Seen *seen, Instant observed_at)
{
    if (seen->evidence.signals == 0)
        seen->evidence.observed_at = observed_at;
    if (seen->evidence.observed_at == observed_at)
        return &seen->evidence.signals;

    if (!seen->other_dates)
        seen->other_dates = g_array_new(FALSE, TRUE, sizeof(SeenEvidence));
    guint place = 0;
    while (place < seen->other_dates->len &&
           g_array_index(seen->other_dates, SeenEvidence, place).observed_at != observed_at)
        place++;
    if (place == seen->other_dates->len)
        g_array_append_vals(seen->other_dates, &(SeenEvidence){observed_at}, 1);
    return &g_array_index(seen->other_dates, SeenEvidence, place).signals;
}

static void remember(Seen *seen, const Draft *draft)
{
    for (unsigned i = 0; claim_fields[i].name; i++)
        if (member_get(draft->claims, claim_fields[i].name))
            seen->claims |= 1U << i;
    unsigned *signals = signals_seen_at(seen, draft->observed_at);
    for (unsigned id = 0; id < SIGNAL_COUNT; id++)
        if (member_get(draft->signals, signal_definitions[id].name))
            *signals |= 1U << id;
}

static json_t *evidence_body(const Import *import, json_t *signals, Instant observed_at)
{
    return json_pack("{s:o, s:O, s:b, s:s*}", "observed_at",
                     json_instant(observed_at ? observed_at : import->now), "signals", signals,
                     "imported", TRUE, "credit", import->options.credit);
}

static State wanted_state(const Import *import, const Draft *draft)
{
    State state;
    if (!state_parse(member_text(draft->claims, "listing_status"), &state, NULL))
        return import->options.admitted == ADMITTED_BY_DISCOVERY ? STATE_DISCOVERED : STATE_LISTED;
    return state == STATE_WARNING ? STATE_LISTED : state;
}

static gboolean add_new(Import *import, Entry *entry, const Draft *draft, GError **error)
{
    g_autoptr(json_t) claims = changed_claims(entry, draft->claims);
    g_autofree char *name = member_get(claims, "name") ? NULL : name_from_claims(draft->claims);
    if (name)
        member_set_text(claims, "name", name);

    g_autoptr(json_t) admission =
        ledger_admission(claims, import->options.admitted, wanted_state(import, draft));
    g_autoptr(json_t) evidence = json_object_size(draft->signals) > 0
                                     ? evidence_body(import, draft->signals, draft->observed_at)
                                     : NULL;
    Row rows[] = {{ROW_CLAIM, TOPIC_CLAIMS, import->options.actor, admission},
                  {ROW_OBSERVATION, TOPIC_SIGNALS, EVIDENCE_SOURCE, evidence}};
    if (!ledger_append_several(import->app, entry, rows, evidence ? 2 : 1, error))
        return FALSE;
    seen_of(import, entry)->touch = ENTRY_ADDED;
    return TRUE;
}

static gboolean drop_claims_said_before(Import *import, const Entry *entry, const Draft *draft,
                                        json_t *changes, GError **error)
{
    /* A format with identities of its own says which of its rows is the newer. */
    unsigned said = member_get(draft->claims, "identity") ? 0 : seen_of(import, entry)->claims;
    for (unsigned i = 0; claim_fields[i].name; i++) {
        const char *field = claim_fields[i].name;
        if (!(said >> i & 1) || !json_object_get(changes, field))
            continue;
        if (text_equal(field, "repo"))
            return fail(error, ERROR_INPUT,
                        "an earlier row gave the id '%s' to the repository %s; give this row an id "
                        "of its own",
                        entry->id, entry_claim(entry, "repo"));
        app_notice(import->app, "%s: an earlier row is also '%s', and its %s is kept", draft->place,
                   entry->id, field);
        json_object_del(changes, field);
    }
    return TRUE;
}

static gboolean update_state(Import *import, Entry *entry, const Draft *draft,
                             gboolean status_changed, GError **error)
{
    gboolean awaits_listing =
        entry->admitted == ADMITTED_BY_DISCOVERY && !member_get(draft->claims, "listing_status");
    State wanted = wanted_state(import, draft);
    if ((!status_changed && !awaits_listing) || wanted == entry->decided_state)
        return TRUE;

    g_autoptr(json_t) moves = moves_toward(entry, wanted);
    if (json_array_size(moves) == 0)
        app_notice(import->app, "%s: '%s' stays %s, not %s; use `assay state` to move it",
                   draft->place, entry->id, state_name(entry->decided_state), state_name(wanted));
    for (size_t i = 0; i < json_array_size(moves); i++) {
        g_autoptr(json_t) body = json_pack("{s:O, s:s, s:s}", "to", json_array_get(moves, i), "via",
                                           admission_name(import->options.admitted), "reason",
                                           "The imported row says so");
        Row row = {ROW_DECISION, TOPIC_STATE, import->options.actor, body};
        if (!import_append(import, entry, &row, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean update_evidence(Import *import, Entry *entry, const Draft *draft, GError **error)
{
    unsigned said = *signals_seen_at(seen_of(import, entry), draft->observed_at);
    g_autoptr(json_t) signals = draft->signals ? json_copy(draft->signals) : json_object();
    for (unsigned id = 0; id < SIGNAL_COUNT; id++)
        if (said >> id & 1)
            json_object_del(signals, signal_definitions[id].name);

    gboolean known = json_object_size(signals) == 0;
    if (!known &&
        !evidence_is_known(import->app, entry, signals, draft->observed_at, &known, error))
        return FALSE;
    if (known)
        return TRUE;
    g_autoptr(json_t) body = evidence_body(import, signals, draft->observed_at);
    Row row = {ROW_OBSERVATION, TOPIC_SIGNALS, EVIDENCE_SOURCE, body};
    return import_append(import, entry, &row, error);
}

gboolean import_append_publishers(Import *import, Entry *entry, Row *row, GError **error)
{
    note_updated(import, entry);
    return rewrite_take_claims(import->app, entry, row, error);
}

/* A roster is the operator's own word, and a server.json its publisher's. */
static gboolean take_claims(Import *import, Entry *entry, const Draft *draft, Row *row,
                            GError **error)
{
    return member_get(draft->claims, "registry_name")
               ? import_append_publishers(import, entry, row, error)
               : import_append(import, entry, row, error);
}

static gboolean update(Import *import, Entry *entry, const Draft *draft, GError **error)
{
    g_autoptr(json_t) changes = changed_claims(entry, draft->claims);
    if (!drop_claims_said_before(import, entry, draft, changes, error))
        return FALSE;
    g_autoptr(json_t) body = json_pack("{s:O}", "fields", changes);
    Row row = {ROW_CLAIM, TOPIC_CLAIMS, import->options.actor, body};
    return (json_object_size(changes) == 0 || take_claims(import, entry, draft, &row, error)) &&
           update_state(import, entry, draft, member_get(changes, "listing_status") != NULL,
                        error) &&
           update_evidence(import, entry, draft, error);
}

static gboolean take_draft(Import *import, Entry *entry, const Draft *draft, GError **error)
{
    if (!entry->first_row)
        return add_new(import, entry, draft, error);
    return import->options.admitted == ADMITTED_BY_DISCOVERY || update(import, entry, draft, error);
}

Entry *import_add(Import *import, const Draft *draft, GError **error)
{
    g_autoptr(Entry) entry =
        match_entry(import->app, draft->claims, import->options.admitted, error);
    if (!entry || !take_draft(import, entry, draft, error)) {
        if (draft->place)
            g_prefix_error(error, "%s: ", draft->place);
        return NULL;
    }
    remember(seen_of(import, entry), draft);
    return g_steal_pointer(&entry);
}
