#include "app/lookup/lookup.h"
#include "base/translatable.h"
#include "view/sections.h"

static json_t *build(App *app)
{
    json_t *reasons = json_array();
    for (const WhyDefinition *why = why_definitions; why < why_definitions + WHY_FIRST_OF_GATE;
         why++)
        json_array_append_new(
            reasons,
            json_pack("{s:s, s:s, s:s}", "code", why->code, "meaning", why->meaning, "verdict",
                      why->verdict == POLICY_ALLOW ? "none" : policy_verdict_name(why->verdict)));
    g_autoptr(Policy) policy = lookup_policy(app, NULL);
    return json_pack("{s:o, s:i, s:i, s:b, s:b}", "reasons", reasons, "least_trust",
                     POLICY_REVIEW_BELOW_TRUST, "most_days", POLICY_REVIEW_AFTER_DAYS, "is_own",
                     policy && policy_departs_from_defaults(policy), "is_faulty", !policy);
}

const MethodSection policy_method = {"policy", N_("Allow, review or deny"), 90, "method-policy",
                                     build};
