#include "app/publish.h"
#include "rules/fold.h"
#include "support/expect.h"

static void read_count(void *state, const json_t *json)
{
    *(gint64 *)state = member_integer(json, "rows", 0);
}

static void write_count(json_t *json, const void *state)
{
    member_set(json, "rows", json_integer(*(const gint64 *)state));
}

static const StateForm form = {sizeof(gint64), read_count, write_count};

static void count_by_one(void *state, G_GNUC_UNUSED const Row *row,
                         G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED json_t *events)
{
    *(gint64 *)state += 1;
}

static void count_by_ten(void *state, G_GNUC_UNUSED const Row *row,
                         G_GNUC_UNUSED const Entry *entry, G_GNUC_UNUSED json_t *events)
{
    *(gint64 *)state += 10;
}

static const Axis first_count = {"count", "1", &form, count_by_one};
static const Axis second_count = {"count", "2", &form, count_by_ten, .previous = &first_count};
static const Axis added_later = {"later", "1", &form, count_by_one};
static const Axis *const newest[] = {&second_count, &added_later, NULL};

static Methods named(const char *more)
{
    g_autoptr(json_t) versions = test_json(more);
    g_autoptr(json_t) scores = test_json("{'lifecycle': '0.1', 'trust': '0.1'}");
    json_object_update_missing(versions, scores);
    return methods_named_among(versions, newest);
}

static Entry *folded_by(const Methods *methods)
{
    g_autoptr(json_t) body = test_json("{'state': 'listed', 'fields': {'repo': 'acme/kit'}}");
    Entry *entry = entry_new("kit");
    entry_apply_by(methods->axes, entry, &(Row){ROW_CLAIM, TOPIC_CLAIMS, "test", body, 1});
    return entry;
}

static void a_publication_is_recomputed_by_the_versions_that_it_names(void)
{
    Methods old = named("{'count': '1'}"), new = named("{'count': '2', 'later': '1'}");
    g_assert_true(old.is_whole && new.is_whole && !methods_equal(&old, &new));
    g_autoptr(Entry) then = folded_by(&old), now = folded_by(&new);
    g_autoptr(json_t) expected = test_json("{'count': {'rows': 1}}");
    g_autoptr(json_t) states = entry_axes_to_json(then);
    g_assert_true(json_equal(states, expected));
    g_autoptr(json_t) document = published_document_by(&old, then);
    g_assert_null(published_fault(&old, document, then));
    g_assert_cmpstr(published_fault(&new, document, now), ==, "document");
}

static void a_lacking_method_spares_only_its_own_part(void)
{
    Methods ours = named("{'count': '2', 'later': '1'}");
    Methods lacking = named("{'count': '3', 'later': '1', 'trust': '9'}");
    g_assert_false(lacking.is_whole);
    g_autoptr(Entry) theirs = folded_by(&ours), replayed = folded_by(&lacking);
    g_autoptr(json_t) document = published_document_by(&ours, theirs);
    member_set(member_get(document, "trust"), "score", json_integer(99));
    g_assert_null(published_fault(&lacking, document, replayed));
    member_set_text(document, "state", "verified");
    g_assert_cmpstr(published_fault(&lacking, document, replayed), ==, "state");
}

static void a_score_follows_its_methods_terms(void)
{
    const Grade generous[] = {{"A", 0, 50}, {0}};
    const TrustMethod earlier = {"0.0", trust_terms, health_terms, generous};
    Methods methods = methods_present();
    g_autoptr(Entry) entry = folded_by(&methods);
    g_assert_cmpfloat(trust_by(&earlier, entry, 0).score, ==, trust_of(entry).score + 49);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/methods/named", a_publication_is_recomputed_by_the_versions_that_it_names);
    g_test_add_func("/methods/lacking", a_lacking_method_spares_only_its_own_part);
    g_test_add_func("/methods/trust", a_score_follows_its_methods_terms);
    return g_test_run();
}
