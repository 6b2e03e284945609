#include "app/skills/repos.h"

#include "app/discover/discoverer.h"
#include "app/find.h"
#include "app/jobs/job_kind.h"
#include "app/skills/reading.h"
#include "base/text.h"
#include "collect/sources/skill_repo.h"
#include "record/claims.h"
#include "record/repo.h"
#include "rules/skills/skill_state.h"
#include "sandbox/parsers/skill.h"

/* Where a discovered skill lies in its repository, until its content has been read. */
#define CLAIM_SKILL_PATH "repo_folder"

#define VIA_COLLECTION "collection"

/* Each look for a skill that is not there costs a download. */
#define ABSENT_RETRY_SECONDS (3 * DAY_SECONDS)

enum {
    SKILLS_PER_BATCH = 200 /* those of one repository share a download */
};

static SkillRepo *download(Survey *survey, const char *reference, GError **error)
{
    g_autofree char *repo = repo_parse(reference, error);
    if (!repo)
        return NULL;
    if (!repo_is_on_github(repo))
        return fail_null(error, ERROR_INPUT, "%s is not on GitHub; clone it and import the folder",
                         repo);

    g_autoptr(GError) fault = NULL;
    g_autoptr(SkillRepo) repository = skill_repo_open(survey, repo, &fault);
    if (survey_error_is(fault, SURVEY_NOT_FOUND))
        return fail_null(error, ERROR_NOT_FOUND, "%s is missing, private or empty", repo);
    if (!repository || !skill_repo_download(survey, repository, &fault))
        return fail_null(error, ERROR_UNAVAILABLE, "%s: %s", repo, fault->message);
    if (repository->search->sources->len == 0)
        return fail_null(error, ERROR_UNAVAILABLE,
                         "%s: no skill was found; a skill is a folder with a SKILL.md", repo);
    return g_steal_pointer(&repository);
}

static json_t *read_skill(Survey *survey, const Scanner *scanner, const SkillRepo *repository,
                          const SkillSource *found, const Entry *known, GError **error)
{
    json_t *reading = reading_new(&(SkillTools){scanner, repository->sandbox}, found, known,
                                  repository->license_text, error);
    if (!reading)
        return NULL;
    json_t *source = member_get(reading, "source");
    member_set_text(member_get(reading, "claims"), "repo", repository->repo);
    member_set_text(source, "origin", ORIGIN_GITHUB);
    member_set_text(source, "path", found->relative_path);
    member_set(source, "is_path_assumed", NULL);
    member_set_text(source, "commit", repository->commit);
    member_set(source, "source_changed_at", json_instant(repository->head_at));
    member_set_text(source, "repo_license", repository->license);
    Instant changed_at = member_get(reading, "scan")
                             ? skill_repo_last_change(survey, repository, found->relative_path)
                             : INSTANT_UNKNOWN;
    if (changed_at != INSTANT_UNKNOWN)
        member_set(source, "changed_at", json_instant(changed_at));
    return reading;
}

static gboolean find_known(App *app, const char *identity, Entry **known, GError **error)
{
    g_autoptr(GPtrArray) found = skills_with_identity(app, identity, error);
    *known = found && found->len > 0 ? g_ptr_array_steal_index(found, 0) : NULL;
    return found != NULL;
}

/* Appends readings, each with its `identity` and `id`. */
static gboolean read_every_skill(App *app, Survey *survey, const Scanner *scanner,
                                 const SkillRepo *repository, json_t *readings, GError **error)
{
    if (repository->search->gaps->len > 0)
        app_notice(app, "%s was not searched in full: %s", repository->repo,
                   ((const Gap *)repository->search->gaps->pdata[0])->reason);
    const GPtrArray *sources = repository->search->sources;
    for (guint i = 0; i < sources->len; i++) {
        const SkillSource *found = sources->pdata[i];
        g_autofree char *identity = skill_identity_in_repo(repository->repo, found->relative_path);
        g_autofree char *id = skill_wished_id(repository->repo, found->relative_path);
        g_autoptr(Entry) known = NULL;
        if (!find_known(app, identity, &known, error))
            return FALSE;
        json_t *reading = read_skill(survey, scanner, repository, found, known, error);
        if (!reading)
            return FALSE;
        member_set_text(reading, "identity", identity);
        member_set_text(reading, "id", id);
        json_array_append_new(readings, reading);
        app_progress(app, "Scanning skills", i + 1, sources->len);
    }
    return TRUE;
}

static gboolean import_readings(Import *import, const json_t *readings, GError **error)
{
    for (size_t i = 0; i < json_array_size(readings); i++) {
        const json_t *reading = json_array_get(readings, i);
        const char *identity = member_text(reading, "identity");
        g_autoptr(Entry) known = NULL;
        if (!find_known(import_app(import), identity, &known, error) ||
            !reading_import(import, known, reading, identity, member_text(reading, "id"), error))
            return FALSE;
    }
    return TRUE;
}

