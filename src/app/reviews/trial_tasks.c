#include "app/reviews/draft.h"
#include "app/reviews/evidence.h"
#include "app/reviews/redact.h"
#include "app/reviews/trials.h"
#include "base/resource.h"
#include "collect/reviews/task_run.h"
#include "formats/reviews/placeholders.h"
#include "formats/reviews/task_file.h"
#include "formats/text_file.h"
#include "rules/reviews/known_checks.h"
#include "store/reviews/review_store.h"

#include <string.h>

enum {
    RUN_WORD_LENGTH = 8
};

static json_t *read_tasks(const char *path, gboolean is_scripted, GError **error)
{
    g_autofree char *resource = g_strconcat("reviews/tasks/", path, ".json", NULL);
    const char *built_in =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? NULL : resource_get(resource, NULL);
    g_autofree char *text =
        built_in ? g_strdup(built_in) : text_file_read(path, MAX_TRIAL_FILE_BYTES, error);
    json_t *file = text ? task_file_parse(text, strlen(text), is_scripted, error) : NULL;
    if (text && !file)
        g_prefix_error(error, "%s: ", path);
    return file;
}

/* Fills the transcript's `server` and `tasks`, and gives the results. */
static json_t *run_all(App *app, const TaskTrial *trial, const json_t *file, json_t *transcript,
                       GError **error)
{
    /* With a new word in each run, what an earlier run left behind cannot pass a task. */
    g_autofree char *random = g_uuid_string_random();
    g_autoptr(json_t) values = json_pack("{s:s#}", "run", random, RUN_WORD_LENGTH);
    g_autoptr(json_t) tasks = placeholders_fill(member_get(file, "tasks"), values);
    g_auto(TaskRunner) runner = {trial->server, trial->model};
    g_autoptr(json_t) results = json_array();
    member_set(transcript, "tasks", json_array());

    for (size_t i = 0; i < json_array_size(tasks); i++) {
        json_t *task = json_array_get(tasks, i);
        g_autoptr(json_t) steps = json_array();
        json_t *result = task_run(&runner, task, steps, error);
        if (!result)
            return NULL;
        json_array_append_new(results, result);
        json_array_append_new(
            member_get(transcript, "tasks"),
            json_pack("{s:O, s:O, s:O}", "task", task, "steps", steps, "result", result));
        app_progress(app, "Running tasks", (gint64)i + 1, (gint64)json_array_size(tasks));
    }
    member_set(transcript, "server", json_or_null(runner.server));
    return g_steal_pointer(&results);
}

static gboolean save(App *app, const char *entry_id, json_t *metrics, const json_t *transcript,
                     GError **error)
{
    Digest digest;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = transaction ? draft_gathered(app, entry_id, error) : NULL;
    if (!gathered ||
        !evidence_add_transcript(app, gathered, "task-run.json", transcript, &digest, error))
        return FALSE;
    member_set_text(metrics, "transcript_sha256", digest.hex);
    member_set(gathered, "behavioral_metrics",
               member_get(metrics, "task_completion") ? json_incref(metrics) : NULL);
    member_set(
        gathered, "task_checks",
        checks_from_tasks(member_get(metrics, "results"), member_instant(metrics, "tested_at")));
    return draft_store_put(app->store, entry_id, gathered, error) &&
           transaction_commit(transaction, error);
}

json_t *trial_run_tasks(App *app, const char *entry_id, const TaskTrial *trial, GError **error)
{
    g_autoptr(json_t) draft = draft_gathered(app, entry_id, error);
    g_autoptr(json_t) file = draft ? read_tasks(trial->tasks_path, !trial->model, error) : NULL;
    if (!file)
        return NULL;
    g_autoptr(json_t) transcript =
        json_pack("{s:o, s:s, s:o, s:{s:O, s:O, s:s}}", "tested_at", json_instant(app_now(app)),
                  "driver", trial->model ? "model" : "script", "model",
                  json_text(trial->model ? trial->model->model : NULL), "task_file", "name",
                  member_get(file, "name"), "version", member_get(file, "version"), "sha256",
                  digest_json(file).hex);
    g_autoptr(json_t) results = run_all(app, trial, file, transcript, error);
    if (!results)
        return NULL;
    redact_secrets(transcript, trial->secrets);

    g_autoptr(json_t) metrics = behavioral_metrics_of(results, trial->prices);
    json_object_update_missing(metrics, transcript);
    return save(app, entry_id, metrics, transcript, error) ? g_steal_pointer(&metrics) : NULL;
}
