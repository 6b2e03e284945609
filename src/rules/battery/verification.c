/* The axis's state is {last_run, standing}. Aborted runs leave the standing alone, which is:
 *
 *     checked_at, checked_claims   of the latest run, with its `outcome`, and `is_failing` if a
 *                                  check of it failed
 *     answered_at, answer          of the latest run with an answer: "2xx", "other" or "fail"
 *     passed_at, passed_claims     of the latest pass with no `fail` since
 *     claims, has_homepage         of the checked claims as they are now
 *     streak                       {runs, since, seconds} of the present unreachable runs
 *     outages                      earlier streaks since that pass
 *
 * Whether a streak was a death depends on settings, so that is decided only when asked. */
#include "rules/battery/verification.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/lifecycle.h"

const char *const verification_status_names[VERIFICATION_STATUS_COUNT] = {"verified", "listed",
                                                                          "failed", "dead"};

static Instant time_of(const json_t *object, const char *key)
{
    return (Instant)member_number(object, key, 0);
}

static gboolean is_at_least(const json_t *streak, double runs, double seconds)
{
    return member_number(streak, "runs", 0) >= runs &&
           member_number(streak, "seconds", 0) >= seconds;
}

static void extend_streak(json_t *standing, Instant at)
{
    const json_t *streak = member_get(standing, "streak");
    json_int_t since = streak ? time_of(streak, "since") : at;
    json_int_t runs = (json_int_t)member_number(streak, "runs", 0) + 1;
    member_set(standing, "streak",
               json_pack("{sI sI sI}", "runs", runs, "since", since, "seconds",
                         (json_int_t)MAX(at - since, 0)));
}

/* Remembers the streak unless an earlier one was at least as bad. */
static void end_streak(json_t *standing)
{
    json_t *streak = member_get(standing, "streak"), *outages = member_get(standing, "outages");
    gboolean is_worse = streak && member_get(standing, "passed_at");
    for (size_t i = 0; is_worse && i < json_array_size(outages); i++)
        is_worse = !is_at_least(json_array_get(outages, i), member_number(streak, "runs", 0),
                                member_number(streak, "seconds", 0));
    if (is_worse && !outages)
        member_set(standing, "outages", json_pack("[O]", streak));
    else if (is_worse)
        json_array_append(outages, streak);
    json_object_del(standing, "streak");
}

static void take_answer(json_t *standing, const json_t *run, Instant at)
{
    RunOutcome outcome = run_outcome(run);
    const char *answer = run_result(run, CHECK_HOMEPAGE) == RESULT_PASS ? "2xx" : "other";
    member_set_text(standing, "answer", outcome == RUN_FAIL ? "fail" : answer);
    member_set(standing, "answered_at", json_integer(at));
    end_streak(standing);
    if (outcome == RUN_PARTIAL)
        return;
    json_object_del(standing, "outages");
    if (outcome == RUN_PASS) {
        member_set(standing, "passed_at", json_integer(at));
        member_set_text(standing, "passed_claims", member_text(run, "claims_digest"));
    } else {
        json_object_del(standing, "passed_at");
        json_object_del(standing, "passed_claims");
    }
}

static json_t *change_in_words(const char *before, RunOutcome outcome)
{
    if (outcome == RUN_PASS)
        return message_new(N_("[checks_passed] Automated checks passed"));
    if (outcome == RUN_FAIL)
        return message_new(N_("[checks_failed] Automated checks failed"));
    if (outcome == RUN_PARTIAL)
        return message_new(text_equal(before, "pass")
                               ? N_("[checks_slipped] Automated checks no longer all pass")
                               : N_("[checks_partial] Automated checks passed in part"));
    return message_new(before ? N_("[homepage_stopped] The homepage stopped answering")
                              : N_("[homepage_never_answered] The homepage did not answer"));
}

static void report_change(const json_t *standing, RunOutcome outcome, json_t *events)
{
    const char *before = member_text(standing, "outcome");
    gboolean is_first_partial = !before && outcome == RUN_PARTIAL;
    if (!is_first_partial && !text_equal(before, run_outcome_names[outcome]))
        member_set_text(events_add(events, "verification", change_in_words(before, outcome)),
                        "outcome", run_outcome_names[outcome]);
}

static void take_run(json_t *standing, const json_t *run, Instant at, json_t *events)
{
    RunOutcome outcome = run_outcome(run);
    gboolean is_failing = FALSE;
    for (CheckId check = 0; check < CHECK_COUNT; check++)
        is_failing |= run_result(run, check) == RESULT_FAIL;
    report_change(standing, outcome, events);
    member_set_text(standing, "outcome", run_outcome_names[outcome]);
    member_set(standing, "is_failing", json_boolean(is_failing));
    member_set(standing, "checked_at", json_integer(at));
    member_set_text(standing, "checked_claims", member_text(run, "claims_digest"));
    if (outcome == RUN_UNREACHABLE)
        extend_streak(standing, at);
    else
        take_answer(standing, run, at);
}

