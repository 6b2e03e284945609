#include "app/skills/folders.h"

#include "app/importer.h"
#include "app/jobs/job_kind.h"
#include "app/skills/reading.h"
#include "base/file.h"
#include "base/text.h"

#include "formats/license_text.h"
#include "formats/skills/content.h"
#include "formats/skills/member.h"
#include "record/repo.h"
#include "rules/skills/skill_state.h"
#include "sandbox/parsers/archive.h"
#include "sandbox/parsers/checkout.h"
#include "store/record_store.h"

#include <stdlib.h>
#include <string.h>

#define MAX_LICENSE_BYTES (256 * 1024)

enum {
    FOLDERS_PER_BATCH = 25
};

gboolean skill_folder(App *app, const Entry *entry, char **folder, GError **error)
{
    *folder = NULL;
    g_autoptr(GPtrArray) rows =
        record_latest_rows(app->store, entry->id, TOPIC_SKILL_SOURCE, RECORD_END, G_MAXINT, error);
    for (guint i = 0; rows && i < rows->len && !*folder; i++)
        *folder = g_strdup(member_text(((const Row *)rows->pdata[i])->body, "folder"));
    return rows != NULL;
}

/* A link is not followed, since the text is passed on to whoever downloads the skill. */
static GBytes *license_of_checkout(const CheckoutFacts *checkout)
{
    static const char *const names[] = {"LICENSE", "LICENSE.md", "LICENSE.txt", "LICENCE",
                                        "COPYING"};
    for (size_t i = 0; checkout && i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(checkout->root, names[i], NULL);
        if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return file_read(path, MAX_LICENSE_BYTES, NULL);
    }
    return NULL;
}

/* A remote that is a path on this machine is no source that anyone else could check. */
static char *repo_of_checkout(const CheckoutFacts *checkout)
{
    const char *remote = checkout ? checkout->remote : NULL;
    return remote && strchr(remote, ':') && !g_str_has_prefix(remote, "file:")
               ? repo_parse(remote, NULL)
               : NULL;
}

static Digest remote_key(const CheckoutFacts *checkout)
{
    g_autofree char *repo = repo_of_checkout(checkout);
    return skill_remote_key(repo);
}

static gboolean has_same_remote(const Entry *entry, const CheckoutFacts *checkout)
{
    return text_equal(skill_origin(entry)->remote_key, remote_key(checkout).hex);
}

/* A skill may be committed in a repository that it did not come from. Once an operator has said
 * where it did, that checkout's revision, path and dates are not the skill's. */
static gboolean merely_holds(const CheckoutFacts *checkout, const Entry *known)
{
    if (!checkout || !known)
        return FALSE;
    const SkillOrigin *source = skill_origin(known);
    const char *repo = entry_claim(known, "repo"), *path = source->path;
    if (repo && text_equal(skill_remote_key(repo).hex, remote_key(checkout).hex))
        return FALSE;
    return source->is_stated ||
           (repo && path && !source->is_path_assumed && has_same_remote(known, checkout) &&
            !text_equal(path, checkout->path));
}

static json_t *read_folder(const SkillTools *tools, const SkillSource *found, const char *folder,
                           const CheckoutFacts *checkout, const Entry *known, GError **error)
{
    g_autoptr(GBytes) license = license_of_checkout(checkout);
    json_t *reading = reading_new(tools, found, known, license, error);
    if (!reading)
        return NULL;
    json_t *source = member_get(reading, "source");
    member_set_text(source, "origin", found->archive ? ORIGIN_ARCHIVE : ORIGIN_FOLDER);
    member_set_text(source, "folder", folder);
    if (!checkout)
        return reading;

    member_set_text(source, "remote_key", remote_key(checkout).hex);
    member_set_text(source, "path", checkout->path);
    member_set(source, "is_path_assumed", NULL);
    member_set(source, "source_changed_at", json_instant(checkout->head_at));
    if (checkout->commit)
        member_set_text(source, "commit", checkout->commit);
    if (checkout->changed_at != INSTANT_UNKNOWN)
        member_set(source, "changed_at", json_instant(checkout->changed_at));
    if (license)
        member_set_text(
            source, "repo_license",
            license_from_text(g_bytes_get_data(license, NULL), g_bytes_get_size(license)));
    return reading;
}

