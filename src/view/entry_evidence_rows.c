#include "base/text.h"
#include "base/translatable.h"
#include "record/claims.h"
#include "rules/register/tier.h"
#include "view/battery/run_view.h"
#include "view/entry_verdict.h"

typedef struct {
    const char *label;
    const char *anchor; /* NULL when the page has no more to say */
    const char *result;
    const char *tone;
    const json_t *at;
} Ground;

static void add_ground(json_t *inputs, Ground ground)
{
    json_array_append_new(inputs, json_pack("{s:s, s:s?, s:s, s:s?, s:o}", "label", ground.label,
                                            "anchor", ground.anchor, "result", ground.result,
                                            "tone", ground.at ? ground.tone : "unknown", "at",
                                            json_or_null(ground.at)));
}

static const char *tone_of_severity(const char *severity)
{
    if (text_equal(severity, "critical") || text_equal(severity, "high"))
        return "bad";
    return text_equal(severity, "low") ? NULL : "warn";
}

static void add_tool_list(json_t *inputs, const json_t *entry)
{
    const json_t *rating = member_get(entry, "register");
    if (!rating && !text_equal(member_text(entry, "kind"), KIND_MCP))
        return;
    const RegisterTerm *tier = register_term(register_tiers, member_text(rating, "tier"));
    gboolean is_current = tier && !member_is_true(rating, "listing_is_old");
    add_ground(inputs,
               (Ground){N_("Tool list"), "register", tier ? tier->label : N_("Not inspected"),
                        is_current ? tier->tone : "unknown", member_get(rating, "listed_at")});
}

static void add_scan(json_t *inputs, const json_t *entry)
{
    if (!text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    const json_t *scan = member_get(member_get(entry, "heat"), "scan");
    int count = (int)member_integer(scan, "finding_count", 0);
    g_autofree char *found =
        count == 1 ? g_strdup(N_("1 finding")) : g_strdup_printf(N_("%d findings"), count);
    Ground ground = {N_("Scan of its content"), "findings", N_("None found"), "good",
                     member_get(scan, "scanned_at")};
    if (count > 0) {
        ground.result = found;
        ground.tone = tone_of_severity(
            member_text(json_array_get(member_get(scan, "findings"), 0), "severity"));
    } else if (!member_is_true(scan, "complete")) {
        ground.result = scan ? N_("Incomplete") : N_("Not scanned");
        ground.tone = "unknown";
    }
    add_ground(inputs, ground);
}

static void add_signals(json_t *inputs, const json_t *entry)
{
    const json_t *at = member_get(entry, "observed_at");
    g_autofree char *grade =
        g_strdup_printf(N_("Grade %s"), member_text(member_get(entry, "trust"), "grade"));
    add_ground(inputs, (Ground){N_("Public signals"), "evidence", at ? grade : N_("Not collected"),
                                .at = at});
}

static void add_advisories(json_t *inputs, const json_t *entry)
{
    const json_t *advisories = member_get(entry, "advisories");
    if (!advisories && text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    int count = (int)member_integer(advisories, "count", -1);
    g_autofree char *known = g_strdup_printf(N_("%d known"), count);
    Ground ground = {N_("Advisories"), advisories ? "advisories" : NULL, N_("Not checked")};
    if (count >= 0) {
        ground.result = count > 0 ? known : N_("None known");
        ground.tone = count > 0 ? tone_of_severity(member_text(advisories, "worst")) : "good";
        ground.at = member_get(advisories, "observed_at");
    }
    add_ground(inputs, ground);
}

static void add_checks(json_t *inputs, const json_t *entry, ChecksLook checks)
{
    gboolean has_section =
        member_get(member_get(entry, "verification"), "last_run") || member_get(entry, "homepage");
    if (!has_section && text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    g_autoptr(json_t) at = checks.at == INSTANT_UNKNOWN ? NULL : json_instant(checks.at);
    add_ground(inputs, (Ground){N_("Automated checks"), has_section ? "verification" : NULL,
                                checks.look.label, checks.look.tone, at});
}

static void add_opinions(json_t *inputs, const json_t *entry)
{
    const json_t *review = member_get(entry, "review");
    g_autofree char *score =
        g_strdup_printf(N_("%g of %g"), member_number(review, "score", 0), 100.0);
    add_ground(inputs,
               (Ground){N_("Review"), review ? "review" : NULL, review ? score : N_("Not reviewed"),
                        member_is_true(review, "stale") ? "unknown" : NULL,
                        member_get(review, "reviewed_at")});
    const json_t *tested = member_get(entry, "operator_tested");
    if (tested)
        add_ground(inputs,
                   (Ground){N_("Operator tested"), "operator-tested", member_text(tested, "label"),
                            .at = member_get(tested, "tested_at")});
}

json_t *entry_evidence_rows(const json_t *entry, ChecksLook checks)
{
    json_t *inputs = json_array();
    add_tool_list(inputs, entry);
    add_scan(inputs, entry);
    add_signals(inputs, entry);
    add_advisories(inputs, entry);
    add_checks(inputs, entry, checks);
    add_opinions(inputs, entry);
    return inputs;
}
