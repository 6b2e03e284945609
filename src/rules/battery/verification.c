#include "rules/battery/verification.h"

#include "base/message.h"
#include "base/text.h"
#include "rules/lifecycle.h"

const char *const verification_status_names[VERIFICATION_STATUS_COUNT] = {"verified", "listed",
                                                                          "failed", "dead"};

typedef struct {
    json_t *last_run;
    gboolean has_standing;
    CheckStanding standing;
} VerificationState;

static void read_state(void *state, const json_t *json)
{
    const json_t *standing = member_get(json, "standing");
    VerificationState *held = state;
    held->last_run = json_incref(member_get(json, "last_run"));
    held->has_standing = standing != NULL;
    if (standing)
        held->standing = check_standing_from_json(standing);
}

static void write_state(json_t *json, const void *state)
{
    const VerificationState *held = state;
    member_set(json, "last_run", json_incref(held->last_run));
    if (held->has_standing)
        member_set(json, "standing", check_standing_json(&held->standing));
}

static void clear_state(void *state)
{
    VerificationState *held = state;
    json_decref(held->last_run);
    check_standing_clear(&held->standing);
}

static const StateForm form = {sizeof(VerificationState), read_state, write_state, clear_state};

static json_t *change_in_words(const CheckStanding *before, RunOutcome outcome)
{
    if (outcome == RUN_PASS)
        return message_new(N_("[checks_passed] Automated checks passed"));
    if (outcome == RUN_FAIL)
        return message_new(N_("[checks_failed] Automated checks failed"));
    if (outcome == RUN_PARTIAL)
        return message_new(before && before->outcome == RUN_PASS
                               ? N_("[checks_slipped] Automated checks no longer all pass")
                               : N_("[checks_partial] Automated checks passed in part"));
    return message_new(before ? N_("[homepage_stopped] The homepage stopped answering")
                              : N_("[homepage_never_answered] The homepage did not answer"));
}

static void report_change(const CheckStanding *before, RunOutcome outcome, json_t *events)
{
    if (before ? before->outcome != outcome : outcome != RUN_PARTIAL)
        member_set_text(events_add(events, "verification", change_in_words(before, outcome)),
                        "outcome", run_outcome_names[outcome]);
}

static json_t *without_trails(const json_t *run)
{
    json_t *brief = json_object(), *checks = json_array(), *check;
    members_copy(brief, run, "outcome", "reason", "finished_at", "version");
    member_set_message(brief, "reason", member_message(run, "reason"));
    size_t i;
    json_array_foreach(member_get(run, "checks"), i, check) {
        json_t *kept = json_object();
        members_copy(kept, check, "id", "result");
        member_set_message(kept, "reason", member_message(check, "reason"));
        json_array_append_new(checks, kept);
    }
    member_set(brief, "checks", checks);
    return brief;
}

static void apply(void *state, const Row *row, const Entry *entry, json_t *events)
{
    VerificationState *held = state;
    gboolean is_run = row->type == ROW_OBSERVATION && row_is_about(row, TOPIC_BATTERY);
    if (is_run) {
        json_decref(held->last_run);
        held->last_run = without_trails(row->body);
    }
    if (is_run && run_outcome(row->body) != RUN_ABORTED) {
        report_change(held->has_standing ? &held->standing : NULL, run_outcome(row->body), events);
        check_standing_take_run(&held->standing, row->body, row->at);
        held->has_standing = TRUE;
    }
    if (held->has_standing && (is_run || row_is_about(row, TOPIC_CLAIMS))) {
        held->standing.claims = checked_claims_digest(entry->claims);
        held->standing.has_homepage = entry_claim(entry, "homepage") != NULL;
    }
}

static gboolean is_death(const Streak *streak, const Settings *settings)
{
    return streak_is_at_least(streak, settings_number(settings, "battery.dead_after_runs"),
                              settings_number(settings, "battery.dead_after_hours") * HOUR_SECONDS);
}

static Instant expiry(const CheckStanding *standing, const Settings *settings)
{
    return standing->passed_at +
           (gint64)(settings_number(settings, "battery.valid_days") * DAY_SECONDS);
}

/* What has happened since the pass to make it stop counting, or NULL. */
static const char *lapse(const CheckStanding *standing, const RuleContext *context)
{
    for (guint i = 0; standing->outages && i < standing->outages->len; i++)
        if (is_death(&g_array_index(standing->outages, Streak, i), context->settings))
            return "the homepage has since been down for a long time";
    if (!text_equal(standing->passed_claims.hex, standing->claims.hex))
        return "the details that were checked have since changed";
    if (standing->answer != ANSWER_2XX)
        return "the homepage has since stopped loading";
    return context->now >= expiry(standing, context->settings) ? "that has expired" : NULL;
}

VerificationStatus verification_status(const CheckStanding *standing, const RuleContext *context)
{
    if (!standing || !standing->has_homepage)
        return VERIFICATION_LISTED;
    if (is_death(&standing->streak, context->settings))
        return VERIFICATION_DEAD;
    if (standing->answer == ANSWER_FAIL)
        return VERIFICATION_FAILED;
    return standing->has_pass && !lapse(standing, context) ? VERIFICATION_VERIFIED
                                                           : VERIFICATION_LISTED;
}

