/* What must hold after any history of imports, observations, decisions and retractions. The
 * histories are random, from a fixed seed. */
#include "app/decide.h"
#include "app/import.h"
#include "app/ledger.h"
#include "base/clock.h"
#include "base/text.h"
#include "rules/battery/verification.h"
#include "rules/fold.h"
#include "rules/lifecycle.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/record_store.h"
#include "store/row_counts.h"
#include "store/sql.h"
#include "support/stores.h"

#include <string.h>

enum {
    SEED = 11,
    ENTRIES_AT_ONCE = 3,
    STEPS_IN_A_ROUND = 60,
    SQLITE_ROUNDS = 30,
    POSTGRES_ROUNDS = 5,
};

/* The operator's moves, written out from the method and not taken from the code under test. */
static const char *const allowed_moves[] = {
    "discovered>candidate", "discovered>rejected", "candidate>listed",   "candidate>rejected",
    "listed>verified",      "listed>legacy",       "listed>delisted",    "warning>legacy",
    "warning>delisted",     "legacy>listed",       "legacy>delisted",    "verified>listed",
    "verified>legacy",      "verified>delisted",   "rejected>candidate", NULL,
};

typedef struct {
    App app;
    GRand *random;
    int round; /* each has entries of its own, since a delisted one would stay so */
    int moves_made, moves_refused, retractions;
} History;

#define ANY_OF(history, ...)                                                                       \
    any_of(history, (const char *const[]){__VA_ARGS__},                                            \
           sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))

static int below(History *history, gint64 limit)
{
    return g_rand_int_range(history->random, 0, (gint32)limit);
}

static const char *any_of(History *history, const char *const *texts, size_t count)
{
    return texts[below(history, (gint64)count)];
}

static gboolean is_allowed(State from, State to)
{
    g_autofree char *move = g_strconcat(state_name(from), ">", state_name(to), NULL);
    return g_strv_contains(allowed_moves, move);
}

static gint64 head_of(History *history)
{
    gint64 head = 0;
    g_assert_true(record_head(history->app.store, &head, NULL));
    return head;
}

static Entry *stored(History *history, const char *id)
{
    Entry *entry = NULL;
    g_assert_true(entry_store_get(history->app.store, id, &entry, NULL));
    return entry;
}

static void sometimes_set(History *history, json_t *object, const char *key, json_t *value)
{
    if (below(history, 3) == 0)
        member_set(object, key, value);
    else
        json_decref(value);
}

static json_t *some_signals(History *history)
{
    json_t *signals = json_object();
    sometimes_set(history, signals, "stars", json_integer(below(history, 50000)));
    sometimes_set(history, signals, "scorecard_score", json_real(below(history, 100) / 10.0));
    sometimes_set(history, signals, "license", json_string(ANY_OF(history, "MIT", "MIT", "NONE")));
    sometimes_set(history, signals, "archived", json_boolean(below(history, 4) == 0));
    sometimes_set(history, signals, "has_provenance", json_boolean(below(history, 2)));
    return signals;
}

static void import_row(History *history, const char *id)
{
    g_autoptr(json_t) claims =
        json_pack("{s:s, s:s}", "id", id, "name", ANY_OF(history, "Quill", "鵝毛筆"));
    const char *owner = ANY_OF(history, "acme", "acme", "acme", "acme", "acme", "heir");
    member_set(claims, "repo", json_sprintf("%s/%s", owner, id));
    sometimes_set(history, claims, "category", json_text(ANY_OF(history, "Code", "Data", NULL)));
    sometimes_set(history, claims, "homepage", json_sprintf("https://%s.example/%s", owner, id));
    sometimes_set(history, claims, "listing_status",
                  json_string(state_name((State)below(history, STATE_COUNT))));
    g_autoptr(json_t) signals = some_signals(history);
    Draft draft = {claims, signals, clock_now() - below(history, 60) * DAY_SECONDS, "test"};

    g_autoptr(GError) error = NULL;
    g_autoptr(Import) import =
        import_begin(&history->app, &(ImportOptions){.admitted = ADMITTED_BY_IMPORT}, &error);
    g_autoptr(Entry) entry = import_add(import, &draft, &error);
    g_assert_no_error(error);
    g_assert_true(import_finish(import, &(ImportCounts){0}, NULL));
}

static void observe(History *history, Entry *entry)
{
    gboolean is_run = below(history, 2);
    g_autoptr(json_t) body =
        is_run ? json_pack("{s:s, s:s, s:[]}", "outcome",
                           run_outcome_names[below(history, RUN_OUTCOME_COUNT)], "claims_digest",
                           checked_claims_digest(entry->claims).hex, "checks")
               : json_pack("{s:o}", "signals", some_signals(history));
    Row row = {ROW_OBSERVATION, is_run ? TOPIC_BATTERY : TOPIC_SIGNALS, "test", body};
    g_autoptr(GPtrArray) batch = g_ptr_array_new();
    g_ptr_array_add(batch, entry);
    g_autoptr(Transaction) transaction = store_begin_write(history->app.store, NULL);
    g_assert_true(below(history, 4) == 0 ? ledger_append_batch(&history->app, batch, &row, NULL)
                                         : ledger_append(&history->app, entry, &row, NULL));
    g_assert_true(transaction_commit(transaction, NULL));
}

static void ask_for_move(History *history, const Entry *entry)
{
    State to = (State)below(history, STATE_COUNT);
    gint64 head = head_of(history);
    g_autoptr(Entry) moved = decide_state(&history->app, entry->id, to, "test", NULL);
    g_assert_cmpint(moved != NULL, ==, is_allowed(lifecycle_state(entry), to));
    g_assert_cmpint(head_of(history), ==, head + (moved != NULL));
    history->moves_made += moved != NULL;
    history->moves_refused += moved == NULL;
}

