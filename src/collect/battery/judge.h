/* From replies to the results of checks, each with a reason that says what to mend. A page is
 * judged as soon as it comes, so that no run holds one while it waits for another. */
#pragma once

#include "rules/battery/checks.h"
#include "sandbox/parsers/page.h"

typedef struct {
    CheckResult result;
    json_t *reason; /* a message; NULL until it is judged */
    json_t *trail;
} JudgedCheck;

typedef struct {
    json_t *claims;
    json_t *unseen_methods; /* declared auth methods of which there is no sign yet */
    const char *auth_sign;  /* where the last was seen */
    gboolean homepage_answered;
    gboolean homepage_is_shell;
    JudgedCheck checks[CHECK_COUNT];
} Scoresheet;

/* Skips the checks that do not apply, and fails those that need an endpoint and have none. */
void scoresheet_init(Scoresheet *sheet, json_t *claims);
void scoresheet_clear(Scoresheet *sheet);

static inline gboolean scoresheet_is_open(const Scoresheet *sheet, CheckId check)
{
    return sheet->checks[check].reason == NULL;
}

void scoresheet_add_trail(Scoresheet *sheet, CheckId check, const NetResponse *response);

/* Whether the reply for a check is a page that must be read first. `questions` borrows. */
gboolean scoresheet_asks_of_page(const Scoresheet *sheet, CheckId check,
                                 const NetResponse *response, PageQuestions *questions);

/* `page` is NULL if nothing was asked. The first also judges the capabilities, and looks for the
 * auth methods. */
void judge_homepage(Scoresheet *sheet, const NetResponse *response, const PageFacts *page);
void judge_pricing(Scoresheet *sheet, const NetResponse *response, const PageFacts *page);
/* Also looks for the auth methods. */
void judge_endpoint(Scoresheet *sheet, const NetResponse *response);

gboolean scoresheet_wants_oauth_metadata(const Scoresheet *sheet);
void judge_oauth_metadata(Scoresheet *sheet, const NetResponse *response);

/* The run, apart from its times. `abort_reason` is NULL unless it was aborted. The caller unrefs.
 */
json_t *scoresheet_close(Scoresheet *sheet, json_t *abort_reason);
