#include "formats/sources/openssf.h"

#include "formats/sources/values.h"

enum {
    MAX_CHECKS = 40
};

static json_t *read_score(const json_t *given)
{
    double score = json_is_number(given) ? json_number_value(given) : -1;
    return score >= 0 && score <= OPENSSF_MAX_SCORE ? json_real(score) : json_null();
}

json_t *openssf_result(const json_t *body)
{
    const json_t *score = member_get(body, "score");
    score = score ? score : member_get(body, "overallScore");
    if (!json_is_number(score) || json_number_value(score) > OPENSSF_MAX_SCORE)
        return NULL;
    const json_t *given = member_get(body, "checks");
    json_t *checks = json_array();
    for (size_t i = 0; i < MIN(json_array_size(given), MAX_CHECKS); i++) {
        const json_t *check = json_array_get(given, i);
        json_t *name = value_short_text(member_text(check, "name"));
        if (name)
            json_array_append_new(checks,
                                  json_pack("{so so so?}", "name", name, "score",
                                            read_score(member_get(check, "score")), "reason",
                                            value_short_text(member_text(check, "reason"))));
    }
    return json_pack("{so so so}", "score", read_score(score), "date",
                     json_instant(member_instant(body, "date")), "checks", checks);
}
