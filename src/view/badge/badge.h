/* What an entry's badges say, and their two forms. */
#pragma once

#include "app/answer_inputs.h"
#include "app/app.h"

typedef enum {
    BADGE_TRUST,
    BADGE_GRADE,
} BadgeKind;

/* What follows the id in the address of a grade badge. */
#define GRADE_BADGE_ENDING "-grade"

typedef struct {
    char *label;
    char *value;
    ShortText date;     /* of the newest evidence, or else of the listing: 2026-05-26 */
    const char *colour; /* six hex digits, dark enough for white text */
    char *description;  /* all of it as a sentence, for those who cannot see it */
} Badge;

/* `inputs`, which may be NULL, is told when the verdict could change. */
Badge *badge_new(App *app, const Entry *entry, BadgeKind kind, AnswerInputs *inputs);
void badge_free(Badge *badge);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Badge, badge_free)

/* The caller frees each result. */
char *badge_svg(const Badge *badge);
json_t *badge_for_shields(const Badge *badge);
