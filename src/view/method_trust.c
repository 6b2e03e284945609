#include "base/message.h"
#include "rules/lifecycle.h"
#include "view/explanation.h"
#include "view/sections.h"

static json_t *describe_term(const Term *term)
{
    json_t *described = json_pack("{s:s, s:f}", "label", signal_definitions[term->signal].label,
                                  "maximum", term->maximum);
    member_set_message(described, "rule", term_rule(term));
    return described;
}

static json_t *describe_dimensions(void)
{
    json_t *dimensions = json_array();
    for (int i = 0; i < DIMENSION_COUNT; i++)
        json_array_append_new(
            dimensions, json_pack("{s:s, s:f, s:[], s:b}", "name", dimension_name((Dimension)i),
                                  "total", dimension_maximum(&present_trust, (Dimension)i), "terms",
                                  "is_identity", i == DIMENSION_IDENTITY));
    for (const Term *term = trust_terms; term->maximum > 0; term++)
        json_array_append_new(member_get(json_array_get(dimensions, term->dimension), "terms"),
                              describe_term(term));
    return dimensions;
}

static json_t *build_scores(G_GNUC_UNUSED App *app)
{
    json_t *context =
        json_pack("{s:s, s:o, s:f, s:f, s:f, s:[], s:[], s:[]}", "version", TRUST_VERSION,
                  "dimensions", describe_dimensions(), "listed_points", state_points(STATE_LISTED),
                  "legacy_points", state_points(STATE_LEGACY), "grade_points", grades[0].points,
                  "health_terms", "grades", "evidence_types");
    for (const Term *term = health_terms; term->maximum > 0; term++)
        json_array_append_new(member_get(context, "health_terms"), describe_term(term));
    for (const Grade *grade = grades; grade->letter; grade++)
        json_array_append_new(
            member_get(context, "grades"),
            json_pack("{s:s, s:o, s:f}", "letter", grade->letter, "at_least",
                      grade->signal_types ? json_integer(grade->signal_types) : json_null(),
                      "points", grade->points));
    for (int type = 0; type < EVIDENCE_TYPE_COUNT; type++)
        json_array_append_new(member_get(context, "evidence_types"),
                              json_string(evidence_type_label((EvidenceType)type)));
    return context;
}

const MethodSection trust_method = {"trust", N_("Trust, health and grade"), 1, "method_trust",
                                    build_scores};

static json_t *describe_state(State state)
{
    json_t *moves = json_array();
    for (const Move *move = lifecycle_moves; move < lifecycle_moves + lifecycle_move_count; move++)
        if (move->from == state)
            json_array_append_new(moves, json_pack("{s:s, s:b, s:b}", "to", state_name(move->to),
                                                   "is_automatic", move->is_automatic, "is_ours",
                                                   move->is_ours));
    return json_pack("{s:s, s:s, s:b, s:o}", "name", state_name(state), "meaning",
                     state_meaning(state), "is_public", state_is_public(state), "moves", moves);
}

static json_t *build_lifecycle(G_GNUC_UNUSED App *app)
{
    json_t *context = json_pack("{s:s, s:i, s:[], s:[]}", "version", LIFECYCLE_VERSION,
                                "inactive_days", INACTIVE_AFTER_DAYS, "states", "warnings");
    for (int state = 0; state < STATE_COUNT; state++)
        json_array_append_new(member_get(context, "states"), describe_state((State)state));
    for (const WarningRule *rule = warning_rules; rule->id; rule++)
        json_array_append_new(member_get(context, "warnings"),
                              json_pack("{s:s, s:s, s:s}", "id", rule->id, "title", rule->title,
                                        "remedy", rule->remedy));
    return context;
}

const MethodSection lifecycle_method = {"lifecycle", N_("Lifecycle and warnings"), 2,
                                        "method_lifecycle", build_lifecycle};