gboolean skill_repos_import(App *app, char **references, gboolean dry_run, ImportCounts *counts,
                            GError **error)
{
    g_autoptr(Scanner) scanner = scanner_new(app->settings, app_now(app), error);
    if (!scanner)
        return FALSE;
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    Survey survey = {&(QuotaFetcher){app->store, net, app->settings}, app_now(app)};
    g_autoptr(json_t) readings = json_array();
    for (char **reference = references; *reference; reference++) {
        g_autoptr(SkillRepo) repository = download(&survey, *reference, error);
        if (!repository || !read_every_skill(app, &survey, scanner, repository, readings, error))
            return FALSE;
    }
    g_autoptr(Import) import =
        import_begin(app, &(ImportOptions){dry_run, ADMITTED_BY_IMPORT}, error);
    return import && import_readings(import, readings, error) &&
           import_finish(import, counts, error);
}

static gboolean discover(Discovery *discovery, const char *argument, GError **error)
{
    if (text_is_empty(argument))
        return fail(error, ERROR_INPUT, "name a repository, as in skills:OWNER/REPO");
    Survey survey = {&discovery->fetcher, app_now(discovery->app)};
    g_autoptr(SkillRepo) repository = download(&survey, argument, error);
    for (guint i = 0;
         repository && i < repository->search->sources->len && !discovery_is_full(discovery); i++) {
        const SkillSource *found = repository->search->sources->pdata[i];
        g_autoptr(Skill) skill = sandbox_read_skill(repository->sandbox, found, error);
        if (!skill)
            return FALSE;
        g_autofree char *identity = skill_identity_in_repo(repository->repo, found->relative_path);
        g_autofree char *id = skill_wished_id(repository->repo, found->relative_path);
        g_autoptr(json_t) claims =
            json_pack("{s:s, s:s, s:o, s:s, s:o}", "kind", KIND_SKILL, "id", id, "identity",
                      json_text(identity), "repo", repository->repo, CLAIM_SKILL_PATH,
                      json_text(found->relative_path));
        claims_offer(claims, "name", skill->name);
        claims_offer(claims, "description", skill->description);
        discovery_add(discovery, claims, repository->repo);
    }
    return repository != NULL;
}

const Discoverer skill_discoverer = {"skills", "skills:OWNER/REPO",
                                     "The skills in a GitHub repository", discover};

/* Skills that a roster or discovery named have no origin until their content is fetched. */
static gboolean wants_fetch(const Entry *entry, const Settings *settings G_GNUC_UNUSED,
                            JobWish *wish)
{
    const char *origin = skill_origin(entry)->origin;
    const char *repo = entry_own_repo(entry);
    if (!skill_is_followed(entry) || !repo || !repo_is_on_github(repo) ||
        (origin && !text_equal(origin, ORIGIN_GITHUB)))
        return FALSE;
    wish->input = g_ascii_strdown(repo, -1);
    return TRUE;
}

/* Without a known path: the only skill there, or the only one in a folder of the entry's name. */
static const SkillSource *source_of(const SkillRepo *repository, const Entry *entry)
{
    const char *path = skill_origin(entry)->path;
    path = path ? path : entry_claim(entry, CLAIM_SKILL_PATH);
    g_autofree char *name = text_slug(entry_name(entry));
    const GPtrArray *sources = repository->search->sources;
    const SkillSource *match = NULL;
    guint matches = 0;
    for (guint i = 0; i < sources->len; i++) {
        const SkillSource *each = sources->pdata[i];
        g_autofree char *folder = g_path_get_basename(each->relative_path);
        if (path ? text_equal(each->relative_path, path)
                 : sources->len == 1 || text_equal(folder, name)) {
            match = each;
            matches++;
        }
    }
    return matches == 1 ? match : NULL;
}

/* A roster's row that is named as its repository stands for all the skills there. */
static gboolean is_collection(const Entry *entry)
{
    return entry->admitted == ADMITTED_BY_IMPORT && !entry_claim(entry, "identity") &&
           !skill_latest_scan(entry)->stored &&
           text_equal(entry_name(entry), entry_claim(entry, "repo")) &&
           (!entry->hidden || text_equal(entry->hidden_via, VIA_COLLECTION));
}

/* An incomplete scan is tried again, since a time limit or a crash may not recur. */
static gboolean is_up_to_date(const Entry *entry, const SkillRepo *repository,
                              const Scanner *scanner)
{
    if (!text_equal(skill_origin(entry)->commit, repository->commit))
        return FALSE;
    return is_collection(entry) ||
           (text_equal(skill_latest_scan(entry)->rules, scanner_digest(scanner).hex) &&
            skill_latest_scan(entry)->is_complete && !skill_origin(entry)->is_missing &&
            !skill_origin(entry)->has_failed);
}