static json_t *copy_members(const json_t *from, const char *const *keys)
{
    json_t *copy = json_object();
    for (; *keys; keys++)
        json_object_set_new_nocheck(copy, *keys, json_or_null(member_get(from, *keys)));
    member_set_message(copy, "reason", member_message(from, "reason"));
    return copy;
}

static json_t *without_trails(const json_t *run)
{
    static const char *const run_keys[] = {"outcome", "reason", "finished_at", "version", NULL};
    static const char *const check_keys[] = {"id", "result", "reason", NULL};
    json_t *brief = copy_members(run, run_keys), *checks = json_array(), *check;
    size_t i;
    json_array_foreach(member_get(run, "checks"), i, check)
        json_array_append_new(checks, copy_members(check, check_keys));
    member_set(brief, "checks", checks);
    return brief;
}

static void apply(json_t *state, const Row *row, const Entry *entry, json_t *events)
{
    gboolean is_run = row->type == ROW_OBSERVATION && row_is_about(row, TOPIC_BATTERY);
    if (is_run)
        member_set(state, "last_run", without_trails(row->body));
    if (is_run && run_outcome(row->body) != RUN_ABORTED) {
        if (!member_get(state, "standing"))
            member_set(state, "standing", json_object());
        take_run(member_get(state, "standing"), row->body, row->at, events);
    }
    json_t *standing = member_get(state, "standing");
    if (standing && (is_run || row_is_about(row, TOPIC_CLAIMS))) {
        member_set_text(standing, "claims", checked_claims_digest(entry->claims).hex);
        member_set(standing, "has_homepage", json_boolean(entry_claim(entry, "homepage")));
    }
}

static gboolean is_death(const json_t *streak, const Settings *settings)
{
    return streak &&
           is_at_least(streak, settings_number(settings, "battery.dead_after_runs"),
                       settings_number(settings, "battery.dead_after_hours") * HOUR_SECONDS);
}

static Instant expiry(const json_t *standing, const Settings *settings)
{
    return time_of(standing, "passed_at") +
           (gint64)(settings_number(settings, "battery.valid_days") * DAY_SECONDS);
}

static gboolean has_present_claims(const json_t *standing, const char *key)
{
    return text_equal(member_text(standing, key), member_text(standing, "claims"));
}

/* What has happened since the pass to make it stop counting, or NULL. */
static const char *lapse(const json_t *standing, const RuleContext *context)
{
    const json_t *outages = member_get(standing, "outages");
    for (size_t i = 0; i < json_array_size(outages); i++)
        if (is_death(json_array_get(outages, i), context->settings))
            return "the homepage has since been down for a long time";
    if (!has_present_claims(standing, "passed_claims"))
        return "the details that were checked have since changed";
    if (!text_equal(member_text(standing, "answer"), "2xx"))
        return "the homepage has since stopped loading";
    return context->now >= expiry(standing, context->settings) ? "that has expired" : NULL;
}

VerificationStatus verification_status(const json_t *standing, const RuleContext *context)
{
    if (!member_is_true(standing, "has_homepage"))
        return VERIFICATION_LISTED;
    if (is_death(member_get(standing, "streak"), context->settings))
        return VERIFICATION_DEAD;
    if (text_equal(member_text(standing, "answer"), "fail"))
        return VERIFICATION_FAILED;
    return member_get(standing, "passed_at") && !lapse(standing, context) ? VERIFICATION_VERIFIED
                                                                          : VERIFICATION_LISTED;
}

VerificationStatus verification_first_status(RunOutcome outcome)
{
    if (outcome == RUN_PASS)
        return VERIFICATION_VERIFIED;
    return outcome == RUN_FAIL ? VERIFICATION_FAILED : VERIFICATION_LISTED;
}

