#include "app/guard/asking.h"

#include "app/company/remote.h"
#include "app/guard/answer.h"
#include "app/guard/memory.h"
#include "app/guard/spellings.h"
#include "base/text.h"

/* {TARGET: its sealed answer}, with the digest of the registry's address under "". */
static json_t *ask_remote(const App *app, const GuardQuestion *question, GError **error)
{
    g_autoptr(json_t) answers = json_pack("{s:s}", "", digest_text(question->registry).hex);
    g_autoptr(json_t) targets = spellings_targets(question->spellings);
    json_t *target;
    size_t i;
    json_array_foreach(targets, i, target) {
        const char *text = json_string_value(target);
        g_autoptr(GString) path = g_string_new("/v1/guard");
        url_add_parameter(path, "target", text);
        g_autoptr(json_t) sealed =
            remote_ask(app, &(RemoteQuestion){question->registry, path->str}, error);
        g_autoptr(json_t) answer =
            sealed ? guard_answer_open(sealed, question->pinned, text, error) : NULL;
        if (!answer)
            return NULL;
        json_object_set(answers, text, sealed);
    }
    return g_steal_pointer(&answers);
}

/* NULL unless there is a valid one for each target. */
static json_t *open_answers(const App *app, const GuardQuestion *question, const json_t *sealed)
{
    if (!text_equal(member_text(sealed, ""), digest_text(question->registry).hex))
        return NULL;
    g_autoptr(json_t) answers = json_array();
    g_autoptr(json_t) targets = spellings_targets(question->spellings);
    gboolean has_expired = FALSE, is_refused = FALSE;
    json_t *target;
    size_t i;
    json_array_foreach(targets, i, target) {
        const char *text = json_string_value(target);
        json_t *answer = guard_answer_open(member_get(sealed, text), question->pinned, text, NULL);
        if (!answer)
            return NULL;
        json_array_append_new(answers, answer);
        has_expired |= member_instant(answer, "expires_at") <= app_now(app);
    }
    g_autoptr(json_t) chosen = spellings_choose(question->spellings, answers);
    for (i = 0; i < json_array_size(chosen); i++)
        is_refused |= member_get(json_array_get(chosen, i), "refusal") != NULL;
    return is_refused || !has_expired ? g_steal_pointer(&chosen) : NULL;
}

static json_t *remote_answers(const App *app, const GuardQuestion *question, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) sealed = ask_remote(app, question, &cause);
    g_autoptr(GError) unkept = NULL;
    if (sealed && !guard_memory_write(app, question->id, MEMORY_ANSWER, sealed, &unkept))
        app_notice(app, "%s", unkept->message);
    /* A registry that refuses the token is not down. */
    if (!sealed && error_code(cause) != ERROR_UNAVAILABLE)
        return fail_null(error, error_code(cause), "%s", cause->message);
    if (!sealed && !guard_memory_read(app, question->id, MEMORY_ANSWER, &sealed, error))
        return NULL;
    json_t *answers = open_answers(app, question, sealed);
    if (answers && cause)
        app_notice(app, "%s; its last answer serves", cause->message);
    return answers ? answers
                   : fail_null(error, ERROR_UNAVAILABLE, "%s, and no answer of it is still valid",
                               cause ? cause->message
                                     : "this machine's clock is ahead of the registry's");
}

static json_t *local_answers(App *app, const GuardQuestion *question, GError **error)
{
    g_autoptr(json_t) answers = json_array();
    g_autoptr(GError) cause = NULL;
    if (!app_open_existing_store(app, &cause))
        return error_code(cause) == ERROR_NOT_FOUND
                   ? g_steal_pointer(&answers)
                   : fail_null(error, ERROR_UNAVAILABLE, "%s", cause->message);
    g_autoptr(json_t) targets = spellings_targets(question->spellings);
    for (size_t i = 0; answers && i < json_array_size(targets); i++) {
        const char *target = json_string_value(json_array_get(targets, i));
        if (json_array_append_new(answers, guard_answer(app, target, error)) != 0)
            g_clear_pointer(&answers, json_decref);
    }
    g_clear_pointer(&app->store, store_close);
    return answers ? spellings_choose(question->spellings, answers) : NULL;
}

/* A person may accept a list over their own project's lock, but not over the company's word. */
static Approval *remembered_approval(const App *app, const GuardQuestion *question,
                                     const json_t *answer, GError **error)
{
    g_autoptr(json_t) list = NULL;
    if (!guard_memory_prepare(app, error) ||
        !guard_memory_read(app, question->id, MEMORY_FIRST, &list, error))
        return NULL;
    Approval *approval = approval_new(APPROVED_BY_MEMORY, NULL, list);
    approval->declared = json_incref(member_get(answer, "declared"));
    approval->declared_by = APPROVED_BY_REGISTRY;
    if (!approval->declared && question->given && !member_is_true(list, "is_accepted")) {
        approval->declared = json_incref(question->given->declared);
        approval->declared_by = APPROVED_BY_LOCK;
    }
    return approval;
}

static Approval *first_approval(const App *app, const GuardQuestion *question, const json_t *answer,
                                GError **error)
{
    const Approval *given = question->given;
    g_autoptr(json_t) list = given && given->tools ? approval_list(given) : NULL;
    if (list)
        return approval_new(given->source, given->origin, list);
    if (member_get(answer, "list"))
        return approval_new(APPROVED_BY_REGISTRY,
                            question->registry ? question->registry : app->data_dir,
                            member_get(answer, "list"));
    return remembered_approval(app, question, answer, error);
}

Approval *guard_ask(App *app, const GuardQuestion *question, GError **error)
{
    g_autoptr(json_t) answers = question->registry ? remote_answers(app, question, error)
                                                   : local_answers(app, question, error);
    const json_t *own = json_array_get(answers, 0);
    Approval *approval = answers ? first_approval(app, question, own, error) : NULL;
    if (!approval)
        return NULL;
    approval->accepted = json_array();
    json_array_extend(approval->accepted, member_get(own, "accepted"));
    json_array_extend(approval->accepted, question->given ? question->given->accepted : NULL);
    json_t *answer;
    size_t i;
    json_array_foreach(answers, i, answer)
        if (!approval->refusal && member_get(answer, "refusal"))
            approval->refusal = g_strdup_printf("%s: %s", member_text(answer, "target"),
                                                member_text(answer, "refusal"));
    return approval;
}
