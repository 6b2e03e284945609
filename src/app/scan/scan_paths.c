#include "app/scan/scan_paths.h"

#include "app/scan/opinion.h"
#include "base/processors.h"
#include "base/side_thread.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/quality.h"
#include "rules/skills/risk.h"

/* What the threads may hold between them; a larger skill is read alone. */
#define BYTES_IN_FLIGHT (24 * MEBIBYTE)
#define MAX_THREADS 16

typedef struct {
    const App *app;
    const Scanner *scanner;
    Requirements requirements;
    GPtrArray *searches; /* found and not yet scanned */
    GPtrArray *sources;  /* theirs, in order */
    ScannedSkill **results;
    Opinion *opinion; /* or NULL */

    GMutex lock; /* over what follows */
    GCond has_room;
    guint next;
    size_t bytes_in_flight;
} Batch;

static void scanned_skill_free(ScannedSkill *skill)
{
    g_free(skill->path);
    g_free(skill->name);
    g_free(skill->folder);
    g_free(skill->archive);
    skill_scan_free(skill->scan);
    g_free(skill);
}

void scan_report_free(ScanReport *report)
{
    g_ptr_array_unref(report->skills);
    g_ptr_array_unref(report->gaps);
    scanner_free(report->scanner);
    g_free(report);
}

/* From the skill's own files, with its description counting for one language. A registry adds what
 * it knows of the source and of translations. */
static int own_quality(const Skill *skill, const Requirements *requirements)
{
    QualityInput input = {
        .outline = skill->outline,
        .has_licence = skill->licence || skill_has_licence_file(skill),
        .has_author = skill->author != NULL,
        .languages_wanted = requirements->language_count,
        .languages_complete = skill->description != NULL,
    };
    return quality_score(&input);
}

static ScannedSkill *scan_source(const Batch *batch, const SkillSource *source)
{
    g_autoptr(Skill) skill = skill_read(source);
    SkillScan *scan = scanner_scan_skill(batch->scanner, skill);
    if (batch->opinion)
        opinion_on_skill(batch->opinion, batch->scanner, skill, scan);
    ScannedSkill *scanned = g_new(ScannedSkill, 1);
    *scanned = (ScannedSkill){
        .path = g_strdup(skill->path),
        .name = g_strdup(skill->name),
        .archive = g_strdup(source->archive),
        .digest = skill->digest,
        .quality = own_quality(skill, &batch->requirements),
        .risk_deduction = risk_deduction(scan->findings),
        .scan = scan,
    };
    if (!source->archive)
        scanned->folder =
            source->is_single_file ? g_path_get_dirname(skill->path) : g_strdup(skill->path);
    return scanned;
}

static size_t bytes_at(const Batch *batch, guint position)
{
    return ((const SkillSource *)batch->sources->pdata[position])->bytes;
}

/* Gives back the room of the last skill, and waits until there is room for the next. */
static gboolean take_turn(Batch *batch, size_t released, guint *position)
{
    g_mutex_lock(&batch->lock);
    batch->bytes_in_flight -= released;
    g_cond_broadcast(&batch->has_room);
    while (batch->next < batch->sources->len && batch->bytes_in_flight > 0 &&
           batch->bytes_in_flight + bytes_at(batch, batch->next) > BYTES_IN_FLIGHT)
        g_cond_wait(&batch->has_room, &batch->lock);
    gboolean has_work = batch->next < batch->sources->len;
    if (has_work) {
        *position = batch->next++;
        batch->bytes_in_flight += bytes_at(batch, *position);
    }
    g_mutex_unlock(&batch->lock);
    return has_work;
}

static void work_through(Batch *batch, const App *progress)
{
    guint position;
    for (size_t held = 0; take_turn(batch, held, &position); held = bytes_at(batch, position)) {
        if (progress)
            app_progress(progress, "Scanning", position, batch->sources->len);
        batch->results[position] = scan_source(batch, batch->sources->pdata[position]);
    }
}

static void *help(void *batch)
{
    work_through(batch, NULL);
    return NULL;
}

