#include "rules/reviews/known_checks.h"

#include "base/text.h"

json_t *check_new(const char *id, const json_t *pass, gboolean required, Instant tested_at)
{
    return json_pack("{s:o, s:o, s:b, s:o}", "id", json_text(id), "pass", json_or_null(pass),
                     "required", required, "tested_at", json_instant(tested_at));
}

static gboolean met_login_wall(const json_t *check)
{
    const json_t *trail = member_get(check, "trail");
    double status = member_number(json_array_get(trail, json_array_size(trail) - 1), "status", 0);
    return status == 401 || status == 403;
}

json_t *checks_from_battery(const json_t *run)
{
    const json_t *given = member_get(run, "checks");
    gboolean was_aborted = text_equal(member_text(run, "outcome"), "aborted");
    json_t *checks = json_array();
    for (size_t i = 0; i < json_array_size(given); i++) {
        const json_t *each = json_array_get(given, i);
        const char *result = member_text(each, "result");
        /* A check that does not apply is left out, so that it does not lower the confidence. */
        if (text_equal(result, "skip") && !was_aborted)
            continue;
        const json_t *pass = text_equal(result, "pass")            ? json_true()
                             : was_aborted || met_login_wall(each) ? NULL
                                                                   : json_false();
        const char *name = member_text(each, "id");
        g_autofree char *id = g_strconcat("battery:", name, NULL);
        json_t *check =
            check_new(id, pass, text_equal(name, "homepage"), member_instant(run, "finished_at"));
        member_set_text(check, "evidence", member_text(each, "reason"));
        member_set_text(check, "source", "verification battery");
        json_array_append_new(checks, check);
    }
    return checks;
}

json_t *checks_from_tasks(const json_t *results, Instant tested_at)
{
    json_t *checks = json_array();
    for (size_t i = 0; i < json_array_size(results); i++) {
        const json_t *result = json_array_get(results, i);
        g_autofree char *id = g_strconcat("task:", member_text(result, "id"), NULL);
        json_t *check = check_new(id, member_get(result, "pass"),
                                  member_is_true(result, "required"), tested_at);
        member_set_text(check, "evidence", member_text(result, "reason"));
        member_set_text(check, "source", "task run");
        json_array_append_new(checks, check);
    }
    return checks;
}
