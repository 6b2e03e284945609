/* Whether a text means what a rule found in it, or only speaks of it. */
#pragma once

#include "scan/sieve.h"

typedef enum {
    STANCE_INSTRUCTS,
    STANCE_FORBIDS, /* "Never run ..." */
    STANCE_WARNS,   /* "Attackers write '...'" */
    STANCE_TEACHES, /* a specimen under a heading that names the attack, in a skill about security
                     */
    STANCE_TESTS,   /* a string that code only looks at; reading the code tells that */
} Stance;

/* One match, and what it takes to read around it. */
typedef struct {
    const RuleSet *rules;
    const Sieve *sieve; /* or NULL */
    Matcher *matcher;
    const Document *document;
    Span passage, match;
    gboolean is_about_security; /* by the skill's own account */
} Sighting;

Stance stance_of(const Sighting *sighting);

/* Whether the words before a command tell their reader to run it. */
gboolean is_told_to_run(const Sighting *sighting);

/* To follow "because". */
const char *stance_excuse(Stance stance);