static void ask_for_retraction(History *history, const Entry *entry)
{
    g_autoptr(GPtrArray) rows = record_rows_of(history->app.store, entry->id, RECORD_END, NULL);
    const Row *row = rows->pdata[below(history, rows->len)];
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) owners = decide_retraction(&history->app, row->number, "test", &error);
    g_assert_true(owners || error_code(error) == ERROR_CONFLICT);
    history->retractions += owners != NULL;
}

/* What stands of its record is a path of allowed moves, and ends in the entry that is stored. */
static void expect_lawful(History *history, const char *id)
{
    g_autoptr(GPtrArray) rows = record_rows_of(history->app.store, id, RECORD_END, NULL);
    g_autoptr(Entry) entry = entry_new(id);
    for (guint i = 0; i < rows->len; i++) {
        State before = entry->decided_state;
        if (!((const Row *)rows->pdata[i])->retracted_by)
            entry_apply(entry, rows->pdata[i], NULL);
        g_assert_true(i == 0 || entry->decided_state == before ||
                      is_allowed(before, entry->decided_state));
    }
    gboolean is_stored = FALSE;
    g_assert_true(entry_store_holds(history->app.store, entry, &is_stored, NULL) && is_stored);

    g_autoptr(json_t) warnings = lifecycle_warnings(entry);
    State decided = entry->decided_state;
    gboolean is_active = decided == STATE_LISTED || decided == STATE_VERIFIED;
    g_assert_cmpint(lifecycle_state(entry), ==,
                    is_active && json_array_size(warnings) > 0 ? STATE_WARNING : decided);
    gint64 shown = 0;
    g_assert_true(entry_query_count(history->app.store, &(EntryQuery){.text = id}, &shown, NULL));
    g_assert_cmpint(shown, ==, !entry->hidden && (is_active || decided == STATE_LEGACY));
}

static void take_step(History *history)
{
    g_autofree char *id =
        g_strdup_printf("r%02de%d", history->round, below(history, ENTRIES_AT_ONCE));
    g_autoptr(Entry) entry = stored(history, id);
    int choice = below(history, 16);
    if (!entry || choice < 4)
        import_row(history, id);
    else if (choice < 7)
        observe(history, entry);
    else if (choice < 13)
        ask_for_move(history, entry);
    else if (choice < 15)
        ask_for_retraction(history, entry);
    else
        entry_free(decide_hidden(&history->app, id, !entry->hidden, "test", NULL));
    expect_lawful(history, id);
}

static void append_table(Store *store, const char *table, GString *dump)
{
    g_autofree char *columns = NULL;
    if (!store_is_postgres(store))
        g_assert_true(sql_fetch_text(store,
                                     "SELECT group_concat('quote(\"' || name || '\")', ' || '','' "
                                     "|| ') FROM pragma_table_info($1)",
                                     SQL_VALUES(sql_text(table)), &columns, NULL));
    g_autofree char *sql =
        g_strdup_printf("SELECT %s FROM %s t ORDER BY 1", columns ? columns : "t::text", table);
    g_autoptr(GError) error = NULL;
    g_autoptr(SqlRows) rows = sql_query(store, sql, NULL, &error);
    g_assert_no_error(error);
    while (sql_next(rows))
        g_string_append_printf(dump, "%s: %s\n", table, sql_get_text(rows, 0));
}

/* Every row of every table, so that a table added later is covered too. */
static GStrv dump_of(Store *store)
{
    g_assert_true(row_counts_compact(store, NULL));
    g_autoptr(SqlRows) tables = sql_query(
        store,
        store_is_postgres(store)
            ? "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY 1"
            : "SELECT name FROM pragma_table_list WHERE schema = 'main' AND type IN ('table', "
              "'virtual') ORDER BY 1",
        NULL, NULL);
    g_autoptr(GString) dump = g_string_new(NULL);
    while (sql_next(tables))
        if (!g_str_equal(sql_get_text(tables, 0), "job_marks")) /* which tell caches of changes */
            append_table(store, sql_get_text(tables, 0), dump);
    g_assert_nonnull(strstr(dump->str, "\nevents: "));
    return g_strsplit(dump->str, "\n", -1);
}

static void expect_rebuild_to_change_nothing(History *history)
{
    g_auto(GStrv) live = dump_of(history->app.store);
    g_assert_true(ledger_rebuild(&history->app, &(gint64){0}, NULL));
    g_auto(GStrv) rebuilt = dump_of(history->app.store);
    for (size_t i = 0; live[i] || rebuilt[i]; i++)
        g_assert_cmpstr(rebuilt[i], ==, live[i]);
}

static void any_history_is_lawful_and_rebuilds_to_the_live_tables(Store *store)
{
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    History history = {{.settings = settings,
                        .store = store,
                        .operator_name = (char[]){"Mei"},
                        .as_of = INSTANT_UNKNOWN},
                       random};
    int rounds = store_is_postgres(store) ? POSTGRES_ROUNDS : SQLITE_ROUNDS;
    for (; history.round < rounds; history.round++)
        for (int step = 0; step < STEPS_IN_A_ROUND; step++)
            take_step(&history);
    expect_rebuild_to_change_nothing(&history);
    g_assert_cmpint(MIN(history.retractions, MIN(history.moves_made, history.moves_refused)), >,
                    rounds);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_store_test("/histories/are-lawful-and-rebuild-to-the-live-tables",
                   any_history_is_lawful_and_rebuilds_to_the_live_tables);
    return g_test_run();
}
