#include "web/openapi/vocabulary.h"

#include "base/resource.h"
#include "formats/reviews/scorecard_file.h"
#include "record/finding.h"
#include "rules/axis.h"
#include "rules/battery/checks.h"
#include "rules/battery/verification.h"
#include "rules/policy/reason.h"
#include "rules/register/capability.h"
#include "rules/register/tier.h"

/* Gives its list of words, borrowed, to be filled. */
static json_t *add_enumeration(json_t *schemas, const char *name)
{
    json_t *words = json_array();
    member_set(schemas, name, json_pack("{s:s, s:o}", "type", "string", "enum", words));
    return words;
}

/* `word` is an expression of `i`, which counts from 0 while `goes_on`. */
#define ENUMERATE(name, goes_on, word)                                                             \
    do {                                                                                           \
        json_t *words = add_enumeration(schemas, name);                                            \
        for (int i = 0; goes_on; i++)                                                              \
            json_array_append_new(words, json_string(word));                                       \
    } while (0)

static json_t *scorecard_schema(void)
{
    g_autoptr(GString) text = g_string_new(resource_get(SCORECARD_SCHEMA, NULL));
    g_string_replace(text, "\"#/$defs/", "\"#/components/schemas/Scorecard/$defs/", 0);
    json_t *schema = json_parse(text->str, -1, NULL);
    json_object_del(schema, "$schema");
    return schema;
}

void vocabulary_add(json_t *schemas)
{
    ENUMERATE("State", i < STATE_COUNT, state_name((State)i));
    ENUMERATE("Admission", i <= ADMITTED_BY_DOMAIN_PROOF, admission_name((Admission)i));
    ENUMERATE("EventKind", event_kinds[i], event_kinds[i]);
    ENUMERATE("Severity", i < SEVERITY_COUNT, severity_name((Severity)i));
    ENUMERATE("ReasonCode", i < WHY_FIRST_OF_GATE, why_definitions[i].code);
    ENUMERATE("CheckId", i < CHECK_COUNT, battery_checks[i].id);
    ENUMERATE("CheckResult", i < RESULT_COUNT, check_result_names[i]);
    ENUMERATE("RunOutcome", i < RUN_OUTCOME_COUNT, run_outcome_names[i]);
    ENUMERATE("VerificationStatus", i < VERIFICATION_STATUS_COUNT, verification_status_names[i]);
    ENUMERATE("RegisterTier", register_tiers[i].name, register_tiers[i].name);
    ENUMERATE("Reachability", register_reachabilities[i].name, register_reachabilities[i].name);
    ENUMERATE("AuthPosture", register_postures[i].name, register_postures[i].name);
    ENUMERATE("Capability", i < CAPABILITY_COUNT, capability_definitions[i].name);
    member_set(schemas, "Scorecard", scorecard_schema());
}
