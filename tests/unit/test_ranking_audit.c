#include "app/ledger.h"
#include "app/publish.h"
#include "app/skills/ranking_audit.h"
#include "app/skills/rankings.h"
#include "base/json_write.h"
#include "rules/skills/skill_state.h"
#include "support/expect.h"

#include <glib/gstdio.h>

static void append(App *app, Entry *entry, const char *topic, const char *body)
{
    g_autoptr(json_t) json = test_json(body);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, NULL);
    g_assert_true(ledger_append(app, entry, &(Row){ROW_CLAIM, topic, "test", json}, NULL));
    g_assert_true(transaction_commit(transaction, NULL));
}

static Entry *add_skill(App *app, const char *id)
{
    Entry *entry = entry_new(id);
    append(app, entry, TOPIC_CLAIMS,
           "{'state': 'listed', 'fields': {'kind': 'skill', 'repo': 'acme/kit'}}");
    append(app, entry, TOPIC_SKILL_SCAN,
           "{'digest': 'a', 'complete': true, 'texts': {'en': {'title': 'T', 'summary': 'S'}}}");
    return entry;
}

static App *open_app(void)
{
    App *app = app_new(g_get_user_data_dir(), NULL, NULL);
    g_assert_true(settings_apply_ini(
        app->settings, "[ranking]\nlanguages=en\nmin_entries=1\nmin_quality=0\nweight_quality=50\n",
        NULL));
    g_assert_true(app_open_store(app, NULL));
    return app;
}

static void a_stored_ranking_recomputes_only_under_its_own_parameters(void)
{
    g_autoptr(App) app = open_app();
    g_autoptr(Entry) first = add_skill(app, "a"), second = add_skill(app, "b");
    g_autoptr(json_t) publication = publish(app, NULL);
    json_t *manifest = member_get(publication, "manifest");
    g_assert_true(ranking_audit(app, manifest, NULL));
    append(app, first, TOPIC_HIDING, "{'hidden': true}");
    append(app, second, TOPIC_SKILL_SCAN, "{'digest': 'b'}");
    g_assert_true(ranking_audit(app, manifest, NULL));

    g_autoptr(GError) error = NULL;
    member_set_text(member_get(manifest, "parameters"), "ranking.weight_quality", "20");
    g_assert_false(ranking_audit(app, manifest, &error));
    expect_error(&error, ERROR_CONFLICT, "does not recompute at 'b'");
}

static gboolean audit_as_exported(const json_t *ranking, const json_t *manifest,
                                  const json_t *documents, GError **error)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), EXPORTED_RANKING_FILE, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *text = json_write(ranking, JSON_STYLE_COMPACT);
    g_mkdir_with_parents(folder, 0700);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
    return ranking_audit_export(g_get_user_cache_dir(), manifest, documents, error);
}

static void an_exported_ranking_cannot_drop_or_change_a_skill(void)
{
    g_autoptr(App) app = open_app();
    g_autoptr(Entry) first = add_skill(app, "a"), second = add_skill(app, "b");
    g_autoptr(json_t) publication = publish(app, NULL);
    const json_t *manifest = member_get(publication, "manifest");
    g_autoptr(json_t) documents =
        json_pack("[o, o]", published_document(first), published_document(second));
    g_autoptr(json_t) ranking = ranking_live(app, NULL);
    g_assert_true(audit_as_exported(ranking, manifest, documents, NULL));

    g_autoptr(GError) error = NULL;
    json_array_remove(member_get(ranking, "entries"), 1);
    member_set(ranking, "withheld", json_integer(1));
    g_assert_false(audit_as_exported(ranking, manifest, documents, &error));
    expect_error(&error, ERROR_CONFLICT, "leaves out 'b'");
    member_set(json_array_get(member_get(ranking, "entries"), 0), "heat", json_real(99));
    g_assert_false(audit_as_exported(ranking, manifest, NULL, &error));
    expect_error(&error, ERROR_CONFLICT, "altered");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
    g_test_add_func("/ranking-audit/stored",
                    a_stored_ranking_recomputes_only_under_its_own_parameters);
    g_test_add_func("/ranking-audit/exported", an_exported_ranking_cannot_drop_or_change_a_skill);
    return g_test_run();
}
