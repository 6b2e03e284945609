/* Asking OSV about many packages at once. */
#pragma once

#include "collect/sources/survey.h"
#include "record/advisory.h"

typedef struct {
    Package *package; /* a public one. With no exact version, every advisory is asked for */
    GPtrArray *known; /* optional: what an earlier answer gave, which spares requests */

    GPtrArray *advisories; /* NULL when the list could not be had */
    GError *error;         /* also set when an advisory is listed without its details */
} OsvQuestion;

/* An empty list of OsvQuestion, which owns all their members. The caller unrefs. */
GArray *osv_questions_new(void);

/* Copies the package, with this version, which may be NULL. The result lasts until the next is
 * added. */
OsvQuestion *osv_questions_add(GArray *questions, const Package *package, const char *version);

void osv_ask(Survey *survey, GArray *questions);
