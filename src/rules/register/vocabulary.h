/* The words from which capabilities are inferred, as sets of rules/register/words.h. */
#pragma once

#include "rules/register/capability.h"

#define READ_VERBS                                                                                 \
    "get list read search find fetch retrieve show describe view lookup look check count inspect " \
    "analyze analyse explain preview estimate validate verify return calculate compute compare "   \
    "simulate suggest summarize summarise is has detect discover diff status info"

#define DELETE_VERBS                                                                               \
    "delete remove rm rmdir del destroy erase purge wipe prune unlink uninstall terminate kill "   \
    "revoke expunge evict discard forget flushall flushdb deregister"

#define WRITE_VERBS                                                                                \
    "write create update edit modify insert upsert append add put patch save move rename replace " \
    "overwrite upload publish send submit assign unassign approve reject cancel dismiss enable "   \
    "disable install restart apply revert restore rollback mkdir grant invite unstar unresolve "   \
    "manage mutate alter provision attach detach reprioritize unsubscribe chmod chown"

/* Nouns too, as in "commit_list", so they count only in a name that has no surer verb. */
#define DOUBTFUL_WRITE_VERBS                                                                       \
    "set post push commit merge fork copy store reply mark star deploy import sync schedule "      \
    "archive reset scale trigger change register book share lock checkout tweet subscribe clone"

/* With these objects, these verbs compute a value and change nothing. */
#define COMPUTING_VERBS "add remove replace merge"
#define COMPUTED_OBJECTS                                                                           \
    "numbers two_number integer sum a_and_b background whitespace watermark noise stopword "       \
    "in_a_string from_a_string from_text in_text"

/* One of `verbs` with one of `objects`, in a name or near each other in a description. */
typedef struct {
    Capability capability;
    const char *what;
    const char *verbs; /* NULL when the object in a name is enough, unless the tool only reads */
    const char *objects;
    const char *unless; /* words that give the object another sense */
} Phrase;

extern const Phrase capability_phrases[]; /* ended by {0} */

/* Parameters that take text, by their whole name. */
typedef struct {
    Capability capability;
    const char *what;
    const char *names;
    const char *described_as; /* optional: words of which its description must have one */
} TellingParameter;

extern const TellingParameter telling_parameters[]; /* ended by {0} */

/* For descriptions in Chinese and Japanese, which are matched as substrings. */
typedef struct {
    Capability capability;
    const char *terms;
} UnspacedTerms;

extern const UnspacedTerms unspaced_terms[]; /* ended by {0} */
