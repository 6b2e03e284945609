#include "app/ledger.h"
#include "store/blob_store.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "store/event_store.h"
#include "store/publication_store.h"
#include "store/record_store.h"
#include "store/sql.h"
#include "support/expect.h"
#include "support/stores.h"

static Entry *add_entry(Store *store, const char *id, const char *claims_text)
{
    g_autoptr(json_t) claims = test_json(claims_text);
    g_autoptr(json_t) body = ledger_admission(claims, ADMITTED_BY_IMPORT, STATE_LISTED);
    Entry *entry = entry_new(id);
    g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
    g_assert_true(ledger_append(&(App){.store = store}, entry,
                                &(Row){ROW_CLAIM, TOPIC_CLAIMS, "test", body}, NULL));
    g_assert_true(transaction_commit(transaction, NULL));
    return entry;
}

static void expect_ids(Store *store, const EntryQuery *query, const char *expected)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) entries = entry_query_page(store, query, NULL, &error);
    g_assert_no_error(error);
    g_autoptr(json_t) ids = json_array();
    for (guint i = 0; i < entries->len; i++)
        json_array_append_new(ids, json_text(((const Entry *)entries->pdata[i])->id));
    expect_json(ids, expected);
}

static void values_come_back_as_they_went_in(Store *store)
{
    const char *text = "'; DROP TABLE record; -- $1 \\ 智慧";
    g_autoptr(SqlRows) rows =
        sql_query(store, "SELECT $2, $1, $3, $4, $5",
                  SQL_VALUES(sql_text(text), sql_integer(G_MININT64), sql_real(0.1 + 0.2),
                             sql_text(NULL), sql_text("")),
                  NULL);
    g_assert_true(sql_next(rows));
    g_assert_cmpint(sql_get_integer(rows, 0), ==, G_MININT64);
    g_assert_cmpstr(sql_get_text(rows, 1), ==, text);
    g_assert_cmpfloat(g_ascii_strtod(sql_get_text(rows, 2), NULL), ==, 0.1 + 0.2);
    g_assert_true(sql_is_null(rows, 3));
    g_assert_cmpstr(sql_get_text(rows, 4), ==, "");
    g_assert_false(sql_next(rows));
}

static void blobs_keep_any_bytes(Store *store)
{
    const char bytes[] = {0, (char)0xFF, '\\', 'x'};
    Digest digest;
    for (int twice = 0; twice < 2; twice++)
        g_assert_true(blob_put(store, bytes, sizeof bytes, &digest, NULL));
    g_autoptr(GBytes) kept = blob_get(store, digest.hex, NULL);
    g_autoptr(GBytes) given = g_bytes_new_static(bytes, sizeof bytes);
    g_assert_true(g_bytes_equal(kept, given));

    g_autoptr(GError) error = NULL;
    g_assert_null(blob_get(store, "00", &error));
    expect_error(&error, ERROR_NOT_FOUND, "no content");
}

static void uncommitted_work_is_rolled_back(Store *store)
{
    entry_free(add_entry(store, "kept", "{}"));
    {
        g_autoptr(Transaction) outer = store_begin_write(store, NULL);
        g_assert_nonnull(outer);
        entry_free(add_entry(store, "lost", "{}"));
    }
    expect_ids(store, &(EntryQuery){0}, "['kept']");
    g_autoptr(Entry) next = add_entry(store, "next", "{}");
    g_assert_cmpint(next->first_row, ==, 2);
}

static void failed_inner_transaction_spares_the_outer(Store *store)
{
    g_autoptr(Transaction) outer = store_begin_write(store, NULL);
    entry_free(add_entry(store, "kept", "{}"));
    {
        g_autoptr(Transaction) inner = store_begin_write(store, NULL);
        g_assert_nonnull(inner);
        g_assert_false(
            sql_run(store, "INSERT INTO blobs (digest) VALUES ('no content')", NULL, NULL));
    }
    g_assert_true(transaction_commit(outer, NULL));
    expect_ids(store, &(EntryQuery){0}, "['kept']");
}

static void record_and_publications_cannot_be_edited(Store *store)
{
    entry_free(add_entry(store, "a", "{}"));
    g_assert_true(publication_put(store, 1, "{}", "signature", NULL));
    const char *const edits[] = {"UPDATE record SET actor = 'x'", "DELETE FROM record",
                                 "UPDATE publications SET manifest = ''",
                                 "DELETE FROM publications"};
    for (size_t i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_false(sql_run(store, edits[i], NULL, &error));
        expect_error(&error, ERROR_UNAVAILABLE, "only grows");
    }
}

