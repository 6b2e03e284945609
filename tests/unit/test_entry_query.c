/* Lists are had in several ways, by how many entries match. Each must give what plain sorting does.
 */
#include "app/ledger.h"
#include "base/text.h"
#include "rules/search/terms.h"
#include "store/entry_listing.h"
#include "store/entry_query.h"
#include "store/entry_store.h"
#include "support/expect.h"
#include "support/stores.h"

#include <string.h>

enum {
    ENTRIES = 1300, /* more than are few enough to sort */
    PAGE = 40,
    PAGES = 3,
};

typedef struct {
    Entry *entry;
    EntryListing *listing;
} Known;

static void known_clear(gpointer data)
{
    Known *known = data;
    entry_free(known->entry);
    entry_listing_free(known->listing);
}

static void append(Store *store, Entry *entry, const char *topic, json_t *given)
{
    g_autoptr(json_t) body = given;
    g_autoptr(GError) error = NULL;
    gboolean done = ledger_append(&(App){.store = store}, entry,
                                  &(Row){ROW_CLAIM, topic, "test", body}, &error);
    g_assert_no_error(error);
    g_assert_true(done);
}

/* All are "common", the lowest scores are "humble", and one in fifty is "rare". */
static Entry *add_entry(Store *store, int n)
{
    g_autofree char *id = g_strdup_printf("e%d", n * 7919 % ENTRIES);
    g_autofree char *name =
        n % 400 == 0 ? g_strdup("Common")
                     : g_strdup_printf("%s %d", n % 90 == 1 ? "Common Tool" : "Été", n % 500);
    int stars = n % 7 == 0 ? n : 0;
    g_autofree char *description =
        g_strconcat("common", stars == 0 ? " humble" : "", n % 50 == 0 ? " rare" : "", NULL);
    g_autoptr(json_t) claims =
        json_pack("{s:s, s:s, s:s, s:s, s:s}", "name", name, "description", description, "repo",
                  n % 11 == 0 ? "few/repo" : "many/repo", "category",
                  n % 9 == 0 ? "small" : "large", "kind", n % 13 == 0 ? KIND_MCP : KIND_AGENT);
    Entry *entry = entry_new(id);
    append(store, entry, TOPIC_CLAIMS,
           ledger_admission(claims, ADMITTED_BY_IMPORT, n % 31 == 0 ? STATE_LEGACY : STATE_LISTED));
    append(store, entry, TOPIC_SIGNALS,
           json_pack("{s:{s:i, s:o}}", "signals", "stars", stars, "weekly_downloads",
                     n % 21 == 0 ? json_integer(n) : json_null()));
    if (n % 101 == 0)
        append(store, entry, TOPIC_HIDING, json_pack("{s:b}", "hidden", TRUE));
    return entry;
}

static GArray *add_entries(Store *store)
{
    GArray *all = g_array_new(FALSE, FALSE, sizeof(Known));
    g_array_set_clear_func(all, known_clear);
    g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
    for (int n = 0; n < ENTRIES; n++) {
        Known known = {add_entry(store, n)};
        known.listing = entry_listing(known.entry);
        g_array_append_val(all, known);
    }
    g_assert_true(transaction_commit(transaction, NULL));
    return all;
}

static gboolean matches(const EntryQuery *query, const Known *known)
{
    const EntryListing *listing = known->listing;
    return (query->include_private || listing->is_public) &&
           (!query->text || strstr(entry_claim(known->entry, "description"), query->text)) &&
           (!query->kind || text_equal(query->kind, listing->kind)) &&
           (!query->category || text_equal(query->category, listing->category)) &&
           (!query->grade || text_equal(query->grade, listing->grade)) &&
           (!query->key || g_str_has_suffix(query->key, entry_claim(known->entry, "repo"))) &&
           (!query->states || query->states & STATE_BIT(listing->state)) &&
           known->entry->last_row > query->changed_after_row;
}

static gint64 number_in(const EntryQuery *query, const Known *known)
{
    const char *name = known->listing->name;
    gint64 match = text_equal(name, query->text)              ? 0
                   : query->text && strstr(name, query->text) ? 1
                                                              : 2;
    const gint64 numbers[] = {
        [SORT_TRUST] = known->listing->trust_order,
        [SORT_HEALTH] = known->listing->health_order,
        [SORT_NEWEST] = -known->entry->first_row,
        [SORT_MATCH] = query->text ? match * EVIDENCE_ORDERS + known->listing->evidence_order
                                   : known->listing->trust_order,
    };
    return numbers[query->sort];
}

static int compare(gconstpointer left, gconstpointer right, gpointer data)
{
    const EntryQuery *query = data;
    const Known *a = *(Known *const *)left, *b = *(Known *const *)right;
    int order = query->sort == SORT_NAME ? strcmp(a->listing->name, b->listing->name)
                                         : (int)(number_in(query, a) - number_in(query, b));
    return order ? order : strcmp(a->entry->id, b->entry->id);
}

/* Gives the cursor that goes on from the page. */
static char *expect_page(Store *store, const EntryQuery *query, const GPtrArray *expected,
                         guint start, guint end)
{
    char *next = NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) page = entry_query_page(store, query, &next, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(page->len, ==, end - start);
    for (guint i = 0; i < page->len; i++)
        g_assert_cmpstr(((Entry *)page->pdata[i])->id, ==,
                        ((Known *)expected->pdata[start + i])->entry->id);
    g_assert_cmpint(next != NULL, ==, query->backwards ? start > 0 : end < expected->len);
    return next;
}