static void settle_failure(Job *job, const Survey *survey, const GError *fault)
{
    if (survey_error_is(fault, SURVEY_NOT_FOUND))
        job_done(job); /* the repository's own job reports that it is gone */
    else if (survey_error_is(fault, SURVEY_POSTPONED))
        job_postpone(job, survey->closed_until, fault->message);
    else if (survey_error_is(fault, SURVEY_OFFLINE))
        job_skip(job);
    else if (!survey_error_is(fault, SURVEY_STOPPED))
        reading_fail_job(job, fault);
}

static void rescan(Job *job, Survey *survey, const Scanner *scanner, const SkillRepo *repository)
{
    const SkillSource *found = source_of(repository, job->entry);
    if (!found && repository->search->gaps->len > 0) {
        job_fail(job, "the repository's archive could not be searched in full");
        return;
    }
    g_autoptr(GError) fault = NULL;
    if (found)
        job->result = read_skill(survey, scanner, repository, found, job->entry, &fault);
    else if (skill_latest_scan(job->entry)->stored)
        job->result = reading_of_missing(job->entry);
    if (fault)
        reading_fail_job(job, fault);
    else
        job_done(job);
    if (!found)
        job->next = survey->now + ABSENT_RETRY_SECONDS;
}

static void open_collection(App *app, Job *job, Survey *survey, const Scanner *scanner,
                            const SkillRepo *repository)
{
    g_autoptr(json_t) readings = json_array();
    g_autoptr(GError) fault = NULL;
    if (!read_every_skill(app, survey, scanner, repository, readings, &fault)) {
        job_fail(job, "%s", fault->message);
        return;
    }
    job->result =
        json_pack("{s:O, s:{s:s}}", "skills", readings, "source", "commit", repository->commit);
    job_done(job);
}

/* Does the job at `first`, and every later one of the same repository. */
static void fetch_for(const JobBatch *batch, guint first, Survey *survey, const Scanner *scanner)
{
    const char *repo = entry_claim(((const Job *)batch->jobs->pdata[first])->entry, "repo");
    g_autoptr(GError) fault = NULL;
    g_autoptr(SkillRepo) repository = skill_repo_open(survey, repo, &fault);
    for (guint i = first; i < batch->jobs->len; i++) {
        Job *job = batch->jobs->pdata[i];
        if (g_ascii_strcasecmp(entry_claim(job->entry, "repo"), repo) != 0)
            continue;
        if (repository && is_up_to_date(job->entry, repository, scanner))
            job_done(job);
        else if (fault || !skill_repo_download(survey, repository, &fault))
            settle_failure(job, survey, fault);
        else if (is_collection(job->entry))
            open_collection(batch->app, job, survey, scanner, repository);
        else
            rescan(job, survey, scanner, repository);
    }
}

static gboolean run_fetches(JobBatch *batch, GError **error)
{
    g_autoptr(Scanner) scanner = scanner_new(batch->app->settings, app_now(batch->app), error);
    Survey survey = {batch->fetcher, app_now(batch->app)};
    for (guint i = 0; scanner && i < batch->jobs->len && !g_cancellable_is_cancelled(batch->stop);
         i++)
        if (((const Job *)batch->jobs->pdata[i])->outcome == JOB_UNFINISHED)
            fetch_for(batch, i, &survey, scanner);
    return scanner != NULL;
}

/* Its skills take its place in public. It stays, hidden, so that later ones are added too. */
static gboolean save_collection(App *app, const Job *job, GError **error)
{
    const json_t *skills = member_get(job->result, "skills");
    g_autoptr(Import) import =
        import_begin(app, &(ImportOptions){.admitted = ADMITTED_BY_IMPORT}, error);
    g_autoptr(Entry) entry = import ? find_entry(app, job->subject, error) : NULL;
    if (!entry || !import_readings(import, skills, error) ||
        !reading_record(import, entry, job->result, error))
        return FALSE;
    g_autoptr(json_t) body = json_pack("{s:b, s:s, s:s}", "hidden", TRUE, "via", VIA_COLLECTION,
                                       "reason", "Its skills are listed one by one");
    Row row = {ROW_OBSERVATION, TOPIC_HIDING, import_options(import)->actor, body};
    ImportCounts counts;
    return (entry->hidden || json_array_size(skills) == 0 ||
            import_append(import, entry, &row, error)) &&
           import_finish(import, &counts, error);
}

static gboolean save_fetches(App *app, GPtrArray *jobs, GError **error)
{
    g_autoptr(GPtrArray) of_one_skill = g_ptr_array_new();
    for (guint i = 0; i < jobs->len; i++) {
        Job *job = jobs->pdata[i];
        if (!member_get(job->result, "skills"))
            g_ptr_array_add(of_one_skill, job);
        else if (!save_collection(app, job, error))
            return FALSE;
    }
    return readings_save(app, of_one_skill, error);
}

const JobKind skill_repos_job = {
    JOB_SKILL_REPOS,
    "Changes in skills' repositories",
    .wants = wants_fetch,
    .period_setting = "ranking.rescan_hours",
    .run = run_fetches,
    .save = save_fetches,
    .batch_size = SKILLS_PER_BATCH,
};
