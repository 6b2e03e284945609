/* The trust score, its ceiling, the health score and the evidence grade. The figures are those of
 * HVTracker's Listing Lifecycle Specification 0.1. */
#pragma once

#include "record/entry.h"

#define TRUST_VERSION "0.1"

typedef enum {
    DIMENSION_ACTIVITY,
    DIMENSION_ADOPTION,
    DIMENSION_TRANSPARENCY,
    DIMENSION_SAFETY,
    DIMENSION_IDENTITY, /* from the grade and the state; it has no terms */
} Dimension;
enum {
    DIMENSION_COUNT = DIMENSION_IDENTITY + 1
};

typedef enum {
    SHAPE_DECAY,     /* all for a push on the day, nothing after `reference` days */
    SHAPE_LOGARITHM, /* all from `reference` up */
    SHAPE_SHARE,     /* in proportion, out of `reference` */
    SHAPE_PRESENCE,  /* all or nothing */
} TermShape;

typedef struct {
    SignalId signal;
    TermShape shape;
    double maximum;
    double reference;
    Dimension dimension; /* of a trust term */
} Term;

/* Each is ended by a term whose maximum is 0. */
extern const Term trust_terms[];
extern const Term health_terms[];

typedef struct {
    const char *letter;
    int signal_types; /* at least */
    double points;
} Grade;

extern const Grade grades[]; /* best first; ended by {0} */

/* One version of the scores; see rules/method.h. Functions that take none use the present one. */
typedef struct TrustMethod {
    const char *version;
    const Term *terms, *health_terms;
    const Grade *grades;
    const struct TrustMethod *previous;
} TrustMethod;

extern const TrustMethod present_trust;

typedef enum {
    EVIDENCE_REPOSITORY,
    EVIDENCE_DOWNLOADS,
    EVIDENCE_SUPPLY_CHAIN,
    EVIDENCE_PUBLIC_ACTIONS,
    EVIDENCE_MENTIONS,
} EvidenceType;
enum {
    EVIDENCE_TYPE_COUNT = EVIDENCE_MENTIONS + 1
};

typedef struct {
    gboolean is_scored; /* FALSE without a repository; only the grade then means anything */
    double score;
    double dimensions[DIMENSION_COUNT];
    gboolean has_evidence[EVIDENCE_TYPE_COUNT];
    const Grade *grade;
} Trust;

/* A set of signals, a bit for each. */
typedef unsigned SignalSet;
#define SIGNAL_BIT(id) (1U << (id))

Trust trust_of(const Entry *entry);

/* Whether any input is known. A score made of nothing but unknowns is not to be shown as low. */
gboolean trust_is_measured(const Entry *entry);

/* As if those signals came in at their best. */
Trust trust_assuming(const Entry *entry, SignalSet at_best);
Trust trust_by(const TrustMethod *method, const Entry *entry, SignalSet at_best);

/* The signals without a value, apart from those that cannot have one. */
SignalSet unknown_signals(const Entry *entry);

/* Means something only when the trust is scored. */
double health_of(const Entry *entry);

/* {score, ceiling, grade, breakdown, version} and {score}. The caller unrefs. */
json_t *trust_to_json(const Entry *entry);
json_t *health_to_json(const Entry *entry);
json_t *trust_json_by(const TrustMethod *method, const Entry *entry);
json_t *health_json_by(const TrustMethod *method, const Entry *entry);

/* The parts, for explanations. */
double term_points(const Term *term, const Entry *entry); /* not rounded */
double state_points(State state);
double dimension_maximum(const TrustMethod *method, Dimension dimension);
const char *dimension_name(Dimension dimension);
const char *evidence_type_label(EvidenceType type);
gboolean licence_counts(const json_t *licence);

/* From the push to its observation, so that evidence we failed to refresh is old, not bad. */
gint64 days_since_push(const Signal *push);

/* As printf rounds, which round(x * 10) / 10 does not. */
double round_to_tenths(double value);
