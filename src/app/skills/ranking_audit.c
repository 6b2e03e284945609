#include "app/skills/ranking_audit.h"

#include "app/skills/rankings.h"
#include "base/file.h"
#include "base/text.h"
#include "rules/entry_form.h"
#include "rules/skills/heat.h"
#include "rules/skills/ranking.h"
#include "rules/skills/skill_state.h"
#include "store/publication_store.h"

#define MAX_RANKING_BYTES ((size_t)1 << 30)

#define differs(error, manifest, format, ...)                                                      \
    fail(error, ERROR_CONFLICT, "the ranking of publication %" G_GINT64_FORMAT " " format,         \
         member_integer(manifest, "number", 0), __VA_ARGS__)

static const char *signed_digest(const json_t *manifest)
{
    return member_text(member_get(manifest, "ranking"), "digest");
}

static Digest digest_without_rank(const json_t *entry)
{
    g_autoptr(json_t) place = json_deep_copy(entry);
    json_object_del(place, "rank");
    return digest_json(place);
}

static gboolean check_digests(const json_t *ranking, const json_t *manifest, GError **error)
{
    const json_t *proof = member_get(ranking, "proof");
    if (!text_equal(digest_json(proof).hex, signed_digest(manifest)) ||
        member_instant(ranking, "generated_at") != member_instant(proof, "generated_at"))
        return differs(error, manifest, "does not have the signed digest %s",
                       signed_digest(manifest));

    const json_t *digests = member_get(proof, "entry_digests");
    const json_t *entries = member_get(ranking, "entries");
    gint64 last_rank = 0;
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        gint64 rank = member_integer(entry, "rank", 0);
        if (rank <= last_rank ||
            !text_equal(digest_without_rank(entry).hex,
                        json_string_value(json_array_get(digests, (size_t)rank - 1))))
            return differs(error, manifest, "has been altered in its entry number %zu", i + 1);
        last_rank = rank;
    }
    gint64 missing = (gint64)json_array_size(digests) - (gint64)json_array_size(entries);
    return missing == member_integer(ranking, "withheld", 0) ||
           differs(error, manifest,
                   "lacks %" G_GINT64_FORMAT " entries, which is not the number withheld", missing);
}

static gboolean is_present_method(const json_t *manifest)
{
    return text_equal(member_text(member_get(manifest, "methods"), HEAT_AXIS), HEAT_VERSION);
}

static Ranker *ranker_for(const json_t *manifest, Settings *settings, GError **error)
{
    const char *key;
    json_t *value;
    json_object_foreach(member_get(manifest, "parameters"), key, value)
        if (g_str_has_prefix(key, "ranking.") && json_is_string(value) &&
            !settings_set(settings, key, json_string_value(value), error))
            return NULL;
    return ranker_new(&(RuleContext){member_instant(manifest, "published_at"), settings});
}

static gboolean add_document(Ranker *ranker, const json_t *document, GError **error)
{
    g_autoptr(Entry) entry = entry_from_json(document, error);
    if (entry)
        ranker_add(ranker, entry);
    return entry != NULL;
}

/* Where the ranking was cut at its greatest length, a hidden skill lets another in at the end. */
static gboolean check_places(const json_t *ranking, Ranker *ranker, const json_t *manifest,
                             GError **error)
{
    g_autoptr(json_t) places = ranker_places(ranker);
    const json_t *entries = member_get(ranking, "entries");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i);
        if (!text_equal(digest_without_rank(entry).hex, digest_json(json_array_get(places, i)).hex))
            return differs(error, manifest, "does not recompute at '%s'", member_text(entry, "id"));
    }
    size_t published = json_array_size(member_get(member_get(ranking, "proof"), "entry_digests"));
    const json_t *left_out = json_array_get(places, json_array_size(entries));
    return !left_out || published == ranker_capacity(ranker) ||
           differs(error, manifest, "leaves out '%s'", member_text(left_out, "id"));
}

static gboolean add_published(const PublishedEntry *published, gpointer ranker, GError **error)
{
    if (!published->document)
        return TRUE;
    g_autoptr(json_t) document = json_parse(published->document, -1, error);
    return document && add_document(ranker, document, error);
}

gboolean ranking_audit(App *app, const json_t *manifest, GError **error)
{
    if (!signed_digest(manifest))
        return TRUE;
    gint64 number = member_integer(manifest, "number", 0);
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) ranking = ranking_by_id(app, number, &fault);
    if (fault && error_code(fault) != ERROR_NOT_FOUND) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return FALSE;
    }
    if (!check_digests(ranking, manifest, error))
        return FALSE;
    if (!is_present_method(manifest))
        return TRUE;
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(Ranker) ranker = ranker_for(manifest, settings, error);
    return ranker &&
           publication_each_entry(app->store, number, TRUE, add_published, ranker, error) &&
           check_places(ranking, ranker, manifest, error);
}

gboolean ranking_audit_export(const char *folder, const json_t *manifest, const json_t *documents,
                              GError **error)
{
    if (!signed_digest(manifest))
        return TRUE;
    g_autofree char *path = g_build_filename(folder, EXPORTED_RANKING_FILE, NULL);
    g_autoptr(GBytes) bytes = file_read(path, MAX_RANKING_BYTES, NULL);
    g_autoptr(json_t) ranking =
        bytes ? json_parse(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL)
              : NULL;
    if (!ranking)
        return differs(error, manifest, "cannot be read from %s", path);
    if (!check_digests(ranking, manifest, error))
        return FALSE;
    if (!documents || !is_present_method(manifest))
        return TRUE;

    g_autoptr(Settings) settings = settings_new();
    g_autoptr(Ranker) ranker = ranker_for(manifest, settings, error);
    for (size_t i = 0; ranker && i < json_array_size(documents); i++)
        if (!add_document(ranker, json_array_get(documents, i), error))
            return FALSE;
    return ranker && check_places(ranking, ranker, manifest, error);
}
