#include "view/battery/run_view.h"

#include "base/translatable.h"
#include "rules/battery/verification.h"
#include "view/local_time.h"
#include "view/page.h"
#include "view/sections.h"

static const StatusLook outcome_looks[RUN_OUTCOME_COUNT] = {
    [RUN_PASS] = {N_("Passed"), "good"},        [RUN_PARTIAL] = {N_("Partial"), "warn"},
    [RUN_FAIL] = {N_("Failed"), "bad"},         [RUN_UNREACHABLE] = {N_("Unreachable"), "bad"},
    [RUN_ABORTED] = {N_("Aborted"), "unknown"},
};

static const StatusLook result_looks[RESULT_COUNT] = {
    [RESULT_PASS] = {N_("Passed"), "good"},
    [RESULT_FAIL] = {N_("Failed"), "bad"},
    [RESULT_SKIP] = {N_("Skipped"), "unknown"},
};

static const StatusLook status_looks[VERIFICATION_STATUS_COUNT] = {
    [VERIFICATION_VERIFIED] = {N_("Checks passed"), "good"},
    [VERIFICATION_LISTED] = {N_("No present result"), "unknown"},
    [VERIFICATION_FAILED] = {N_("Checks failed"), "bad"},
    [VERIFICATION_DEAD] = {N_("No longer reachable"), "bad"},
};

/* A pass counts through a later run that is partial or gets no answer, but must not hide it. */
ChecksLook checks_look(const Entry *entry, const RuleContext *rules)
{
    const CheckStanding *standing = verification_standing(entry);
    VerificationStatus status = verification_status(standing, rules);
    if (!standing)
        return (ChecksLook){{N_("Not checked"), "unknown"}, INSTANT_UNKNOWN};
    Instant at = standing->checked_at;

    if (status == VERIFICATION_FAILED)
        at = standing->answered_at;
    if (status == VERIFICATION_FAILED || status == VERIFICATION_DEAD ||
        (status == VERIFICATION_VERIFIED && standing->outcome == RUN_PASS))
        return (ChecksLook){status_looks[status], at};
    if (standing->outcome == RUN_UNREACHABLE)
        return (ChecksLook){{N_("No answer at the latest check"), "warn"}, at};
    return standing->is_failing ? (ChecksLook){{N_("Some checks failed"), "warn"}, at}
                                : (ChecksLook){{N_("No present result"), "unknown"}, at};
}

static void set_look(json_t *object, StatusLook look)
{
    member_set_text(object, "label", look.label);
    member_set_text(object, "tone", look.tone);
}

json_t *run_view(const json_t *run)
{
    json_t *view = json_deep_copy(run), *checks = member_get(view, "checks");
    set_look(view, outcome_looks[run_outcome(run)]);
    for (CheckId id = 0; id < MIN(CHECK_COUNT, json_array_size(checks)); id++) {
        json_t *check = json_array_get(checks, id);
        set_look(check, result_looks[run_result(run, id)]);
        member_set_text(check, "title", battery_checks[id].title);
        member_set(check, "has_trail", json_boolean(json_array_size(member_get(check, "trail"))));
    }
    return view;
}

static json_t *share_rows(const json_t *counts, const char *const *names, const StatusLook *looks,
                          int length, gint64 whole)
{
    json_t *rows = json_array();
    for (int i = 0; i < length; i++) {
        json_int_t count = member_integer(counts, names[i], 0);
        json_t *share = whole > 0 ? json_real((double)count / (double)whole) : json_null();
        json_t *row = json_pack("{ss sI so}", "name", names[i], "count", count, "share", share);
        set_look(row, looks[i]);
        json_array_append_new(rows, row);
    }
    return rows;
}

json_t *stats_view(const json_t *stats)
{
    json_t *checks = json_array();
    for (CheckId id = 0; id < CHECK_COUNT; id++) {
        json_t *row = json_copy(member_get(member_get(stats, "checks"), battery_checks[id].id));
        member_set_text(row, "title", battery_checks[id].title);
        json_array_append_new(checks, row);
    }
    return json_pack("{sO so so so}", "stats", stats, "checks", checks, "statuses",
                     share_rows(member_get(stats, "statuses"), verification_status_names,
                                status_looks, VERIFICATION_STATUS_COUNT,
                                member_integer(stats, "entries", 0)),
                     "outcomes",
                     share_rows(member_get(stats, "outcomes"), run_outcome_names, outcome_looks,
                                RUN_ABORTED, member_integer(stats, "runs", 0)));
}

static gboolean build_section(App *app, const Entry *entry, json_t **context,
                              GError **error G_GNUC_UNUSED)
{
    RuleContext rules = site_rule_context(app);
    g_autoptr(json_t) verification = axis_describe(&verification_axis, entry, &rules);
    const json_t *last_run = member_get(verification, "last_run");
    if (!last_run && !entry_claim(entry, "homepage"))
        return TRUE;
    if (last_run)
        member_set(verification, "last_run", run_view(last_run));
    set_look(verification, checks_look(entry, &rules).look);
    *context = g_steal_pointer(&verification);
    return TRUE;
}

static void explain_section(const json_t *context, json_t *lines)
{
    const json_t *run = member_get(context, "last_run"), *checks = member_get(run, "checks");
    lines_add(lines, "Verification: %s. %s.", member_text(context, "status"),
              member_text(context, "summary"));
    if (run)
        lines_add(lines, "Latest run, %s: %s. %s",
                  instant_date(member_instant(run, "finished_at")).text,
                  member_text(run, "outcome"), member_text(run, "reason"));
    for (size_t i = 0; i < json_array_size(checks); i++) {
        const json_t *check = json_array_get(checks, i);
        lines_add(lines, "%-4s  %-12s  %s", member_text(check, "result"), member_text(check, "id"),
                  member_text(check, "reason"));
    }
}

const EntrySection verification_section = {
    .name = "verification",
    .order = 30,
    .template_name = "entry-verification",
    .stylesheet = "verification.css",
    .build = build_section,
    .explain = explain_section,
};

static json_t *build_method(App *app)
{
    static const char *const names[] = {"valid_days", "dead_after_runs", "dead_after_hours",
                                        "interval_hours", "failing_interval_hours"};
    json_t *checks = json_array();
    for (const BatteryCheck *check = battery_checks; check < battery_checks + CHECK_COUNT; check++)
        json_array_append_new(checks,
                              json_pack("{ss ss ss}", "title", check->title, "runs_when",
                                        check->runs_when, "passes_when", check->passes_when));
    json_t *context =
        json_pack("{ss so si si}", "version", BATTERY_VERSION, "checks", checks, "failures_to_fail",
                  FAILURES_TO_FAIL, "checks_to_pass", CHECKS_BEYOND_HOMEPAGE_TO_PASS);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *key = g_strconcat("battery.", names[i], NULL);
        member_set_text(context, names[i], settings_text(app->settings, key));
    }
    return context;
}

const MethodSection verification_method = {
    .anchor = "verification",
    .title = N_("Automated checks"),
    .order = 30,
    .template_name = "method-verification",
    .build = build_method,
};

const NavLink stats_link = {N_("Pass rates"), "/stats", .order = 60, .in_footer = TRUE};
