#include "app/find.h"
#include "app/skills/enrich.h"
#include "app/skills/path_index.h"
#include "app/skills/reading.h"
#include "base/json_write.h"
#include "base/language.h"
#include "base/text.h"
#include "formats/license_text.h"
#include "formats/table_file.h"
#include "formats/text_file.h"
#include "formats/typed_date.h"
#include "record/claims.h"
#include "rules/skills/skill_state.h"

static const char *const columns[] = {
    "id",     "path",    "language",   "title",       "summary",  "category", "repo",
    "commit", "license", "changed_at", "source_path", "original", NULL};

static const ColumnAlias aliases[] = {
    {"skill", "path"},
    {"folder", "path"},
    {"skill_id", "id"},
    {"lang", "language"},
    {"locale", "language"},
    {"description", "summary"},
    {"repository", "repo"},
    {"source", "repo"},
    {"revision", "commit"},
    {"licence", "license"},
    {"commit_date", "changed_at"},
    {"upstream_path", "source_path"},
    {0},
};

static const char *const list_members[] = {"skills", "entries", "rows", NULL};

typedef struct {
    Import *import;
    PathIndex *paths; /* made when the first path is met */
    json_t *said;     /* by id: the values that earlier rows gave, by column or language */
    json_t *rejected;
} Enrichment;

/* JSON rows may hold numbers where a spreadsheet holds text. */
static json_t *cells_as_text(const TableRow *row, GError **error)
{
    g_autoptr(json_t) cells = json_object();
    const char *column;
    json_t *value;
    json_object_foreach(row->cells, column, value) {
        if (!json_is_string(value) && !json_is_number(value)) {
            g_set_error_literal(error, ASSAY_ERROR, ERROR_INPUT, "expected text");
            table_row_blame(row, column, error);
            return NULL;
        }
        g_autofree char *number =
            json_is_number(value) ? json_write(value, JSON_STYLE_COMPACT) : NULL;
        member_set_text(cells, column, number ? number : json_string_value(value));
    }
    return g_steal_pointer(&cells);
}

static Entry *find_skill(Enrichment *work, const TableRow *row, const char *repo, GError **error)
{
    App *app = import_app(work->import);
    const char *id = member_text(row->cells, "id");
    const char *path = member_text(row->cells, "path");
    if (!id && !path)
        return fail_null(error, ERROR_INPUT, "the row needs an id or a path");
    if (!id && !work->paths)
        work->paths = path_index_new(app, error);
    if (!id && work->paths)
        id = path_index_find(work->paths, path, repo, row->path, error);
    g_autoptr(Entry) entry = id ? find_entry(app, id, error) : NULL;
    if (entry && !entry_is_skill(entry))
        return fail_null(error, ERROR_INPUT, "'%s' is not a skill", entry->id);
    return g_steal_pointer(&entry);
}

static gboolean read_claims(const TableRow *row, json_t *claims, GError **error)
{
    static const char *const fields[] = {"repo", "category"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        const json_t *given = member_get(row->cells, fields[i]);
        json_t *value = given ? claim_normalise(claim_field_find(fields[i]), given, error) : NULL;
        if (given && !value)
            return table_row_blame(row, fields[i], error);
        if (value)
            member_set(claims, fields[i], value);
    }
    return TRUE;
}

static gboolean read_source(const TableRow *row, Instant now, json_t *source, GError **error)
{
    const char *commit = member_text(row->cells, "commit");
    if (commit && !revision_check(commit, error))
        return table_row_blame(row, "commit", error);
    if (commit)
        member_set_text(source, "commit", commit);

    const char *date = member_text(row->cells, "changed_at");
    Instant changed_at = INSTANT_UNKNOWN;
    if (date && (typed_date(date, ORDER_UNKNOWN, &changed_at) != READING_SURE ||
                 changed_at > now + DAY_SECONDS)) {
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT,
                    "'%.60s' is not a past date with one meaning; write it as 2026-05-03", date);
        return table_row_blame(row, "changed_at", error);
    }
    if (date)
        member_set(source, "changed_at", json_instant(changed_at));

    const char *words = member_text(row->cells, "license");
    g_autofree char *license = words ? license_from_words(words) : NULL;
    if (license)
        member_set_text(source, "license", license);

    const char *path = member_text(row->cells, "source_path");
    if (path) {
        g_autofree char *tidy = skill_path_tidy(path + (*path == '/'));
        member_set_text(source, "path", tidy);
        member_set(source, "is_path_assumed", NULL);
    }
    return TRUE;
}

/* What was read from a checkout of another repository than the stated one is not of this skill. */
static void disown_checkout(const Entry *entry, const char *stated_repo, json_t *source)
{
    static const char *const read_from_it[] = {"commit", "changed_at", "source_changed_at",
                                               "repo_license"};
    if (!member_get(source, "commit") && !member_get(source, "path") &&
        !member_get(source, "changed_at"))
        return;
    const SkillOrigin *held = skill_origin(entry);
    const char *remote = held->remote_key;
    gboolean is_foreign = remote && !held->is_stated && stated_repo &&
                          !text_equal(remote, skill_remote_key(stated_repo).hex);
    for (size_t i = 0; is_foreign && i < G_N_ELEMENTS(read_from_it); i++)
        if (!member_get(source, read_from_it[i]))
            member_set(source, read_from_it[i], NULL);
    member_set(source, "is_stated", json_true());
}

