/* The policy that look-ups are judged by. */
#include "app/admin/action.h"

#include "app/lookup/registry_policy.h"
#include "base/translatable.h"

/* `text` is NULL to clear it. */
static json_t *replace_policy(App *app, const json_t *input, const char *text, GError **error)
{
    const char *seen = member_text(input, "replaces_sha256");
    g_autoptr(json_t) before = seen ? registry_policy_document(app, error) : json_object();
    g_autofree char *difference =
        before && action_check_unchanged(seen, member_text(before, "sha256"), error)
            ? registry_policy_share(app, text, error)
            : NULL;
    json_t *after = difference ? registry_policy_document(app, error) : NULL;
    if (after)
        member_set_text(after, ACTION_DIFFERENCE, difference);
    return after;
}

static json_t *run_set(App *app, const json_t *input, GError **error)
{
    return replace_policy(app, input, member_text(input, "text"), error);
}

static json_t *run_clear(App *app, const json_t *input, GError **error)
{
    return replace_policy(app, input, NULL, error);
}

#define REPLACES_FIELD                                                                             \
    {                                                                                              \
        "replaces_sha256", .is_unlogged = TRUE                                                     \
    }

static const Field set_fields[] = {
    {"text", .is_required = TRUE, .is_unlogged = TRUE, .longest = G_MAXINT},
    REASON_FIELD,
    REPLACES_FIELD,
    {0},
};
static const Field clear_fields[] = {REPLACES_FIELD, REASON_FIELD, {0}};

const Action policy_actions[] = {
    {"policy-set", N_("Set the policy"), set_fields, run_set},
    {"policy-clear", N_("Clear the policy"), clear_fields, run_clear},
    {0},
};
