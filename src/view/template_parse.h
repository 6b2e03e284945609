/* A template's text as a list of steps, in one language. */
#pragma once

#include "view/template_filters.h"

typedef enum {
    STEP_TEXT,
    STEP_VALUE,
    STEP_SECTION,
    STEP_INVERTED_SECTION,
    STEP_TEMPLATE,
    STEP_TEMPLATE_BY_VALUE,
} StepKind;

typedef struct {
    StepKind kind;
    char *text; /* to copy; or a template's name; or a filter's argument */
    size_t length;
    GStrv path; /* a.b, split; empty for "." */
    TemplateFilter filter;
    gboolean wants_message; /* the member with its code and values, as base/message.h has it */
    guint inner_count;      /* of the steps that follow, those inside this section */
} Step;

/* An array of Step. The caller unrefs. */
MUST_CHECK GArray *template_parse(const char *text, Locale locale, GError **error);
