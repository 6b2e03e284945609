/* Finding the entry that answers for an id, a URL, a package or a digest, in any Store. */
#pragma once

#include "app/answer_inputs.h"
#include "app/app.h"
#include "rules/policy/ruling.h"

typedef struct {
    Entry *entry;           /* NULL unless a public one answers */
    json_t *document;       /* its ENTRY, or evidence_withheld_entry(), or NULL */
    Package *package;       /* as the target asks for it; NULL when the answer is not about one */
    Evidence *evidence;     /* never NULL */
    const char *matched_by; /* such as "id", "endpoint" or "package" */
    json_t *others;         /* the ids of the first few other public entries that match */
    AnswerInputs *inputs;   /* of the match, and of a ruling on it */
} LookupMatch;

/* `target` is an id, a registry name, a repository or endpoint URL, a digest, an image, or a
 * package as NAME, npm:NAME, pypi:NAME or a purl, or its page. A version, range or tag counts. A
 * stranger's entry answers only when no other matches, and then the oldest does; among other
 * equals, the worst verdict answers. `kind`, unless NULL, is preferred. An empty or overlong target
 * is ERROR_INPUT. The caller frees.
 */
MUST_CHECK LookupMatch *lookup_find(Store *store, const char *target, const char *kind,
                                    const Policy *policy, const RuleContext *context,
                                    GError **error);

/* PRESENCE_DELISTED or PRESENCE_HIDDEN_DENIED when a look-up that finds this entry must deny
 * without showing it; else PRESENCE_PUBLIC, or PRESENCE_NONE for one that it does not show. */
Presence lookup_presence(const Entry *entry, const Policy *policy, const RuleContext *context);

void lookup_match_free(LookupMatch *match);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LookupMatch, lookup_match_free)

/* The operator's policy; see registry_policy.h. It is read afresh, so an edit needs no restart. A
 * faulty file is ERROR_UNAVAILABLE, since it is not the asker's fault. The caller frees. */
MUST_CHECK Policy *lookup_policy(const App *app, GError **error);
