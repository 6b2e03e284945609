#include "base/text.h"
#include "view/lookup/answer.h"
#include "web/route.h"

static Reply *look_up(Request *request, GError **error)
{
    const char *include = request_query(request, "include");
    if (include && !text_equal(include, "entry"))
        return fail_null(error, ERROR_INPUT, "include can only be 'entry'");
    Question question = {request_query(request, "target"), request_query(request, "kind"),
                         .with_entry = include != NULL, .inputs = request->inputs};
    g_autoptr(Policy) policy = lookup_policy(request->app, error);
    g_autoptr(json_t) answer =
        policy ? lookup_answer(request->app, policy, &question, error) : NULL;
    return answer ? reply_json(answer) : NULL;
}

const Route lookup_route = {
    "GET",
    "/v1/lookup",
    "Allow, review, deny or unknown for an id, URL, package or digest; takes target, kind and "
    "include=entry",
    look_up,
};
