#include "formats/reviews/task_file.h"

#include "formats/reviews/schema_check.h"

static gboolean expects_something(const json_t *calls)
{
    for (size_t i = 0; i < json_array_size(calls); i++)
        if (member_get(json_array_get(calls, i), "expect"))
            return TRUE;
    return FALSE;
}

static gboolean check_task(const json_t *task, size_t index, gboolean is_scripted, GError **error)
{
    if (is_scripted && !member_get(task, "calls"))
        return fail(error, ERROR_INPUT, "$.tasks[%zu].calls: is missing, and no model was named",
                    index);
    if (!is_scripted && !member_get(task, "prompt"))
        return fail(error, ERROR_INPUT, "$.tasks[%zu].prompt: is missing, and a model needs it",
                    index);
    if (json_object_get(member_get(task, "answer"), "error"))
        return fail(error, ERROR_INPUT, "$.tasks[%zu].answer.error: belongs in a call's 'expect'",
                    index);
    return member_get(task, "answer") || expects_something(member_get(task, "verify")) ||
           (is_scripted && expects_something(member_get(task, "calls"))) ||
           fail(error, ERROR_INPUT,
                "$.tasks[%zu]: checks nothing; give it an 'answer', or a 'verify' call with an "
                "'expect'",
                index);
}

json_t *task_file_parse(const char *text, size_t length, gboolean is_scripted, GError **error)
{
    g_autoptr(json_t) file = schema_parse("schemas/review-tasks.json", text, length, error);
    const json_t *tasks = member_get(file, "tasks");
    if (!file || !schema_check_unique_ids(tasks, "$.tasks", error))
        return NULL;
    for (size_t i = 0; i < json_array_size(tasks); i++)
        if (!check_task(json_array_get(tasks, i), i, is_scripted, error))
            return NULL;
    return g_steal_pointer(&file);
}
