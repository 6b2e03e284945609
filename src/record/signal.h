/* The measurements that feed the scores. */
#pragma once

#include "base/json.h"

typedef enum {
    SIGNAL_STARS,
    SIGNAL_FORKS,
    SIGNAL_PUSHED_AT,
    SIGNAL_COMMITS,
    SIGNAL_LICENSE,
    SIGNAL_ARCHIVED,
    SIGNAL_DOWNLOADS,
    SIGNAL_OPENSSF_SCORE,
    SIGNAL_PROVENANCE,
    SIGNAL_SIGNED_RATIO,
    SIGNAL_MENTIONS,
    SIGNAL_PUBLIC_ACTIONS,
    SIGNAL_REPO_GONE, /* private or deleted */

    /* Details, from which other signals and axes are derived. */
    SIGNAL_REPO_IDENTITY, /* {id, name}, as GitHub has them */
    SIGNAL_OPENSSF_REPORT,
    SIGNAL_NPM_RELEASE,
    SIGNAL_NPM_PROVENANCE,
    SIGNAL_NPM_DOWNLOADS,
    SIGNAL_PYPI_RELEASE,
    SIGNAL_PYPI_PROVENANCE,
    SIGNAL_PYPI_DOWNLOADS,
    SIGNAL_ADVISORIES,
    SIGNAL_BACKLINK,
} SignalId;
enum {
    SIGNAL_COUNT = SIGNAL_BACKLINK + 1
};

typedef enum {
    SIGNAL_TYPE_COUNT,
    SIGNAL_TYPE_NUMBER, /* from 0 to its maximum */
    SIGNAL_TYPE_FLAG,
    SIGNAL_TYPE_TIME, /* RFC 3339 text */
    SIGNAL_TYPE_LICENSE,
} SignalType;

/* What a signal measures. When that claim changes, the old measurement is of something else. */
typedef enum {
    SUBJECT_REPO,
    SUBJECT_PACKAGES,
    SUBJECT_NPM_PACKAGE,
    SUBJECT_PYPI_PACKAGE,
    SUBJECT_LINKS, /* the repository and the packages */
    SUBJECT_SEARCH_TERM,
    SUBJECT_FINGERPRINTS,
} SignalSubject;

typedef struct {
    const char *name;
    const char *label;
    SignalType type;
    SignalSubject subject;
    double maximum;
    gboolean is_internal; /* not a roster column */
    gboolean is_detail;   /* any JSON value, whatever its type says; an axis shows it */
} SignalDefinition;

extern const SignalDefinition signal_definitions[SIGNAL_COUNT];

/* The SignalId of that name, or -1. */
int signal_find(const char *name);

typedef enum {
    OUTCOME_NONE, /* never asked */
    OUTCOME_OK,
    OUTCOME_ABSENT, /* the source says there is none */
    OUTCOME_NOT_APPLICABLE,
    OUTCOME_UNAVAILABLE, /* the source failed */
    OUTCOME_ERROR,       /* we failed */
} Outcome;

const char *outcome_name(Outcome outcome); /* NULL for OUTCOME_NONE */
Outcome outcome_parse(const char *name);
gboolean outcome_is_failure(Outcome outcome);

typedef struct {
    json_t *value;       /* the last good one; NULL while unknown */
    Instant observed_at; /* of the last answer, which a failure is not */
    char *source;
    gboolean imported; /* gathered elsewhere */
    Outcome outcome;   /* of the latest attempt */
    json_t *reason;    /* a message on why that attempt gave no value */
} Signal;

void signal_clear(Signal *signal);

/* {value, observed_at, source, outcome}, and {imported, reason} if set. The caller unrefs. */
json_t *signal_to_json(const Signal *signal);
void signal_from_json(Signal *signal, const json_t *json);
