#include "app/skills/reading.h"

#include "app/import/changes.h"
#include "app/jobs/holder.h"
#include "app/skills/folders.h"
#include "app/skills/own_texts.h"
#include "base/text.h"
#include "formats/license_text.h"
#include "formats/zip_write.h"
#include "record/claims.h"
#include "rules/identity.h"
#include "rules/skills/package.h"
#include "rules/skills/skill_state.h"
#include "sandbox/parsers/skill.h"
#include "store/blob_store.h"
#include "store/entry_store.h"
#include "store/jobs/job_store.h"

#include <string.h>

#define SCANNER_ACTOR "scanner"

enum {
    MAX_NAME_CHARACTERS = 200,
    MAX_DESCRIPTION_CHARACTERS = 2000,
    MAX_REVISION_BYTES = 64,
};

static const SkillFile *license_file(const Skill *skill)
{
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        if (file->kind == CONTENT_TEXT && license_is_file_name(file->path))
            return file;
    }
    return NULL;
}

/* Where the field and the file disagree, a file that forbids copies wins. */
static char *own_license(const Skill *skill)
{
    const SkillFile *file = license_file(skill);
    const char *in_file =
        file ? license_from_text(g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes))
             : NULL;
    g_autofree char *in_field = skill->licence ? license_from_words(skill->licence) : NULL;
    return g_strdup(in_field && !text_equal(in_file, LICENSE_PROPRIETARY) ? in_field : in_file);
}

static gboolean pack_file(ZipWriter *zip, const char *path, GBytes *bytes, gboolean is_executable)
{
    return zip_writer_add(zip, path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                          is_executable, NULL);
}

/* NULL when a file's name is unsafe. Links are left out, since unpacking them is unsafe too. */
static GBytes *pack(const Skill *skill, const char *folder, GBytes *repo_license)
{
    g_autoptr(ZipWriter) zip = zip_writer_new();
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        g_autofree char *path = g_strconcat(folder, "/", file->path, NULL);
        if (file->kind != CONTENT_LINK && !pack_file(zip, path, file->bytes, file->is_executable))
            return NULL;
    }
    if (repo_license && !license_file(skill) && !pack_file(zip, "LICENSE", repo_license, FALSE))
        return NULL;
    return zip_writer_finish(zip, NULL);
}

static json_t *claims_of(const Skill *skill)
{
    json_t *claims = json_pack("{s:s}", "kind", KIND_SKILL);
    g_autofree char *name = text_shorten(skill->name, MAX_NAME_CHARACTERS);
    g_autofree char *description =
        text_shorten(skill->description ? skill->description : "", MAX_DESCRIPTION_CHARACTERS);
    if (!claims_offer(claims, "name", name))
        member_set_text(claims, "name", KIND_SKILL);
    claims_offer(claims, "description", description);
    return claims;
}

static json_t *scan_body(const Scanner *scanner, const Skill *skill, const SkillScan *scan,
                         const json_t *claims)
{
    g_autofree char *license = own_license(skill);
    g_autofree char *author = text_shorten(skill->author, MAX_NAME_CHARACTERS);
    g_autofree char *folder = skill_folder_name(member_text(claims, "name"));
    json_t *body = skill_scan_json(scan);
    member_set_text(body, "digest", skill->digest.hex);
    member_set_text(body, "rules", scanner_digest(scanner).hex);
    member_set_text(body, "name", member_text(claims, "name"));
    member_set_text(body, "folder", folder);
    member_set_text(body, "license", license);
    member_set_text(body, "author", author);
    member_set(body, "outline", skill_outline_json(&skill->outline));
    member_set(body, "files", skill_files_json(skill));
    member_set(body, "texts", skill_own_texts(skill));
    member_set_text(body, "basis", digest_json(claims).hex);
    return body;
}

static gboolean has_scan(const Entry *entry, const char *digest, const char *rules,
                         gboolean is_complete)
{
    const LatestScan *scan = skill_latest_scan(entry);
    return text_equal(scan->digest, digest) && text_equal(scan->rules, rules) &&
           scan->is_complete == is_complete && !skill_package_is_misnamed(scan);
}

