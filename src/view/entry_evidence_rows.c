#include "base/message.h"
#include "base/text.h"
#include "rules/register/tier.h"
#include "view/battery/run_view.h"
#include "view/entry_verdict.h"

typedef struct {
    const char *label;
    const char *anchor; /* NULL when the page has no more to say */
    const char *result;
    const char *tone;
    const json_t *at;
    json_t *message; /* borrowed; in place of `result`, unless NULL */
} EvidenceRow;

static void add_row(json_t *rows, EvidenceRow row)
{
    json_array_append_new(
        rows, json_pack("{s:s, s:s?, s:o, s:s?, s:o}", "label", row.label, "anchor", row.anchor,
                        "result", row.message ? json_incref(row.message) : json_text(row.result),
                        "tone", row.at ? row.tone : "unknown", "at", json_or_null(row.at)));
}

static const char *tone_of_severity(const char *severity)
{
    if (text_equal(severity, "critical") || text_equal(severity, "high"))
        return "bad";
    return text_equal(severity, "low") ? NULL : "warn";
}

static void add_tool_list(json_t *rows, const json_t *entry)
{
    const json_t *rating = member_get(entry, "register");
    if (!rating && !text_equal(member_text(entry, "kind"), KIND_MCP))
        return;
    const RegisterTerm *tier = register_term(register_tiers, member_text(rating, "tier"));
    gboolean is_current = tier && !member_is_true(rating, "listing_is_old");
    add_row(rows,
            (EvidenceRow){N_("Tool list"), "register", tier ? tier->label : N_("Not inspected"),
                          is_current ? tier->tone : "unknown", member_get(rating, "listed_at")});
}

static void add_scan(json_t *rows, const json_t *entry)
{
    if (!text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    const json_t *scan = member_get(member_get(entry, "heat"), "scan");
    int count = (int)member_integer(scan, "finding_count", 0);
    g_autoptr(json_t) found = count == 1 ? json_string(N_("1 finding"))
                                         : message_new(N_("[findings] %d findings"), count);
    EvidenceRow row = {N_("Scan of its content"), "findings", N_("None found"), "good",
                       member_get(scan, "scanned_at")};
    if (count > 0) {
        row.message = found;
        row.tone = tone_of_severity(
            member_text(json_array_get(member_get(scan, "findings"), 0), "severity"));
    } else if (!member_is_true(scan, "complete")) {
        row.result = scan ? N_("Incomplete") : N_("Not scanned");
        row.tone = "unknown";
    }
    add_row(rows, row);
}

static void add_signals(json_t *rows, const json_t *entry)
{
    const json_t *at = member_get(entry, "observed_at");
    g_autoptr(json_t) grade =
        message_new(N_("[grade] Grade %s"), member_text(member_get(entry, "trust"), "grade"));
    add_row(rows, (EvidenceRow){N_("Public signals"), "evidence", N_("Not collected"), .at = at,
                                .message = at ? grade : NULL});
}

static void add_advisories(json_t *rows, const json_t *entry)
{
    const json_t *advisories = member_get(entry, "advisories");
    if (!advisories && text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    int count = (int)member_integer(advisories, "count", -1);
    g_autoptr(json_t) known = message_new(N_("[advisories_known] %d known"), count);
    EvidenceRow row = {N_("Advisories"), advisories ? "advisories" : NULL, N_("Not checked")};
    if (count >= 0) {
        row.result = N_("None known");
        row.message = count > 0 ? known : NULL;
        row.tone = count > 0 ? tone_of_severity(member_text(advisories, "worst")) : "good";
        row.at = member_get(advisories, "observed_at");
    }
    add_row(rows, row);
}

static void add_checks(json_t *rows, const json_t *entry, ChecksLook checks)
{
    gboolean has_section =
        member_get(member_get(entry, "verification"), "last_run") || member_get(entry, "homepage");
    if (!has_section && text_equal(member_text(entry, "kind"), KIND_SKILL))
        return;
    g_autoptr(json_t) at = checks.at == INSTANT_UNKNOWN ? NULL : json_instant(checks.at);
    add_row(rows, (EvidenceRow){N_("Automated checks"), has_section ? "verification" : NULL,
                                checks.look.label, checks.look.tone, at});
}

static void add_opinions(json_t *rows, const json_t *entry)
{
    const json_t *review = member_get(entry, "review");
    g_autoptr(json_t) score =
        message_new(N_("[out_of] %g of %g"), member_number(review, "score", 0), 100.0);
    add_row(rows, (EvidenceRow){N_("Review"), review ? "review" : NULL, N_("Not reviewed"),
                                member_is_true(review, "stale") ? "unknown" : NULL,
                                member_get(review, "reviewed_at"), review ? score : NULL});
    const json_t *tested = member_get(entry, "operator_tested");
    if (tested)
        add_row(rows,
                (EvidenceRow){N_("Operator tested"), "operator-tested",
                              member_text(tested, "label"), .at = member_get(tested, "tested_at")});
}

json_t *entry_evidence_rows(const json_t *entry, ChecksLook checks)
{
    json_t *rows = json_array();
    add_tool_list(rows, entry);
    add_scan(rows, entry);
    add_signals(rows, entry);
    add_advisories(rows, entry);
    add_checks(rows, entry, checks);
    add_opinions(rows, entry);
    return rows;
}