typedef struct {
    Import *import;
    SkillTools tools;
    CheckoutSandbox *checkouts;
    const char *top;  /* the absolute path that is being imported */
    const char *repo; /* from --repo, in its stored form */
} FolderImport;

/* By its place in its repository; else by its folder, unless that now holds another repository. */
static gboolean find_known(App *app, const char *folder, const CheckoutFacts *checkout,
                           const char *repo, const char *path, Entry **known, GError **error)
{
    g_autofree char *in_repo = repo ? skill_identity_in_repo(repo, path) : NULL;
    g_autofree char *in_folder = skill_identity_in_folder(folder);
    const char *const identities[] = {in_repo, in_folder};
    for (size_t i = repo ? 0 : 1; i < G_N_ELEMENTS(identities); i++) {
        g_autoptr(GPtrArray) found = skills_with_identity(app, identities[i], error);
        if (!found)
            return FALSE;
        for (guint place = found->len; place-- > 0;) {
            const char *its_repo = entry_claim(found->pdata[place], "repo");
            if (i == 0 || !repo || !its_repo || g_ascii_strcasecmp(repo, its_repo) == 0 ||
                (checkout && has_same_remote(found->pdata[place], checkout))) {
                *known = g_ptr_array_steal_index(found, place);
                return TRUE;
            }
        }
    }
    return TRUE;
}

static void apply_options(const FolderImport *work, json_t *source, const char *path,
                          const Entry *known)
{
    const ImportOptions *options = import_options(work->import);
    if (work->repo && !member_get(source, "path") && !skill_origin(known)->path) {
        member_set_text(source, "path", path);
        member_set(source, "is_path_assumed", json_true());
    }
    if (options->commit) {
        member_set_text(source, "commit", options->commit);
        member_set(source, "is_stated", json_true());
    }
    if (options->license) {
        g_autofree char *license = license_from_words(options->license);
        member_set_text(source, "repo_license", license);
    }
}

static gboolean import_one(const FolderImport *work, const SkillSource *found, GError **error)
{
    g_autofree char *folder = g_build_filename(work->top, found->relative_path, NULL);
    if (!g_utf8_validate(folder, -1, NULL))
        return fail(error, ERROR_INPUT, "%s: the path is not valid UTF-8; rename it", found->path);
    g_autoptr(CheckoutFacts) checkout = NULL;
    if (!found->archive && !sandbox_read_checkout(work->checkouts, folder, &checkout, error))
        return FALSE;
    g_autofree char *repo = work->repo ? g_strdup(work->repo) : repo_of_checkout(checkout);
    g_autofree char *below =
        *found->relative_path ? g_strdup(found->relative_path) : g_path_get_basename(folder);
    const char *path = checkout && repo ? checkout->path : below;

    g_autoptr(Entry) known = NULL;
    if (!find_known(import_app(work->import), folder, checkout, repo, path, &known, error))
        return FALSE;
    g_autoptr(json_t) reading = read_folder(
        &work->tools, found, folder, merely_holds(checkout, known) ? NULL : checkout, known, error);
    if (!reading)
        return FALSE;
    gboolean keeps_its_repo = !work->repo && known && has_same_remote(known, checkout);
    if (repo && !keeps_its_repo)
        member_set_text(member_get(reading, "claims"), "repo", repo);
    apply_options(work, member_get(reading, "source"), path, known);

    g_autofree char *identity =
        repo ? skill_identity_in_repo(repo, path) : skill_identity_in_folder(folder);
    g_autofree char *id = skill_wished_id(repo, path);
    return reading_import(work->import, known, reading, identity, id, error);
}

static gboolean is_manifest_path(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    return is_manifest_name(name);
}

static gboolean recognises(const ImportSource *source)
{
    return source->is_folder || is_manifest_path(source->path) ||
           content_has_archive_name(source->path);
}

static gboolean import_search(FolderImport *work, const char *path, GError **error)
{
    App *app = import_app(work->import);
    g_autoptr(SkillSearch) search = sandbox_search_path(work->tools.sandbox, work->top, error);
    if (!search)
        return FALSE;
    skill_search_set_encoding(search, app->encoding);
    for (guint i = 0; i < search->gaps->len; i++) {
        const Gap *gap = search->gaps->pdata[i];
        app_notice(app, "%s was not searched for skills: %s", gap->file, gap->reason);
    }
    if (search->sources->len == 0)
        return fail(error, ERROR_UNAVAILABLE,
                    "%s: no skill was found; a skill is a folder with a SKILL.md", path);
    for (guint i = 0; i < search->sources->len; i++) {
        if (!import_one(work, search->sources->pdata[i], error))
            return FALSE;
        app_progress(app, "Scanning skills", i + 1, search->sources->len);
    }
    return TRUE;
}