/* Tells whether an entry's scan is still the one that a reading began from. */
static Digest scan_mark(const Entry *entry)
{
    return digest_json(skill_latest_scan(entry)->stored);
}

json_t *reading_new(const SkillTools *tools, const SkillSource *source, const Entry *known,
                    GBytes *repo_license, GError **error)
{
    const Scanner *scanner = tools->scanner;
    g_autoptr(Skill) skill = sandbox_read_skill(tools->sandbox, source, error);
    if (!skill)
        return NULL;
    json_t *claims = claims_of(skill);
    if (known && skill_manifest_is_unread(skill))
        member_set_text(claims, "name", entry_name(known));
    g_autoptr(json_t) reading =
        json_pack("{s:o, s:{s:n, s:n}}", "claims", claims, "source", "is_missing", "failure");
    member_set_text(reading, "follows", scan_mark(known).hex);
    /* A file that could not be read is not in the digest, so an equal digest is not enough. */
    if (skill->gaps->len == 0 &&
        has_scan(known, skill->digest.hex, scanner_digest(scanner).hex, TRUE))
        return g_steal_pointer(&reading);

    g_autoptr(SkillScan) result = sandbox_scan_skill(tools->sandbox, scanner, skill, error);
    if (!result)
        return NULL;
    json_t *scan = scan_body(scanner, skill, result, claims);
    member_set(reading, "scan", scan);
    g_autoptr(GBytes) zip = member_is_true(scan, "complete")
                                ? pack(skill, member_text(scan, "folder"), repo_license)
                                : NULL;
    if (zip) {
        g_autofree char *encoded =
            g_base64_encode(g_bytes_get_data(zip, NULL), g_bytes_get_size(zip));
        member_set(reading, "zip", json_string_nocheck(encoded));
    }
    return g_steal_pointer(&reading);
}

json_t *reading_of_missing(const Entry *known)
{
    return json_pack("{s:{s:b, s:n}, s:s}", "source", "is_missing", TRUE, "failure", "follows",
                     scan_mark(known).hex);
}

void reading_fail_job(Job *job, const GError *fault)
{
    if (fault->domain == SANDBOX_ERROR)
        job->result =
            json_pack("{s:{s:o}, s:s}", "source", "failure", skill_failure(fault->message),
                      "follows", scan_mark(job->entry).hex);
    job_fail(job, "%s", fault->message);
}

static gboolean record_claims(Import *import, Entry *entry, json_t *claims, GError **error)
{
    g_autoptr(json_t) changes = changed_claims(entry, claims);
    g_autoptr(json_t) body = json_pack("{s:O}", "fields", changes);
    Row row = {ROW_CLAIM, TOPIC_CLAIMS, import_options(import)->actor, body};
    return json_object_size(changes) == 0 || import_append(import, entry, &row, error);
}

static gboolean record_scan(Import *import, Entry *entry, const json_t *reading, GError **error)
{
    g_autoptr(json_t) body = json_copy(member_get(reading, "scan"));
    if (!body || has_scan(entry, member_text(body, "digest"), member_text(body, "rules"),
                          member_is_true(body, "complete")))
        return TRUE;
    if (member_text(reading, "zip")) {
        gsize length;
        g_autofree guchar *zip = g_base64_decode(member_text(reading, "zip"), &length);
        Digest digest;
        if (!blob_put(import_app(import)->store, zip, length, &digest, error))
            return FALSE;
        member_set_text(body, "package", digest.hex);
    }
    if (!member_is_true(body, "complete"))
        app_notice(import_app(import), "%s: its scan is incomplete, so it cannot be ranked: %s",
                   entry->id,
                   member_text(json_array_get(member_get(body, "incomplete"), 0), "reason"));
    Row row = {ROW_OBSERVATION, TOPIC_SKILL_SCAN, SCANNER_ACTOR, body};
    return import_append(import, entry, &row, error);
}

static gboolean source_says(const Entry *entry, const char *key, const json_t *value)
{
    const SkillOrigin *held = skill_origin(entry);
    if (!text_equal(key, "folder") || !value)
        return json_same(member_get(held->stored, text_equal(key, "folder") ? "folder_key" : key),
                         value);
    g_autofree char *identity = skill_identity_in_folder(json_string_value(value));
    return text_equal(held->folder_key, identity);
}