static gboolean count_visit(G_GNUC_UNUSED Entry *entry, gpointer count,
                            G_GNUC_UNUSED GError **error)
{
    ++*(gint64 *)count;
    return TRUE;
}

static void expect_list(Store *store, EntryQuery query, GArray *all)
{
    g_autoptr(GPtrArray) expected = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (matches(&query, &g_array_index(all, Known, i)))
            g_ptr_array_add(expected, &g_array_index(all, Known, i));
    g_ptr_array_sort_with_data(expected, compare, &query);
    g_assert_cmpuint(expected->len, >, 1);
    gint64 count = 0;
    g_assert_true(query.sort == SORT_ID ? entry_query_each(store, &query, count_visit, &count, NULL)
                                        : entry_query_count(store, &query, &count, NULL));
    g_assert_cmpint(count, ==, expected->len);

    query.limit = PAGE;
    g_autofree char *cursor = NULL;
    for (guint start = 0; start < MIN(expected->len, PAGES * PAGE); start += PAGE) {
        g_autofree char *used = g_steal_pointer(&cursor);
        query.cursor = used;
        cursor = expect_page(store, &query, expected, start, MIN(start + PAGE, expected->len));
    }
    guint end = MIN(PAGE + 2, expected->len - 1);
    g_autofree char *at = entry_query_cursor(&query, ((Known *)expected->pdata[end])->entry);
    query.cursor = at;
    query.backwards = TRUE;
    g_free(expect_page(store, &query, expected, end > PAGE ? end - PAGE : 0, end));
}

static void expect_ranks(Store *store)
{
    g_autoptr(GPtrArray) ranked =
        entry_query_page(store, &(EntryQuery){.kind = KIND_MCP, .limit = ENTRIES}, NULL, NULL);
    for (guint i = 0; i < ranked->len; i++) {
        gint64 rank = 0;
        g_assert_true(entry_query_rank(store, ranked->pdata[i], &rank, NULL));
        g_assert_cmpint(rank, ==, i + 1);
    }
}

static void lists_agree_with_plain_sorting(Store *store)
{
    g_autoptr(GArray) all = add_entries(store);
    const EntryQuery queries[] = {
        {0},
        {.text = "common"},
        {.text = "humble"},
        {.text = "rare", .include_private = TRUE},
        {.text = "common", .category = "small"},
        {.category = "large", .kind = KIND_AGENT},
        {.states = STATE_BIT(STATE_LEGACY), .grade = "D"},
        {.key = "repo:few/repo", .kind = KIND_MCP},
        {.key = "repo:many/repo", .more_keys = {"repo:many/repo"}, .text = "rare"},
        {.changed_after_row = 2 * ENTRIES - 100},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++)
        for (EntryQuery query = queries[i]; query.sort <= SORT_MATCH; query.sort++)
            expect_list(store, query, all);
    expect_ranks(store);
}

static gboolean is_stored(Store *store, const char *id)
{
    g_autoptr(Entry) entry = NULL;
    g_assert_true(entry_store_get(store, id, &entry, NULL));
    return entry != NULL;
}

static void a_writer_that_missed_often_still_finds_every_entry(Store *store)
{
    g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
    g_autoptr(Entry) before = add_entry(store, 11);
    for (int i = 0; i < 500; i++)
        g_assert_false(is_stored(store, "nothing"));
    g_autoptr(Entry) after = add_entry(store, 2);
    {
        g_autoptr(Transaction) undone = store_begin_write(store, NULL);
        g_assert_nonnull(undone);
        entry_free(add_entry(store, 3));
    }
    g_assert_true(is_stored(store, before->id) && is_stored(store, after->id));
    g_autoptr(GPtrArray) early = entry_store_find(store, "repo:few/repo", NULL, NULL);
    g_autoptr(GPtrArray) late = entry_store_find(store, "repo:many/repo", NULL, NULL);
    g_assert_true(early->len == 1 && late->len == 1);
    g_assert_true(transaction_commit(transaction, NULL));
    gint64 count = 0;
    g_assert_true(entry_query_count(store, &(EntryQuery){0}, &count, NULL));
    g_assert_cmpint(count, ==, 2);
}

static void a_write_that_failed_unawaited_fails_the_commit(Store *store)
{
    {
        g_autoptr(Transaction) transaction = store_begin_write(store, NULL);
        g_autoptr(Entry) entry = add_entry(store, 1);
        g_autoptr(GError) error = NULL;
        g_assert_false(entry_store_add(store, entry, &error) &&
                       transaction_commit(transaction, &error));
        expect_error(&error, ERROR_UNAVAILABLE, "constraint");
    }
    g_assert_false(is_stored(store, "e119"));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_store_test("/entry-query/lists-agree-with-plain-sorting", lists_agree_with_plain_sorting);
    add_store_test("/entry-query/writer-that-missed-often-finds-all",
                   a_writer_that_missed_often_still_finds_every_entry);
    add_store_test("/entry-query/unawaited-failure-fails-the-commit",
                   a_write_that_failed_unawaited_fails_the_commit);
    return g_test_run();
}
