#include "app/admin/action.h"

#include "app/registry_key.h"
#include "base/text.h"
#include "base/translatable.h"

#define RESENDING_SECONDS MINUTE_SECONDS

static const Action *const groups[] = {entry_actions,   queue_actions,   policy_actions,
                                       signing_actions, company_actions, NULL};

const Action *action_find(const char *name, GError **error)
{
    for (const Action *const *group = groups; *group; group++)
        for (const Action *action = *group; action->name; action++)
            if (text_equal(action->name, name))
                return action;
    return fail_null(error, ERROR_NOT_FOUND,
                     "there is no such action; /v1/admin/actions lists them");
}

json_t *actions_describe(void)
{
    json_t *list = json_array();
    for (const Action *const *group = groups; *group; group++)
        for (const Action *action = *group; action->name; action++)
            json_array_append_new(list, json_pack("{s:s, s:s, s:o}", "name", action->name,
                                                  "summary", action->summary, "fields",
                                                  fields_describe(action->fields)));
    return list;
}

gboolean action_check_unchanged(const char *seen, const char *present, GError **error)
{
    return !seen || text_equal(seen, present) ||
           fail(error, ERROR_CONFLICT, N_("it has changed since you read it; look at it again"));
}

static Digest form_digest(const Action *action, const json_t *input)
{
    g_autoptr(json_t) form = json_pack("[s, O]", action->name, input);
    return digest_json(form);
}

gboolean action_was_just_done(App *app, const Actor *actor, const Action *action,
                              const json_t *given, gint64 *log_number)
{
    g_autoptr(json_t) input = fields_read(action->fields, given, NULL);
    *log_number = 0;
    return input &&
           log_store_find_form(app->store, actor->token, form_digest(action, input).hex,
                               app_now(app) - RESENDING_SECONDS, log_number, NULL) &&
           *log_number > 0;
}

static char *detail_of(const Field *fields, const json_t *input)
{
    g_autoptr(json_t) parts = json_array();
    for (const Field *field = fields; field->name; field++) {
        const json_t *value = member_get(input, field->name);
        if (!value || field->is_unlogged)
            continue;
        g_autofree char *text = field_value_text(value);
        json_array_append_new(parts, field->type == FIELD_TEXT
                                         ? json_text(text)
                                         : json_sprintf("%s %s", field->name, text));
    }
    return json_array_size(parts) > 0 ? json_list_join(parts, "; ") : NULL;
}

/* The target or entry that the result names, else the first field, else the result's number; or
 * NULL. Its field is taken out of `rest`. */
static char *take_subject(const Action *action, const json_t *result, json_t *rest)
{
    const char *id = member_text(result, member_get(result, "target") ? "target" : "id");
    if (id) {
        json_object_del(rest, "id");
        return g_strdup(id);
    }
    const Field *first = action->fields;
    const json_t *subject =
        first->name ? member_get(rest, first->name) : member_get(result, "number");
    char *text = subject && !first->is_unlogged ? field_value_text(subject) : NULL;
    if (first->name)
        json_object_del(rest, first->name);
    return text;
}

static gboolean log_action(App *app, const Actor *actor, const Action *action, const json_t *input,
                           const json_t *result, gint64 *number, GError **error)
{
    g_autoptr(json_t) rest = json_copy((json_t *)input);
    const char *reason_key = member_get(input, "notes") ? "notes" : "reason";
    json_object_del(rest, reason_key);
    g_autofree char *named = take_subject(action, result, rest);
    g_autofree char *detail = detail_of(action->fields, rest);
    const char *difference = member_text(result, ACTION_DIFFERENCE);
    Digest form = form_digest(action, input);
    LogLine line = {action->name, named, text_is_empty(difference) ? detail : difference,
                    member_text(input, reason_key),
                    .form_digest = actor->via == VIA_CONSOLE ? form.hex : NULL};
    return log_add(app, actor, line, number, error);
}

/* A server's App is used again for other requests, so it has the operator's name only meanwhile. */
static json_t *run_as(App *app, const Actor *actor, const Action *action, const json_t *input,
                      GError **error)
{
    char *own_name = app->operator_name;
    g_autofree char *name = app->operator_name = g_strdup(actor->name);
    json_t *result = action->run(app, input, error);
    app->operator_name = own_name;
    return result;
}

json_t *action_perform(App *app, const Actor *actor, const Action *action, const json_t *given,
                       gint64 *log_number, GError **error)
{
    g_autoptr(json_t) input = fields_read(action->fields, given, error);
    if (!input || (actor->via == VIA_SCRIPT && action->check_script &&
                   !action->check_script(app, input, error)))
        return NULL;
    if (action->signs && !registry_key_check(app, error))
        return NULL;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) result = transaction ? run_as(app, actor, action, input, error) : NULL;
    if (!result || !log_action(app, actor, action, input, result, log_number, error) ||
        !transaction_commit(transaction, error) ||
        (action->finish && !action->finish(app, result, error)))
        return NULL;
    return g_steal_pointer(&result);
}