VerificationStatus verification_first_status(RunOutcome outcome)
{
    if (outcome == RUN_PASS)
        return VERIFICATION_VERIFIED;
    return outcome == RUN_FAIL ? VERIFICATION_FAILED : VERIFICATION_LISTED;
}

/* What happened, in words that cannot be taken for an endorsement. The caller unrefs. */
static json_t *summary_of(const CheckStanding *standing, const Entry *entry,
                          const RuleContext *context)
{
    gint64 utc_offset = context->utc_offset;
    VerificationStatus status = verification_status(standing, context);

    if (!entry_claim(entry, "homepage"))
        return json_string(N_("Not checked, since no homepage is declared"));
    if (!standing)
        return json_string(N_("Not checked yet"));
    gboolean is_silent = standing->streak.runs > 0;
    Instant passed = standing->passed_at + utc_offset;
    if (status == VERIFICATION_VERIFIED && (is_silent || standing->is_failing))
        return message_new(N_("[passed_but] Automated checks passed on %p, but %s"),
                           message_date(passed),
                           is_silent ? N_("the latest run got no answer")
                                     : N_("some of them failed in the latest run"));
    if (status == VERIFICATION_VERIFIED)
        return message_new(N_("[passed_on] Automated checks passed on %p"), message_date(passed));
    if (status == VERIFICATION_FAILED)
        return message_new(N_("[failed_on] Automated checks failed on %p"),
                           message_date(standing->answered_at + utc_offset));
    if (status == VERIFICATION_DEAD || (is_silent && !standing->has_pass))
        return message_new(N_("[silent_since] The homepage has not answered since %p"),
                           message_date(standing->streak.since + utc_offset));
    if (standing->has_pass)
        return message_new(N_("[passed_but] Automated checks passed on %p, but %s"),
                           message_date(passed), lapse(standing, context));
    return message_new(standing->is_failing
                           ? N_("[some_failed_on] Some automated checks failed on %p")
                           : N_("[too_little_on] Too little could be checked on %p"),
                       message_date(standing->checked_at + utc_offset));
}

static json_t *describe(G_GNUC_UNUSED const void *state, const Entry *entry,
                        const RuleContext *context)
{
    const CheckStanding *standing = verification_standing(entry);
    VerificationStatus status = verification_status(standing, context);
    gboolean holds = status == VERIFICATION_VERIFIED;
    json_t *verification = json_pack("{ss}", "status", verification_status_names[status]);
    member_set_message(verification, "summary", summary_of(standing, entry, context));
    member_set(verification, "passed_at",
               json_instant(holds ? standing->passed_at : INSTANT_UNKNOWN));
    member_set(verification, "expires_at", json_instant(verification_expires_at(entry, context)));
    member_set(verification, "last_run", json_or_null(verification_last_run(entry)));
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

static void index_terms(G_GNUC_UNUSED const void *state, const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    const CheckStanding *standing = verification_standing(entry);
    if (!standing)
        return;
    const gboolean may_be[VERIFICATION_STATUS_COUNT] = {
        [VERIFICATION_VERIFIED] =
            standing->has_pass && text_equal(standing->passed_claims.hex, standing->claims.hex),
        [VERIFICATION_FAILED] = standing->answer == ANSWER_FAIL,
        [VERIFICATION_DEAD] = standing->streak.runs > 0,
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
    .form = &form,
    .apply = apply,
    .describe = describe,
    .summarise = summarise,
    .index = index_terms,
};

const CheckStanding *verification_standing(const Entry *entry)
{
    const VerificationState *held = entry_axis_state(entry, verification_axis.name);
    return held && held->has_standing ? &held->standing : NULL;
}

const json_t *verification_last_run(const Entry *entry)
{
    const VerificationState *held = entry_axis_state(entry, verification_axis.name);
    return held ? held->last_run : NULL;
}

Instant verification_expires_at(const Entry *entry, const RuleContext *context)
{
    const CheckStanding *standing = verification_standing(entry);
    return verification_status(standing, context) == VERIFICATION_VERIFIED
               ? expiry(standing, context->settings)
               : INSTANT_UNKNOWN;
}

gboolean verification_is_scheduled(const Entry *entry)
{
    /* A candidate's runs help the operator who reviews it. */
    return entry_claim(entry, "homepage") &&
           (entry_is_public(entry) || (!entry->hidden && entry->decided_state == STATE_CANDIDATE));
}

Instant verification_due(const Entry *entry, const Settings *settings)
{
    const CheckStanding *standing = verification_standing(entry);
    if (!standing || !text_equal(standing->checked_claims.hex, standing->claims.hex))
        return entry->added_at;
    double hours = settings_number(settings, "battery.interval_hours");
    if (standing->is_failing)
        hours = MIN(hours, settings_number(settings, "battery.failing_interval_hours"));
    return standing->checked_at + (gint64)(hours * HOUR_SECONDS);
}
