#include "rules/skills/risk.h"

#include "base/text.h"

typedef struct {
    const char *rule;
    Severity severity;
    int findings;
} Charge;

int risk_points(Severity severity)
{
    static const int points[SEVERITY_COUNT] = {
        [SEVERITY_LOW] = 1, [SEVERITY_MEDIUM] = 4, [SEVERITY_HIGH] = 12, [SEVERITY_CRITICAL] = 30};
    return points[severity];
}

static int compare_charges(const void *left, const void *right)
{
    const Charge *a = left, *b = right;
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    return g_strcmp0(a->rule, b->rule);
}

static Charge *charge_for(GArray *charges, const char *rule)
{
    for (guint i = 0; i < charges->len; i++)
        if (text_equal(g_array_index(charges, Charge, i).rule, rule))
            return &g_array_index(charges, Charge, i);
    Charge fresh = {rule};
    g_array_append_val(charges, fresh);
    return &g_array_index(charges, Charge, charges->len - 1);
}

static GArray *gather_charges(const GPtrArray *findings)
{
    GArray *charges = g_array_new(FALSE, FALSE, sizeof(Charge));
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        Charge *charge = charge_for(charges, finding->rule);
        charge->severity = MAX(charge->severity, finding->severity);
        charge->findings++;
    }
    g_array_sort(charges, compare_charges);
    return charges;
}

int risk_deduction(const GPtrArray *findings)
{
    g_autoptr(GArray) charges = gather_charges(findings);
    int total = 0;
    for (guint i = 0; i < charges->len; i++)
        total += risk_points(g_array_index(charges, Charge, i).severity);
    return MIN(total, RISK_MAX_DEDUCTION);
}

json_t *risk_explain(const GPtrArray *findings)
{
    g_autoptr(GArray) charges = gather_charges(findings);
    json_t *rules = json_array();
    for (guint i = 0; i < charges->len; i++) {
        const Charge *charge = &g_array_index(charges, Charge, i);
        json_array_append_new(rules, json_pack("{so ss si si}", "rule", json_text(charge->rule),
                                               "severity", severity_name(charge->severity),
                                               "points", risk_points(charge->severity), "findings",
                                               charge->findings));
    }
    return json_pack("{si si so}", "deduction", risk_deduction(findings), "maximum",
                     RISK_MAX_DEDUCTION, "rules", rules);
}
