#include "app/reviews/import_reviews.h"

#include "app/reviews/versions.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/json_stream.h"
#include "formats/reviews/schema_check.h"
#include "formats/reviews/scorecard_file.h"
#include "formats/text_file.h"
#include "record/claims.h"
#include "rules/reviews/review_axis.h"
#include "rules/reviews/scorecard.h"
#include "store/blob_store.h"
#include "store/entry_store.h"

#include <string.h>

typedef struct {
    App *app;
    Import *import;
    const ReviewImportOptions *options;
    const json_t *schema;
    ImportCounts counts;
    const char *path; /* being read */
} Reading;

static char *entry_id_of(const json_t *scorecard, GError **error)
{
    g_autoptr(json_t) id =
        claim_normalise(claim_field_find("id"), member_get(scorecard, "slug"), error);
    if (json_is_string(id))
        return g_strdup(json_string_value(id));
    if (id)
        return fail_null(error, ERROR_INPUT, "$.slug: must not be blank");
    g_prefix_error(error, "$.slug: ");
    return NULL;
}

/* A review changes nothing about an entry that exists. */
static Entry *entry_for(Reading *reading, const json_t *scorecard, GError **error)
{
    g_autofree char *id = entry_id_of(scorecard, error);
    Entry *entry = NULL;
    if (!id || !entry_store_get(reading->app->store, id, &entry, error) || entry)
        return entry;

    g_autoptr(json_t) claims = json_pack("{s:s, s:s}", "id", id, "name", id);
    claims_offer(claims, "name", member_text(scorecard, "name"));
    claims_offer(claims, "category", member_text(scorecard, "category"));
    if (text_is_web_url(member_text(scorecard, "agent_url")))
        claims_offer(claims, "homepage", member_text(scorecard, "agent_url"));
    return import_add(reading->import, &(Draft){.claims = claims, .place = reading->path}, error);
}

static gboolean add_version(Reading *reading, Entry *entry, const json_t *scorecard, GError **error)
{
    App *app = reading->app;
    g_autofree char *text = json_write(scorecard, JSON_STYLE_CANONICAL);
    if (strlen(text) > MAX_SCORECARD_BYTES)
        return fail(error, ERROR_INPUT, "$: is larger than %d MB", MAX_SCORECARD_BYTES >> 20);

    gint64 next = 0;
    Digest digest;
    g_autoptr(json_t) versions = review_versions(app, entry, &next, error);
    if (!versions || !blob_put(app->store, text, strlen(text), &digest, error))
        return FALSE;
    if (review_item_with_digest(versions, digest.hex)) {
        reading->counts.unchanged++;
        return TRUE;
    }

    g_autoptr(json_t) body = review_row_body(scorecard, digest.hex, next, app_now(app));
    Row row = {ROW_CLAIM, TOPIC_REVIEW, app->operator_name, body};
    if (!import_append(reading->import, entry, &row, error))
        return FALSE;
    *(json_array_size(versions) == 0 ? &reading->counts.added : &reading->counts.updated) += 1;
    if (!text_equal(entry_review(entry)->sha256, digest.hex))
        app_notice(app, "%s: kept as version %" G_GINT64_FORMAT "; the current review is %s",
                   entry->id, next, entry_review(entry)->is_imported ? "newer" : "this registry's");
    if (member_get(member_get(scorecard, SCORECARD_IMPORT_MEMBER), "withheld"))
        app_notice(app, "%s: safety_probe is withheld, since its publisher has not settled it",
                   entry->id);
    return TRUE;
}

static gboolean take_scorecard(json_t *scorecard, gint64 line, gpointer data, GError **error)
{
    Reading *reading = data;
    if (scorecard_check(reading->schema, scorecard, error)) {
        scorecard_adopt(scorecard, reading->options->publisher, reading->options->base_url);
        g_autoptr(Entry) entry = entry_for(reading, scorecard, error);
        if (entry && add_version(reading, entry, scorecard, error))
            return TRUE;
    }
    if (line > 1)
        g_prefix_error(error, "the scorecard at line %" G_GINT64_FORMAT ": ", line);
    return FALSE;
}

static gint64 scorecards_read(const Reading *reading)
{
    return reading->counts.added + reading->counts.updated + reading->counts.unchanged;
}

static gboolean read_file(Reading *reading, const char *path, GError **error)
{
    static const char *const list_members[] = {"scorecards", NULL};
    g_autoptr(FILE) file = text_file_open_as(path, reading->app->encoding, error);
    if (!file)
        return FALSE;
    reading->path = path;
    if (json_stream_each(file, list_members, take_scorecard, reading, error))
        return TRUE;
    g_prefix_error(error, "%s: ", path);
    return FALSE;
}

static gboolean read_folder(Reading *reading, const char *path, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (!folder)
        return fail(error, ERROR_INPUT, "cannot read the folder %s", path);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        if (g_regex_match_simple("^[^.].*\\.(json|jsonl|ndjson)$", name,
                                 G_REGEX_CASELESS | G_REGEX_RAW, 0))
            g_ptr_array_add(files, g_build_filename(path, name, NULL));
    g_ptr_array_sort(files, text_compare_items);

    for (guint i = 0; i < files->len; i++) {
        if (!read_file(reading, files->pdata[i], error))
            return FALSE;
        app_progress(reading->app, "Importing scorecards", i + 1, files->len);
    }
    return TRUE;
}

gboolean reviews_import(App *app, const char *const *paths, const ReviewImportOptions *options,
                        ImportCounts *counts, GError **error)
{
    if (options->base_url && !text_is_web_url(options->base_url))
        return fail(error, ERROR_INPUT, "the base URL must start with http:// or https://");
    ImportOptions admission = {.dry_run = options->dry_run, .admitted = ADMITTED_BY_IMPORT};
    g_autoptr(Import) import = import_begin(app, &admission, error);
    if (!import)
        return FALSE;

    g_autoptr(json_t) schema = schema_load(SCORECARD_SCHEMA);
    Reading reading = {app, import, options, schema};
    for (; *paths; paths++) {
        gint64 before = scorecards_read(&reading);
        if (!(g_file_test(*paths, G_FILE_TEST_IS_DIR) ? read_folder : read_file)(&reading, *paths,
                                                                                 error))
            return FALSE;
        if (scorecards_read(&reading) == before)
            return fail(error, ERROR_INPUT, "%s holds no scorecard", *paths);
    }
    ImportCounts of_entries;
    *counts = reading.counts;
    return import_finish(import, &of_entries, error);
}