/* A skill has a row for each language, and those may disagree. The first to give a value wins, so
 * that the same table changes nothing the second time. */
static void drop_what_was_said(Enrichment *work, const TableRow *row, const char *id,
                               json_t *values)
{
    if (!member_get(work->said, id))
        member_set(work->said, id, json_object());
    json_t *said = member_get(work->said, id);
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(values, next, key, value) {
        const json_t *earlier = json_object_get(said, key);
        if (!earlier) {
            json_object_set(said, key, value);
            continue;
        }
        if (!json_same(earlier, value))
            app_notice(import_app(work->import),
                       "%s:%" G_GINT64_FORMAT
                       ": an earlier row gives '%s' another value for %s, which is kept",
                       row->path, row->line, id, key);
        json_object_del(values, key);
    }
}

/* Where the row names no language, or Chinese but not its script, the summary decides. */
static const char *language_of_row(const TableRow *row, GError **error)
{
    const char *written = member_text(row->cells, "language");
    const char *summary = member_text(row->cells, "summary");
    const char *tag = language_tag(written);
    if (written && !tag) {
        g_autofree char *known = language_tags_joined();
        return fail_null(error, ERROR_INPUT,
                         "'%.40s' is not a language that can be checked; use %s", written, known);
    }
    if (text_equal(tag, "zh"))
        return language_fits("zh-Hant", summary) ? "zh-Hant" : "zh-Hans";
    g_autoptr(json_t) fitting = tag ? NULL : languages_fitting(summary);
    tag = tag ? tag : language_tag(json_string_value(json_array_get(fitting, 0)));
    return tag ? tag : fail_null(error, ERROR_INPUT, "the row needs a language");
}

static gboolean take_text(Enrichment *work, const TableRow *row, Entry *entry, GError **error)
{
    const char *title = member_text(row->cells, "title");
    const char *summary = member_text(row->cells, "summary");
    if (!title && !summary)
        return TRUE;
    const char *language = language_of_row(row, error);
    if (!language)
        return table_row_blame(row, "language", error);

    /* Half a text may complete the other half, unless a model wrote that. */
    SkillText held = skill_text(entry, language);
    held = held.model ? (SkillText){0} : held;
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) body = enrich_text_body(language, title ? title : held.title,
                                              summary ? summary : held.summary, &fault);
    if (!body) {
        table_row_blame(row, NULL, &fault);
        json_array_append_new(work->rejected,
                              json_pack("{s:s, s:s, s:o}", "id", entry->id, "language", language,
                                        "reason", json_text(fault->message)));
        return TRUE;
    }

    g_autoptr(json_t) texts = json_pack("{s:O}", language, body);
    drop_what_was_said(work, row, entry->id, texts);
    if (json_object_size(texts) == 0 || (text_equal(held.title, member_text(body, "title")) &&
                                         text_equal(held.summary, member_text(body, "summary"))))
        return TRUE;
    Row text = {ROW_CLAIM, TOPIC_SKILL_TEXT, import_options(work->import)->actor, body};
    return import_append(work->import, entry, &text, error);
}

static gboolean take_row(const TableRow *given, gpointer data, GError **error)
{
    Enrichment *work = data;
    g_autoptr(json_t) cells = cells_as_text(given, error);
    TableRow row = *given;
    row.cells = cells;
    g_autoptr(json_t) reading = json_pack("{s:{}, s:{}}", "claims", "source");
    json_t *claims = member_get(reading, "claims"), *source = member_get(reading, "source");
    if (!cells || !read_claims(&row, claims, error) ||
        !read_source(&row, app_now(import_app(work->import)), source, error))
        return FALSE;

    g_autoptr(Entry) entry = find_skill(work, &row, member_text(claims, "repo"), error);
    if (!entry)
        return table_row_blame(&row, NULL, error);
    drop_what_was_said(work, &row, entry->id, claims);
    drop_what_was_said(work, &row, entry->id, source);
    disown_checkout(entry, member_text(claims, "repo"), source);
    return reading_record(work->import, entry, reading, error) &&
           take_text(work, &row, entry, error);
}

json_t *enrich_from_table(App *app, const char *path, gboolean dry_run, GError **error)
{
    g_autoptr(FILE) file = text_file_open_as(path, app->encoding, error);
    g_autoptr(Import) import =
        file ? import_begin(app, &(ImportOptions){.dry_run = dry_run}, error) : NULL;
    if (!import)
        return NULL;

    g_autoptr(json_t) said = json_object(), rejected = json_array(), unknown = json_object();
    Enrichment work = {import, NULL, said, rejected};
    gboolean is_read = table_file_each(file, path, &(TableShape){columns, aliases, list_members},
                                       take_row, &work, unknown, error);
    path_index_free(work.paths);
    ImportCounts counts;
    if (!is_read || !import_finish(import, &counts, error))
        return NULL;
    for (void *at = json_object_iter(unknown); at; at = json_object_iter_next(unknown, at))
        app_notice(app, "%s: the column '%s' is not one that enrich reads", path,
                   json_object_iter_key(at));
    return json_pack("{s:I, s:I, s:O}", "updated", (json_int_t)counts.updated, "unchanged",
                     (json_int_t)json_object_size(said) - counts.updated, "rejected", rejected);
}
