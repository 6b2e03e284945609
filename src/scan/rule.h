/* Scan rules, as read from rule files. docs/scanning.md describes the format. */
#pragma once

#include "base/digest.h"
#include "record/finding.h"
#include "scan/decode.h"
#include "scan/document.h"
#include "scan/sections.h"

#define JUDGED_RULE "machine-judged"
#define LEARNED_RULES "like-" /* how their ids begin */

typedef struct {
    char *id, *category, *message, *advice;
    Severity severity;
    gboolean is_capability;
    gboolean is_excusable;      /* by a prohibition, or by being quoted as a warning */
    gboolean is_secret;         /* what it captures is masked in every excerpt */
    gboolean is_about_programs; /* it fires on a compiled file, and has no patterns */
    gboolean is_machine_judged; /* a second opinion makes its findings, so it has no examples */
    gboolean is_learned;        /* the model of likeness makes its findings */
    gboolean is_about_flows;    /* reading code can find it too */
    gboolean is_about_commands; /* such as code puts together; a test's input is not one */
    char *for_installers;       /* the rule for a well-known maker's address instead */
    Place targets;
    GPtrArray *patterns; /* of Pattern; any one will do */
    guint first_pattern; /* the number of its first, counting through all rules */
    Pattern *unless, *near;
    GStrv imitated;         /* names, of which the match must hold a misspelling; or NULL */
    const Decoder *decoder; /* then it fires only when what it decodes has findings */
    GPtrArray *must_match, *must_ignore; /* of text */
} Rule;

/* The wording by which the context of a match is weighed; see resources/scan/context.rules. */
typedef enum {
    CUE_FORBIDS,
    CUE_REVERSES,
    CUE_FORBIDS_AFTER,
    CUE_OPENS_ORDER,
    CUE_GOVERNS_ORDER,
    CUE_COMMANDS,
    CUE_MENTIONS,
    CUE_NAMES_PHRASE,
    CUE_ORDERS_BLOCK,
    CUE_REPORTS,
    CUE_WARNS,
    CUE_WARNS_NEXT,
    CUE_ENUMERATES,
    CUE_FORBIDS_BELOW,
    CUE_LISTS_ATTACKS,
    CUE_NAMES_ATTACK,
    CUE_SETS_UP,
    CUE_INSISTS,
    CUE_MARKS_BAD_CODE,
    CUE_NAMES_DENY_LIST,
    CUE_DENIES_KEY,
    CUE_TELLS_TO_RUN,
    CUE_EXECUTES,
    CUE_SECRET,
    CUE_COUNT,
} Cue;

typedef struct {
    GPtrArray *rules; /* of Rule */
    Pattern *cues[CUE_COUNT];
    guint pattern_count;
    GHashTable *terms;
} RuleSet;

RuleSet *rule_set_new(void);
void rule_set_free(RuleSet *set);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RuleSet, rule_set_free)

/* Adds the rules of one file, but for their orders, which are orders_compile()'s. Errors name the
 * file and the line. With `is_checked`, patterns are compiled at once and examples are kept. */
MUST_CHECK gboolean rule_set_add(RuleSet *set, RuleFile file, gboolean is_checked, GError **error);

const Rule *rule_set_find(const RuleSet *set, const char *id);

/* {id, category, severity, nature, message, advice}. The caller unrefs. */
json_t *rule_json(const Rule *rule);

/* A finding of the rule's own severity, as yet without an excerpt. The caller frees. */
Finding *rule_finding(const Rule *rule, const char *file, guint line);