static gboolean import_folder(Import *import, const ImportSource *source, GError **error)
{
    const ImportOptions *options = import_options(import);
    g_autofree char *repo = options->repo ? repo_parse(options->repo, error) : NULL;
    if ((options->repo && !repo) || (options->commit && !revision_check(options->commit, error)))
        return FALSE;
    g_autofree char *given = !source->is_folder && is_manifest_path(source->path)
                                 ? g_path_get_dirname(source->path)
                                 : g_strdup(source->path);
    g_autofree char *top = realpath(given, NULL);
    if (!top)
        return fail(error, ERROR_INPUT, "cannot open %s", source->path);

    const App *app = import_app(import);
    g_autoptr(Scanner) scanner = scanner_new(app->settings, app_now(app), error);
    g_autoptr(Sandbox) sandbox = sandbox_new(app->settings);
    g_autoptr(CheckoutSandbox) checkouts = checkout_sandbox_new(app->settings, app->data_dir);
    return scanner &&
           import_search(&(FolderImport){import, {scanner, sandbox}, checkouts, top, repo},
                         source->path, error);
}

const Importer skill_importer = {"skills", recognises, import_folder};

static gboolean wants_rescan(const Entry *entry, const Settings *settings G_GNUC_UNUSED,
                             JobWish *wish G_GNUC_UNUSED)
{
    return text_equal(skill_origin(entry)->origin, ORIGIN_FOLDER) && skill_is_followed(entry);
}

static json_t *rescan(const SkillTools *tools, CheckoutSandbox *checkouts, const Entry *entry,
                      const char *folder, GError **error)
{
    g_autoptr(SkillSearch) search =
        folder ? sandbox_search_path(tools->sandbox, folder, NULL) : NULL;
    const SkillSource *found =
        search && search->sources->len > 0 ? search->sources->pdata[0] : NULL;
    if (!found || *found->relative_path)
        return reading_of_missing(entry);

    /* A folder that now holds a checkout of something else says nothing about this skill. */
    g_autoptr(CheckoutFacts) checkout = NULL;
    if (!sandbox_read_checkout(checkouts, folder, &checkout, error))
        return NULL;
    if (merely_holds(checkout, entry))
        g_clear_pointer(&checkout, checkout_facts_free);
    g_autofree char *repo = repo_of_checkout(checkout);
    const char *known_repo = entry_claim(entry, "repo");
    if (repo && known_repo && g_ascii_strcasecmp(repo, known_repo) != 0 &&
        !has_same_remote(entry, checkout))
        return reading_of_missing(entry);
    return read_folder(tools, found, folder, checkout, entry, error);
}

static gboolean run_rescans(JobBatch *batch, GError **error)
{
    g_autoptr(Scanner) scanner = scanner_new(batch->app->settings, app_now(batch->app), error);
    g_autoptr(CheckoutSandbox) checkouts =
        checkout_sandbox_new(batch->app->settings, batch->app->data_dir);
    for (guint i = 0; scanner && i < batch->jobs->len && !g_cancellable_is_cancelled(batch->stop);
         i++) {
        Job *job = batch->jobs->pdata[i];
        g_autofree char *folder = NULL;
        if (!skill_folder(batch->app, job->entry, &folder, error))
            return FALSE;
        g_autoptr(GError) fault = NULL;
        job->result =
            rescan(&(SkillTools){scanner, batch->sandbox}, checkouts, job->entry, folder, &fault);
        if (fault)
            reading_fail_job(job, fault);
        else
            job_done(job);
    }
    return scanner != NULL;
}

const JobKind skill_folders_job = {
    JOB_SKILL_FOLDERS,
    "Changes in skills' folders",
    .wants = wants_rescan,
    .period_setting = "ranking.rescan_hours",
    .run = run_rescans,
    .save = readings_save,
    .batch_size = FOLDERS_PER_BATCH,
    .is_local = TRUE,
};