static void run_batch(Batch *batch, ScanReport *report)
{
    guint count = batch->sources->len, done = report->skills->len;
    if (count == 0)
        return;
    g_ptr_array_set_size(report->skills, (int)(done + count));
    batch->results = (ScannedSkill **)report->skills->pdata + done;
    batch->scanner = report->scanner;
    batch->next = 0;

    SideThread *helpers[MAX_THREADS];
    guint helper_count = MIN(MIN(processors_usable(), MAX_THREADS), count) - 1;
    for (guint i = 0; i < helper_count; i++)
        helpers[i] = side_thread_start(help, batch);
    work_through(batch, batch->app);
    for (guint i = 0; i < helper_count; i++)
        side_thread_join(helpers[i]);
    app_progress(batch->app, "Scanning", count, count);

    g_ptr_array_set_size(batch->sources, 0);
    g_ptr_array_set_size(batch->searches, 0);
}

typedef struct {
    const char *path;
    SkillSearch *search;
    GError *error;
} FirstSearch;

static void *search_first(void *data)
{
    FirstSearch *first = data;
    first->search = skill_search_own_path(first->path, &first->error);
    return NULL;
}

/* Reading the rules takes as long as walking a few hundred skills, so both happen at once. */
static SkillSearch *prepare(const App *app, const char *path, ScanReport *report, GError **error)
{
    FirstSearch first = {path};
    SideThread *helper = side_thread_start(search_first, &first);
    report->scanner = scanner_new(app->settings, app_now(app), error);
    if (helper)
        side_thread_join(helper);
    else
        search_first(&first);

    g_autoptr(SkillSearch) search = first.search;
    g_autoptr(GError) failure = first.error;
    if (!report->scanner)
        return NULL;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    return g_steal_pointer(&search);
}

static gboolean scan_each(Batch *batch, char **paths, ScanReport *report, GError **error)
{
    size_t unpacked = 0;
    for (char **path = paths; *path; path++) {
        SkillSearch *search = path == paths ? prepare(batch->app, *path, report, error)
                                            : skill_search_own_path(*path, error);
        if (!search)
            return FALSE;
        skill_search_set_encoding(search, batch->app->encoding);
        g_ptr_array_add(batch->searches, search);
        gaps_add_all(report->gaps, search->gaps);
        if (search->sources->len == 0 && search->gaps->len == 0)
            gaps_add(report->gaps, *path,
                     "no skill was found; a skill is a folder with a SKILL.md");
        for (guint i = 0; i < search->sources->len; i++) {
            SkillSource *source = search->sources->pdata[i];
            g_ptr_array_add(batch->sources, source);
            unpacked += source->archive ? source->bytes : 0;
        }
        if (unpacked > BYTES_IN_FLIGHT || !path[1]) {
            run_batch(batch, report);
            unpacked = 0;
        }
    }
    return TRUE;
}

ScanReport *scan_paths(const App *app, char **paths, GError **error)
{
    g_autoptr(Opinion) opinion = NULL;
    if (!opinion_open(app, &opinion, error))
        return NULL;
    g_autoptr(ScanReport) report = g_new0(ScanReport, 1);
    report->skills = g_ptr_array_new_with_free_func((GDestroyNotify)scanned_skill_free);
    report->gaps = gaps_new();

    g_autoptr(GPtrArray) searches =
        g_ptr_array_new_with_free_func((GDestroyNotify)skill_search_free);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    Batch batch = {app,      NULL,    requirements_from(app->settings),
                   searches, sources, .opinion = opinion};
    g_mutex_init(&batch.lock);
    g_cond_init(&batch.has_room);
    gboolean is_done = scan_each(&batch, paths, report, error);
    g_cond_clear(&batch.has_room);
    g_mutex_clear(&batch.lock);
    return is_done ? g_steal_pointer(&report) : NULL;
}

gboolean scan_report_is_complete(const ScanReport *report)
{
    for (guint i = 0; i < report->skills->len; i++)
        if (!skill_scan_is_complete(((const ScannedSkill *)report->skills->pdata[i])->scan))
            return FALSE;
    return report->gaps->len == 0;
}

gboolean scan_report_reaches(const ScanReport *report, Severity severity)
{
    for (guint i = 0; i < report->skills->len; i++)
        if (findings_reach(((const ScannedSkill *)report->skills->pdata[i])->scan->findings,
                           severity))
            return TRUE;
    return FALSE;
}

json_t *scanned_skill_json(const ScannedSkill *skill)
{
    json_t *object = json_pack("{so so ss si si}", "path", json_text(skill->path), "name",
                               json_text(skill->name), "digest", skill->digest.hex, "quality",
                               skill->quality, "risk_deduction", skill->risk_deduction);
    json_object_update_new(object, skill_scan_json(skill->scan));
    return object;
}
