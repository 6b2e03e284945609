#include "app/gate/gate.h"

#include "app/gate/judge.h"
#include "app/gate/lock.h"
#include "app/gate/remote_tools.h"
#include "base/text.h"
#include "formats/policy/policy_file.h"

/* Sets `*path` to NULL when the project has no such file. */
static gboolean own_file(const Project *project, const char *name, char **path, GError **error)
{
    g_autofree char *place = g_build_filename(project->folder, name, NULL);
    if (!g_file_test(place, G_FILE_TEST_EXISTS) && !g_file_test(place, G_FILE_TEST_IS_SYMLINK))
        return TRUE;
    *path = project_file(project, name, error);
    if (!*path)
        g_prefix_error(error, "%s: ", place);
    return *path != NULL;
}

static Policy *read_policy(const GateRequest *request, const Project *project, GError **error)
{
    g_autofree char *path = g_strdup(request->policy_path);
    if (!path && !own_file(project, POLICY_FILE, &path, error))
        return NULL;
    return path ? policy_read(path, error) : policy_new();
}

static json_t *read_lock(const GateRequest *request, const Project *project, GError **error)
{
    g_autofree char *path = g_strdup(request->lock_path);
    if (!path && !own_file(project, LOCK_FILE, &path, error))
        return NULL;
    gboolean is_first = !path || (request->approves && !g_file_test(path, G_FILE_TEST_EXISTS));
    return is_first ? lock_new() : lock_read(path, error);
}

static gboolean check_only(const GateRequest *request, const Project *project, GError **error)
{
    for (size_t i = 0; i < json_array_size(request->only); i++) {
        const char *name = json_string_value(json_array_get(request->only, i));
        gboolean is_used = FALSE;
        for (guint j = 0; j < project->uses->len; j++) {
            const Use *use = project->uses->pdata[j];
            is_used |= text_equal(name, use->name) || text_equal(name, use->key);
        }
        if (!is_used)
            return fail(error, ERROR_NOT_FOUND, "the project uses nothing called '%s'", name);
    }
    return TRUE;
}

/* Moves each pin that is in use from `before` to `after`, as it is or as it is now approved. */
static json_t *judge_all(const Judge *judge, json_t *before, json_t *after)
{
    const GateRequest *request = judge->request;
    json_t *items = json_array();
    for (guint i = 0; i < judge->project->uses->len; i++) {
        Use *use = judge->project->uses->pdata[i];
        json_t *pinned = member_get(lock_section(before, use->kind), use->key);
        gboolean is_chosen = !request->only || json_list_has(request->only, use->name) ||
                             json_list_has(request->only, use->key);
        if (!is_chosen)
            continue;
        gboolean approves = request->approves;
        json_t *item = judge_use(judge, use, pinned, &approves);
        if (item && (approves || pinned))
            json_object_set(lock_section(after, use->kind), use->key, approves ? use->pin : pinned);
        if (item && request->approves)
            member_set(item, "approved", json_boolean(approves));
        json_array_append_new(items, item);
    }
    for (guint i = 0; i < judge->project->gaps->len; i++) {
        const Gap *gap = judge->project->gaps->pdata[i];
        json_array_append_new(items, unchecked_item("file", gap->file, "unreadable", gap->reason));
    }
    if (facts_failure(judge->facts))
        json_array_append_new(items,
                              unchecked_item("registry", facts_source(judge->facts),
                                             "registry_unavailable", facts_failure(judge->facts)));
    return items;
}

/* When the whole project was not looked at, a pin that was not met may still be in use. */
static json_t *unused_pins(const Judge *judge, const json_t *before, json_t *after)
{
    gboolean saw_all = !judge->request->only && judge->project->gaps->len == 0;
    json_t *removed = json_array(), *pin;
    for (int kind = 0; kind < USE_KIND_COUNT; kind++) {
        json_t *kept = lock_section(after, (UseKind)kind);
        const char *key;
        json_object_foreach(lock_section(before, (UseKind)kind), key, pin) {
            if (json_object_get(kept, key))
                continue;
            if (saw_all)
                json_array_append_new(removed, json_text(key));
            else
                json_object_set(kept, key, pin);
        }
    }
    return removed;
}

static json_t *judge_project(const Judge *judge, json_t *before, GError **error)
{
    const GateRequest *request = judge->request;
    g_autoptr(json_t) after = lock_new();
    g_autoptr(json_t) items = judge_all(judge, before, after);
    g_autoptr(json_t) removed = unused_pins(judge, before, after);
    g_autofree char *own_path = g_build_filename(request->folder, LOCK_FILE, NULL);
    if (request->approves &&
        !lock_write(after, request->lock_path ? request->lock_path : own_path, error))
        return NULL;
    return json_pack("{ss ss sO sO}", "verdict", gravest_verdict(items), "facts",
                     facts_source(judge->facts), "items", items, "removed", removed);
}

json_t *gate_run(App *app, const GateRequest *request, GError **error)
{
    g_autoptr(json_t) grants = grants_parse(request->sent, error);
    g_autoptr(Scanner) scanner = grants ? scanner_new(app->settings, app_now(app), error) : NULL;
    g_autoptr(Project) project =
        scanner ? project_read(request->folder, request->excluded, scanner, error) : NULL;
    if (!project || !check_only(request, project, error))
        return NULL;
    g_autoptr(Policy) policy = read_policy(request, project, error);
    g_autoptr(json_t) lock = policy ? read_lock(request, project, error) : NULL;
    g_autoptr(Facts) facts = lock ? facts_open(app, &request->facts, policy, error) : NULL;
    if (!facts)
        return NULL;
    return judge_project(&(Judge){app, request, policy, scanner, grants, facts, project}, lock,
                         error);
}