static void batch_row_belongs_to_its_members_alone(Store *store)
{
    g_autoptr(GPtrArray) members = entries_new();
    g_ptr_array_add(members, add_entry(store, "a", "{}"));
    entry_free(add_entry(store, "b", "{}"));
    g_ptr_array_add(members, add_entry(store, "c", "{}"));
    g_autoptr(json_t) body = json_object();
    Row batch = {ROW_OBSERVATION, TOPIC_SIGNALS, "test", body};
    g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
    g_assert_true(ledger_append_batch(&(App){.store = store}, members, &batch, NULL));
    g_assert_true(transaction_commit(transaction, NULL));

    g_auto(GStrv) owners = record_owners_of(store, batch.number, NULL);
    g_assert_cmpstrv(owners, ((const char *[]){"a", "c", NULL}));
    g_autoptr(GPtrArray) now = record_rows_of(store, "c", RECORD_END, NULL);
    g_autoptr(GPtrArray) before = record_rows_of(store, "c", batch.number - 1, NULL);
    g_autoptr(GPtrArray) outsider = record_rows_of(store, "b", RECORD_END, NULL);
    g_assert_cmpuint(now->len, ==, 2);
    g_assert_cmpuint(before->len, ==, 1);
    g_assert_cmpuint(outsider->len, ==, 1);
}

static void ids_sort_by_their_bytes_and_unscored_come_last(Store *store)
{
    entry_free(add_entry(store, "0", "{}"));
    entry_free(add_entry(store, "ab", "{'repo': 'x/1'}"));
    entry_free(add_entry(store, "a-z", "{'repo': 'x/2'}"));
    entry_free(add_entry(store, "é", "{'repo': 'x/3'}"));
    expect_ids(store, &(EntryQuery){0}, "['a-z', 'ab', 'é', '0']");
    expect_ids(store, &(EntryQuery){.sort = SORT_ID, .cursor = "0.a-z"}, "['ab', 'é']");
}

static void search_finds_the_same_words(Store *store)
{
    entry_free(add_entry(store, "a", "{'name': 'LangGraph', 'description': 'Café OR tea'}"));
    entry_free(add_entry(store, "b", "{'name': '智慧代理人', 'npm_package': '@acme/x'}"));
    const char *const cases[][2] = {
        {"lang", "['a']"},   {"GRAPH cafe", "['a']"}, {"代理", "['b']"},
        {"理代", "[]"},      {"@acme/x", "['b']"},    {"or", "['a']"},
        {"lang acme", "[]"}, {"\"'*:&!(", "[]"},      {"lang\"* (", "['a']"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        expect_ids(store, &(EntryQuery){.text = cases[i][0]}, cases[i][1]);
}

static void keys_follow_changed_claims(Store *store)
{
    g_autoptr(Entry) entry = add_entry(store, "a", "{'repo': 'Old/Name'}");
    expect_ids(store, &(EntryQuery){.key = "repo:old/name"}, "['a']");
    g_autoptr(json_t) body = test_json("{'fields': {'repo': 'new/name'}}");
    g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
    g_assert_true(ledger_append(&(App){.store = store}, entry,
                                &(Row){ROW_CLAIM, TOPIC_CLAIMS, "test", body}, NULL));
    g_assert_true(transaction_commit(transaction, NULL));
    expect_ids(store, &(EntryQuery){.key = "repo:old/name"}, "[]");
    expect_ids(store, &(EntryQuery){.key = "repo:new/name"}, "['a']");
}

static void events_page_newest_first(Store *store)
{
    entry_free(add_entry(store, "a.1", "{}"));
    entry_free(add_entry(store, "b.2", "{}"));
    g_autofree char *cursor = NULL;
    g_autoptr(json_t) first = event_store_page(store, &(EventQuery){.limit = 1}, &cursor, NULL);
    g_assert_cmpstr(member_text(json_array_get(first, 0), "entry"), ==, "b.2");
    g_autofree char *end = NULL;
    g_autoptr(json_t) second =
        event_store_page(store, &(EventQuery){.limit = 1, .cursor = cursor}, &end, NULL);
    g_assert_cmpstr(member_text(json_array_get(second, 0), "entry"), ==, "a.1");
    g_assert_null(end);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_store_test("/store/values-come-back-as-they-went-in", values_come_back_as_they_went_in);
    add_store_test("/store/blobs-keep-any-bytes", blobs_keep_any_bytes);
    add_store_test("/store/uncommitted-work-is-rolled-back", uncommitted_work_is_rolled_back);
    add_store_test("/store/failed-inner-spares-outer", failed_inner_transaction_spares_the_outer);
    add_store_test("/store/record-cannot-be-edited", record_and_publications_cannot_be_edited);
    add_store_test("/store/batch-belongs-to-members", batch_row_belongs_to_its_members_alone);
    add_store_test("/store/ids-sort-by-bytes", ids_sort_by_their_bytes_and_unscored_come_last);
    add_store_test("/store/search-finds-the-same-words", search_finds_the_same_words);
    add_store_test("/store/keys-follow-changed-claims", keys_follow_changed_claims);
    add_store_test("/store/events-page-newest-first", events_page_newest_first);
    return g_test_run();
}