static gboolean record_source(Import *import, Entry *entry, json_t *source, GError **error)
{
    g_autoptr(json_t) changes = json_object();
    const char *key;
    json_t *value;
    json_object_foreach(source, key, value)
        if (!source_says(entry, key, member_get(source, key)))
            json_object_set(changes, key, value);
    gboolean was_seen = member_get(source, "origin") || member_get(source, "is_missing") ||
                        member_get(source, "failure");
    Row row = {was_seen ? ROW_OBSERVATION : ROW_CLAIM, TOPIC_SKILL_SOURCE,
               import_options(import)->actor, changes};
    return json_object_size(changes) == 0 || import_append(import, entry, &row, error);
}

/* A skill that is deleted from its repository leaves the public list until it comes back. A folder
 * that is missing may only be on another disk, so that hides nothing. */
static gboolean follow_deletion(Import *import, Entry *entry, GError **error)
{
    const SkillOrigin *source = skill_origin(entry);
    gboolean is_deleted = source->is_missing && text_equal(source->origin, ORIGIN_GITHUB);
    gboolean hidden_for_it = entry->hidden && text_equal(entry->hidden_via, "upstream");
    if (is_deleted ? entry->hidden : !hidden_for_it)
        return TRUE;
    g_autoptr(json_t) body =
        json_pack("{s:b, s:s, s:s}", "hidden", is_deleted, "via", "upstream", "reason",
                  is_deleted ? "It is gone from its repository" : "It is back at its source");
    Row row = {ROW_DECISION, TOPIC_HIDING, SCANNER_ACTOR, body};
    return import_append(import, entry, &row, error);
}

gboolean reading_record(Import *import, Entry *entry, const json_t *reading, GError **error)
{
    gboolean was_missing = skill_origin(entry)->is_missing;
    return record_claims(import, entry, member_get(reading, "claims"), error) &&
           record_scan(import, entry, reading, error) &&
           record_source(import, entry, member_get(reading, "source"), error) &&
           (was_missing == skill_origin(entry)->is_missing ||
            follow_deletion(import, entry, error));
}

gboolean reading_import(Import *import, const Entry *known, const json_t *reading,
                        const char *identity, const char *wished_id, GError **error)
{
    g_autoptr(json_t) claims = known ? json_object() : json_copy(member_get(reading, "claims"));
    member_set_text(claims, "id", known ? known->id : wished_id);
    if (!known)
        member_set_text(claims, "identity", identity);
    g_autoptr(Entry) entry = import_add(import, &(Draft){claims}, error);
    if (!entry || !reading_record(import, entry, reading, error))
        return FALSE;

    /* Another machine may have nothing, or something else, at that path. */
    const App *app = import_app(import);
    return !text_equal(member_text(member_get(reading, "source"), "origin"), ORIGIN_FOLDER) ||
           job_store_set_home(app->store, JOB_SKILL_FOLDERS, entry->id, machine_name(app), error);
}

gboolean readings_save(App *app, GPtrArray *jobs, GError **error)
{
    g_autoptr(Import) import = import_begin(app, &(ImportOptions){.actor = SCANNER_ACTOR}, error);
    for (guint i = 0; import && i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autoptr(Entry) entry = NULL;
        if (!entry_store_get(app->store, job->subject, &entry, error))
            return FALSE;
        /* An import that came while the job ran has seen newer content. */
        gboolean is_current =
            entry && text_equal(scan_mark(entry).hex, member_text(job->result, "follows"));
        if (is_current && !reading_record(import, entry, job->result, error))
            return FALSE;
    }
    ImportCounts counts;
    return import && import_finish(import, &counts, error);
}

GPtrArray *skills_with_identity(App *app, const char *identity, GError **error)
{
    g_autofree char *key = key_for_identity(identity);
    return entry_store_find(app->store, key, KIND_SKILL, error);
}

gboolean revision_check(const char *revision, GError **error)
{
    size_t length = strspn(revision, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-");
    return (g_ascii_isalnum(*revision) && length <= MAX_REVISION_BYTES && !revision[length]) ||
           fail(error, ERROR_INPUT, "'%.80s' is not a commit's hash or a tag", revision);
}
