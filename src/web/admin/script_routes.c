/* The console's reads and actions as JSON, for scripts with a bearer token. */
#include "app/admin/access.h"
#include "app/admin/action.h"
#include "app/admin/tokens.h"
#include "web/admin/bearer.h"
#include "web/admin/reads.h"

static Reply *answer_action(Request *request, GError **error)
{
    Reply *refusal = NULL;
    g_autoptr(json_t) token = bearer_authenticate(request, TOKEN_FOR_SCRIPT, &refusal, error);
    if (!token)
        return refusal;
    const Action *action = action_find(request_parameter(request, "action"), error);
    if (!action)
        return NULL;
    Actor actor = access_actor(token);
    g_autoptr(json_t) given = request->body ? request_json(request, error) : json_object();
    g_autoptr(json_t) result =
        given ? action_perform(request->app, &actor, action, given, NULL, error) : NULL;
    return result ? reply_json(result) : NULL;
}

static json_t *read_actions(G_GNUC_UNUSED Request *request, G_GNUC_UNUSED GError **error)
{
    return json_pack("{s:o}", "actions", actions_describe());
}

static Reply *answer_actions(Request *request, GError **error)
{
    return bearer_answer(read_actions, request, error);
}

static Reply *answer_queues(Request *request, GError **error)
{
    return bearer_answer(read_queues, request, error);
}

static Reply *answer_queue(Request *request, GError **error)
{
    return bearer_answer(read_queue, request, error);
}

static Reply *answer_entries(Request *request, GError **error)
{
    return bearer_answer(read_entries, request, error);
}

static Reply *answer_entry(Request *request, GError **error)
{
    return bearer_answer(read_entry, request, error);
}

static Reply *answer_status(Request *request, GError **error)
{
    return bearer_answer(read_status, request, error);
}

static Reply *answer_policy(Request *request, GError **error)
{
    return bearer_answer(read_policy, request, error);
}

static Reply *answer_log(Request *request, GError **error)
{
    return bearer_answer(read_log, request, error);
}

const Route admin_action_route = {"POST", "/v1/admin/actions/{action}",
                                  "Performs and logs an operator's action", answer_action,
                                  SCRIPT_ROUTE};

const Route admin_actions_route = {"GET", "/v1/admin/actions",
                                   "The actions, and the fields of each", answer_actions,
                                   SCRIPT_ROUTE};

const Route admin_queues_route = {"GET", "/v1/admin/queues",
                                  "The queues, and how much waits in each", answer_queues,
                                  SCRIPT_ROUTE};

const Route admin_queue_route = {"GET", "/v1/admin/queues/{queue}", "What waits in one queue",
                                 answer_queue, SCRIPT_ROUTE};

const Route admin_entries_route = {"GET", "/v1/admin/entries",
                                   "Entries, public or not, by q, kind and state", answer_entries,
                                   SCRIPT_ROUTE};

const Route admin_entry_route = {"GET", "/v1/admin/entries/{id}",
                                 "An entry with its whole history, disputes and held update",
                                 answer_entry, SCRIPT_ROUTE};

const Route admin_status_route = {"GET", "/v1/admin/status",
                                  "The health of sources and jobs, private entries included",
                                  answer_status, SCRIPT_ROUTE};

const Route admin_policy_route = {"GET", "/v1/admin/policy",
                                  "The policy for look-ups, and where it comes from", answer_policy,
                                  SCRIPT_ROUTE};

const Route admin_log_route = {"GET", "/v1/admin/log", "What operators have done, newest first",
                               answer_log, SCRIPT_ROUTE};