/* What happened, in words that cannot be taken for an endorsement. The caller unrefs. */
static json_t *summary_of(const json_t *standing, const Entry *entry, const RuleContext *context)
{
    gint64 utc_offset = context->utc_offset;
    VerificationStatus status = verification_status(standing, context);
    const json_t *streak = member_get(standing, "streak");
    Instant passed = time_of(standing, "passed_at") + utc_offset;
    if (!entry_claim(entry, "homepage"))
        return json_string(N_("Not checked, since no homepage is declared"));
    if (!standing)
        return json_string(N_("Not checked yet"));
    if (status == VERIFICATION_VERIFIED && (streak || member_is_true(standing, "is_failing")))
        return message_new(N_("[passed_but] Automated checks passed on %p, but %s"),
                           message_date(passed),
                           streak ? N_("the latest run got no answer")
                                  : N_("some of them failed in the latest run"));
    if (status == VERIFICATION_VERIFIED)
        return message_new(N_("[passed_on] Automated checks passed on %p"), message_date(passed));
    if (status == VERIFICATION_FAILED)
        return message_new(N_("[failed_on] Automated checks failed on %p"),
                           message_date(time_of(standing, "answered_at") + utc_offset));
    if (status == VERIFICATION_DEAD || (streak && !member_get(standing, "passed_at")))
        return message_new(N_("[silent_since] The homepage has not answered since %p"),
                           message_date(time_of(streak, "since") + utc_offset));
    if (member_get(standing, "passed_at"))
        return message_new(N_("[passed_but] Automated checks passed on %p, but %s"),
                           message_date(passed), lapse(standing, context));
    return message_new(member_is_true(standing, "is_failing")
                           ? N_("[some_failed_on] Some automated checks failed on %p")
                           : N_("[too_little_on] Too little could be checked on %p"),
                       message_date(time_of(standing, "checked_at") + utc_offset));
}

static json_t *describe(const json_t *state, const Entry *entry, const RuleContext *context)
{
    const json_t *standing = member_get(state, "standing");
    VerificationStatus status = verification_status(standing, context);
    gboolean holds = status == VERIFICATION_VERIFIED;
    json_t *verification = json_pack("{ss}", "status", verification_status_names[status]);
    member_set_message(verification, "summary", summary_of(standing, entry, context));
    member_set(verification, "passed_at",
               json_instant(holds ? time_of(standing, "passed_at") : INSTANT_UNKNOWN));
    member_set(verification, "expires_at",
               json_instant(holds ? expiry(standing, context->settings) : INSTANT_UNKNOWN));
    member_set(verification, "last_run", json_or_null(member_get(state, "last_run")));
    return verification;
}

static json_t *summarise(const Row *row)
{
    if (!row_is_about(row, TOPIC_BATTERY))
        return NULL;
    return json_sprintf("Automated checks: %s", run_outcome_names[run_outcome(row->body)]);
}

char *verification_key(const char *status)
{
    if (!status || text_equal(status, verification_status_names[VERIFICATION_LISTED]))
        return NULL;
    return g_strconcat("verification:", status, NULL);
}

static void index_terms(const json_t *state, G_GNUC_UNUSED const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    const json_t *standing = member_get(state, "standing");
    const gboolean may_be[VERIFICATION_STATUS_COUNT] = {
        [VERIFICATION_VERIFIED] =
            member_get(standing, "passed_at") && has_present_claims(standing, "passed_claims"),
        [VERIFICATION_FAILED] = text_equal(member_text(standing, "answer"), "fail"),
        [VERIFICATION_DEAD] = member_get(standing, "streak") != NULL,
    };
    for (int status = 0; status < VERIFICATION_STATUS_COUNT; status++) {
        g_autofree char *key =
            may_be[status] ? verification_key(verification_status_names[status]) : NULL;
        if (key)
            json_array_append_new(keys, json_string(key));
    }
}

const Axis verification_axis = {
    .name = "verification",
    .version = BATTERY_VERSION,
    .apply = apply,
    .describe = describe,
    .summarise = summarise,
    .index = index_terms,
};

const json_t *verification_standing(const Entry *entry)
{
    return member_get(entry_axis_state(entry, verification_axis.name), "standing");
}

json_t *verification_describe(const Entry *entry, const RuleContext *context)
{
    return describe(entry_axis_state(entry, verification_axis.name), entry, context);
}

gboolean verification_is_scheduled(const Entry *entry)
{
    /* A candidate's runs help the operator who reviews it. */
    return entry_claim(entry, "homepage") &&
           (entry_is_public(entry) || (!entry->hidden && entry->decided_state == STATE_CANDIDATE));
}

Instant verification_due(const Entry *entry, const Settings *settings)
{
    const json_t *standing = verification_standing(entry);
    if (!standing || !has_present_claims(standing, "checked_claims"))
        return entry->added_at;
    double hours = settings_number(settings, "battery.interval_hours");
    if (member_is_true(standing, "is_failing"))
        hours = MIN(hours, settings_number(settings, "battery.failing_interval_hours"));
    return time_of(standing, "checked_at") + (gint64)(hours * HOUR_SECONDS);
}
