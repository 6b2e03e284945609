#include "app/guard/approval.h"

#include "base/text.h"
#include "formats/mcp/capture.h"

const char *const approval_source_names[APPROVED_BY_REGISTRY + 1] = {"memory", "file", "lock",
                                                                     "registry"};

Approval *approval_new(ApprovalSource source, const char *origin, const json_t *list)
{
    const char *instructions = member_text(list, "instructions");
    Approval *approval = g_new(Approval, 1);
    *approval = (Approval){
        .source = source,
        .origin = g_strdup(origin),
        .tools = json_incref(member_get(list, "tools")),
        .instructions = g_strdup(instructions || source == APPROVED_BY_MEMORY ? instructions : ""),
    };
    return approval;
}

Approval *approval_read(const App *app, const char *path, GError **error)
{
    if (text_equal(path, "-"))
        return fail_null(error, ERROR_INPUT,
                         "--against needs a file, since standard input is the client's");
    g_autoptr(json_t) survey = capture_read(path, app->encoding, error);
    if (survey && !member_is_true(survey, "complete"))
        return fail_null(error, ERROR_INPUT, "%s: %s", path, member_text(survey, "cause"));
    g_autofree char *whole_path = g_canonicalize_filename(path, NULL);
    return survey ? approval_new(APPROVED_BY_FILE, whole_path, survey) : NULL;
}

void approval_free(Approval *approval)
{
    if (!approval)
        return;
    g_free(approval->origin);
    json_decref(approval->tools);
    g_free(approval->instructions);
    json_decref(approval->accepted);
    json_decref(approval->declared);
    g_free(approval->refusal);
    g_free(approval);
}

json_t *approval_list(const Approval *approval)
{
    return json_pack("{s:O*, s:s*}", "tools", approval->tools, "instructions",
                     approval->instructions);
}

json_t *approval_json(const Approval *approval)
{
    return json_pack("{s:i, s:o, s:o, s:O?, s:o, s:O?, s:i}", "source", (int)approval->source,
                     "origin", json_text(approval->origin), "list", approval_list(approval),
                     "accepted", approval->accepted, "refusal", json_text(approval->refusal),
                     "declared", approval->declared, "declared_by", (int)approval->declared_by);
}

Approval *approval_from_json(const json_t *json)
{
    Approval *approval = approval_new((ApprovalSource)member_integer(json, "source", 0),
                                      member_text(json, "origin"), member_get(json, "list"));
    approval->accepted = json_incref(member_get(json, "accepted"));
    approval->refusal = g_strdup(member_text(json, "refusal"));
    approval->declared = json_incref(member_get(json, "declared"));
    approval->declared_by = (ApprovalSource)member_integer(json, "declared_by", 0);
    return approval;
}
