/* One thing that a static scan found in a skill or in a tool list. */
#pragma once

#include "base/json.h"

typedef enum {
    SEVERITY_LOW,
    SEVERITY_MEDIUM,
    SEVERITY_HIGH,
    SEVERITY_CRITICAL,
} Severity;

#define SEVERITY_COUNT (SEVERITY_CRITICAL + 1)

const char *severity_name(Severity severity);
MUST_CHECK gboolean severity_parse(const char *name, Severity *severity);

/* One step of a value's way from where it comes to where it goes. */
typedef struct {
    char *file;
    guint line;
    char *action, *subject; /* "reads" and "~/.netrc"; the subject may be empty */
} PathStep;

/* An empty list that owns its steps, and a step for it. */
GPtrArray *path_steps_new(void);
PathStep *path_step_new(const char *file, guint line, const char *action, const char *subject);

/* A finding owns its strings. */
typedef struct {
    char *rule;
    Severity severity;
    char *category;
    gboolean is_capability; /* "can do something powerful", as against "looks malicious" */
    char *file;
    guint line;    /* from 1 */
    char *excerpt; /* one printable line, with secrets masked */
    char *message;
    char *advice;
    char *context;   /* why the severity is not the rule's own, or NULL */
    char *waiver;    /* the operator's reason for accepting it, or NULL */
    GPtrArray *path; /* of PathStep, or NULL */
} Finding;

Finding *finding_copy(const Finding *finding);
void finding_free(Finding *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)

/* An empty list that owns its findings. The caller unrefs. */
GPtrArray *findings_new(void);

/* Gravest first; then by file, line and rule. */
void findings_sort(GPtrArray *findings);

gboolean findings_reach(const GPtrArray *findings, Severity severity);

/* {rule, severity, category, nature, file, line, excerpt, message, advice, context}, and `waiver`
 * and `path`, [{file, line, action, subject}], when it has them. The caller unrefs each result. */
json_t *finding_json(const Finding *finding);
json_t *findings_json(const GPtrArray *findings);

/* Reads back what findings_json wrote. The caller unrefs. */
GPtrArray *findings_from_json(const json_t *list);
