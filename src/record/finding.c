#include "record/finding.h"

#include "base/text.h"

static const char *const severity_names[SEVERITY_COUNT] = {"low", "medium", "high", "critical"};

const char *severity_name(Severity severity)
{
    return severity_names[severity];
}

gboolean severity_parse(const char *name, Severity *severity)
{
    int position = text_position(name, severity_names, SEVERITY_COUNT);
    if (position >= 0)
        *severity = (Severity)position;
    return position >= 0;
}

static void path_step_free(PathStep *step)
{
    g_free(step->file);
    g_free(step->action);
    g_free(step->subject);
    g_free(step);
}

GPtrArray *path_steps_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)path_step_free);
}

PathStep *path_step_new(const char *file, guint line, const char *action, const char *subject)
{
    PathStep *step = g_new(PathStep, 1);
    *step = (PathStep){g_strdup(file), line, g_strdup(action), g_strdup(subject)};
    return step;
}

void finding_free(Finding *finding)
{
    if (!finding)
        return;
    g_free(finding->rule);
    g_free(finding->category);
    g_free(finding->file);
    g_free(finding->excerpt);
    g_free(finding->message);
    g_free(finding->advice);
    g_free(finding->context);
    g_free(finding->waiver);
    g_clear_pointer(&finding->path, g_ptr_array_unref);
    g_free(finding);
}

Finding *finding_copy(const Finding *finding)
{
    Finding *copy = g_memdup2(finding, sizeof *finding);
    char **const texts[] = {&copy->rule,    &copy->category, &copy->file,    &copy->excerpt,
                            &copy->message, &copy->advice,   &copy->context, &copy->waiver};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = g_strdup(*texts[i]);
    /* A path is never changed once its scan is over. */
    copy->path = copy->path ? g_ptr_array_ref(copy->path) : NULL;
    return copy;
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = *(const Finding *const *)left;
    const Finding *b = *(const Finding *const *)right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    int by_file = g_strcmp0(a->file, b->file);
    if (by_file)
        return by_file;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return g_strcmp0(a->rule, b->rule);
}

void findings_sort(GPtrArray *findings)
{
    g_ptr_array_sort(findings, compare_findings);
}

gboolean findings_reach(const GPtrArray *findings, Severity severity)
{
    for (guint i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->severity >= severity)
            return TRUE;
    return FALSE;
}

static json_t *path_json(const GPtrArray *path)
{
    json_t *list = json_array();
    for (guint i = 0; i < path->len; i++) {
        const PathStep *step = path->pdata[i];
        json_array_append_new(list,
                              json_pack("{so sI so so}", "file", json_text(step->file), "line",
                                        (json_int_t)step->line, "action", json_text(step->action),
                                        "subject", json_text(step->subject)));
    }
    return list;
}

static GPtrArray *path_from_json(const json_t *list)
{
    GPtrArray *path = json_array_size(list) ? path_steps_new() : NULL;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *step = json_array_get(list, i);
        if (member_text(step, "file") && member_text(step, "action") &&
            member_text(step, "subject"))
            g_ptr_array_add(path, path_step_new(member_text(step, "file"),
                                                (guint)member_integer(step, "line", 1),
                                                member_text(step, "action"),
                                                member_text(step, "subject")));
    }
    return path;
}

json_t *finding_json(const Finding *finding)
{
    json_t *object = json_object();
    member_set_text(object, "rule", finding->rule);
    member_set_text(object, "severity", severity_name(finding->severity));
    member_set_text(object, "category", finding->category);
    member_set_text(object, "nature", finding->is_capability ? "capability" : "suspicious");
    member_set_text(object, "file", finding->file);
    member_set(object, "line", json_integer(finding->line));
    member_set_text(object, "excerpt", finding->excerpt);
    member_set_text(object, "message", finding->message);
    member_set_text(object, "advice", finding->advice);
    member_set_text(object, "context", finding->context);
    if (finding->waiver)
        member_set_text(object, "waiver", finding->waiver);
    if (finding->path)
        member_set(object, "path", path_json(finding->path));
    return object;
}

json_t *findings_json(const GPtrArray *findings)
{
    json_t *list = json_array();
    for (guint i = 0; i < findings->len; i++)
        json_array_append_new(list, finding_json(findings->pdata[i]));
    return list;
}

static Finding *finding_from_json(const json_t *object)
{
    Finding *finding = g_new0(Finding, 1);
    /* A severity that this version does not know must not pass for a harmless one. */
    if (!severity_parse(member_text(object, "severity"), &finding->severity))
        finding->severity = SEVERITY_HIGH;
    finding->rule = g_strdup(member_text(object, "rule"));
    finding->category = g_strdup(member_text(object, "category"));
    finding->is_capability = text_equal(member_text(object, "nature"), "capability");
    finding->file = g_strdup(member_text(object, "file"));
    finding->line = (guint)member_integer(object, "line", 1);
    finding->excerpt = g_strdup(member_text(object, "excerpt"));
    finding->message = g_strdup(member_text(object, "message"));
    finding->advice = g_strdup(member_text(object, "advice"));
    finding->context = g_strdup(member_text(object, "context"));
    finding->waiver = g_strdup(member_text(object, "waiver"));
    finding->path = path_from_json(member_get(object, "path"));
    return finding;
}

GPtrArray *findings_from_json(const json_t *list)
{
    GPtrArray *findings = findings_new();
    for (size_t i = 0; i < json_array_size(list); i++)
        g_ptr_array_add(findings, finding_from_json(json_array_get(list, i)));
    return findings;
}
