#include "rules/battery/check_standing.h"

#include "base/text.h"

static const char *const answer_names[] = {
    [ANSWER_NONE] = "", [ANSWER_2XX] = "2xx", [ANSWER_OTHER] = "other", [ANSWER_FAIL] = "fail"};

void check_standing_clear(CheckStanding *standing)
{
    g_clear_pointer(&standing->outages, g_array_unref);
}

gboolean streak_is_at_least(const Streak *streak, double runs, double seconds)
{
    return streak->runs > 0 && (double)streak->runs >= runs && (double)streak->seconds >= seconds;
}

static Digest digest_in(const json_t *object, const char *key)
{
    Digest digest = {""};
    if (member_text(object, key))
        g_strlcpy(digest.hex, member_text(object, key), sizeof digest.hex);
    return digest;
}

static void add_outage(CheckStanding *standing, Streak outage)
{
    if (!standing->outages)
        standing->outages = g_array_new(FALSE, FALSE, sizeof(Streak));
    g_array_append_val(standing->outages, outage);
}

/* Remembers the streak unless an earlier one was at least as bad. */
static void end_streak(CheckStanding *standing)
{
    const Streak *streak = &standing->streak;
    gboolean is_worse = streak->runs > 0 && standing->has_pass;
    for (guint i = 0; is_worse && standing->outages && i < standing->outages->len; i++)
        is_worse = !streak_is_at_least(&g_array_index(standing->outages, Streak, i),
                                       (double)streak->runs, (double)streak->seconds);
    if (is_worse)
        add_outage(standing, *streak);
    standing->streak = (Streak){0};
}

static void take_answer(CheckStanding *standing, const json_t *run, Instant at)
{
    RunAnswer answer = run_result(run, CHECK_HOMEPAGE) == RESULT_PASS ? ANSWER_2XX : ANSWER_OTHER;
    standing->answer = standing->outcome == RUN_FAIL ? ANSWER_FAIL : answer;
    standing->answered_at = at;
    end_streak(standing);
    if (standing->outcome == RUN_PARTIAL)
        return;
    g_clear_pointer(&standing->outages, g_array_unref);
    standing->has_pass = standing->outcome == RUN_PASS;
    standing->passed_at = at;
    standing->passed_claims = standing->checked_claims;
}

void check_standing_take_run(CheckStanding *standing, const json_t *run, Instant at)
{
    standing->outcome = run_outcome(run);
    standing->is_failing = FALSE;
    for (CheckId check = 0; check < CHECK_COUNT; check++)
        standing->is_failing |= run_result(run, check) == RESULT_FAIL;
    standing->checked_at = at;
    standing->checked_claims = digest_in(run, "claims_digest");
    Instant since = standing->streak.runs > 0 ? standing->streak.since : at;
    if (standing->outcome == RUN_UNREACHABLE)
        standing->streak = (Streak){standing->streak.runs + 1, since, MAX(at - since, 0)};
    else
        take_answer(standing, run, at);
}

static json_t *streak_json(const Streak *streak)
{
    return json_pack("{sI sI sI}", "runs", (json_int_t)streak->runs, "since",
                     (json_int_t)streak->since, "seconds", (json_int_t)streak->seconds);
}

static void set_digest(json_t *json, const char *key, const Digest *digest)
{
    member_set_text(json, key, *digest->hex ? digest->hex : NULL);
}

json_t *check_standing_json(const CheckStanding *standing)
{
    json_t *json =
        json_pack("{ss sb sI sb}", "outcome", run_outcome_names[standing->outcome], "is_failing",
                  standing->is_failing, "checked_at", (json_int_t)standing->checked_at,
                  "has_homepage", standing->has_homepage);
    set_digest(json, "checked_claims", &standing->checked_claims);
    set_digest(json, "claims", &standing->claims);
    if (standing->answer != ANSWER_NONE) {
        member_set_text(json, "answer", answer_names[standing->answer]);
        member_set(json, "answered_at", json_integer(standing->answered_at));
    }
    if (standing->has_pass) {
        member_set(json, "passed_at", json_integer(standing->passed_at));
        set_digest(json, "passed_claims", &standing->passed_claims);
    }
    if (standing->streak.runs > 0)
        member_set(json, "streak", streak_json(&standing->streak));
    if (standing->outages)
        member_set(json, "outages", json_array());
    for (guint i = 0; standing->outages && i < standing->outages->len; i++)
        json_array_append_new(member_get(json, "outages"),
                              streak_json(&g_array_index(standing->outages, Streak, i)));
    return json;
}

static Streak streak_from_json(const json_t *json)
{
    return (Streak){member_integer(json, "runs", 0), member_integer(json, "since", 0),
                    member_integer(json, "seconds", 0)};
}

CheckStanding check_standing_from_json(const json_t *json)
{
    int answer =
        text_position(member_text(json, "answer"), answer_names, G_N_ELEMENTS(answer_names));
    CheckStanding standing = {
        .outcome = run_outcome(json),
        .is_failing = member_is_true(json, "is_failing"),
        .checked_at = member_integer(json, "checked_at", 0),
        .checked_claims = digest_in(json, "checked_claims"),
        .answer = (RunAnswer)MAX(answer, ANSWER_NONE),
        .answered_at = member_integer(json, "answered_at", 0),
        .has_pass = member_get(json, "passed_at") != NULL,
        .passed_at = member_integer(json, "passed_at", 0),
        .passed_claims = digest_in(json, "passed_claims"),
        .streak = streak_from_json(member_get(json, "streak")),
        .claims = digest_in(json, "claims"),
        .has_homepage = member_is_true(json, "has_homepage"),
    };
    const json_t *outages = member_get(json, "outages");
    for (size_t i = 0; i < json_array_size(outages); i++)
        add_outage(&standing, streak_from_json(json_array_get(outages, i)));
    return standing;
}
