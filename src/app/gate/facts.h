/* Where the gate learns what a registry knows. */
#pragma once

#include "app/app.h"
#include "rules/company/decision.h"
#include "rules/policy/evidence.h"

/* With nothing set, the data folder serves. Only the default one may be without a registry. */
typedef struct {
    gboolean lock_only;
    const char *registry_url;
    const char *export_path;
    const json_t *key_paths; /* of the export */
} FactsChoice;

typedef enum {
    FACTS_FROM_LOCK,
    FACTS_FROM_DATA,
    FACTS_FROM_REGISTRY,
    FACTS_FROM_EXPORT,
} FactsSource;

/* "lock", "data", "registry" or "export". */
const char *facts_source_name(FactsSource source);

typedef struct {
    Evidence *evidence;      /* never NULL */
    const Policy *operators; /* NULL when the operator has kept to the defaults */
} Fact;

typedef struct Facts Facts;

/* Fails on bad usage alone. A source that cannot be opened has a failure. The caller frees. */
MUST_CHECK Facts *facts_open(App *app, const FactsChoice *choice, GError **error);
void facts_free(Facts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Facts, facts_free)

FactsSource facts_source(const Facts *facts);

/* Why the source stopped answering, or NULL. After a failure it is not asked again. */
const char *facts_failure(const Facts *facts);

/* The operator's policy, for things that no registry lists; NULL as in a Fact. */
const Policy *facts_policy(const Facts *facts);

/* The company's decisions; of a remote registry, those that bear on what has been asked. */
DecisionBook *facts_decisions(const Facts *facts);

/* Says that a target will be asked about, so that a remote registry gets several at a time. */
void facts_expect(Facts *facts, const char *target, const char *kind);

/* Borrowed. It has no entry when the source has failed. `kind` may be NULL. */
const Fact *facts_about(Facts *facts, const char *target, const char *kind);

/* The same one's evidence, for the gate to add what it has learnt itself. */
Evidence *facts_to_amend(Facts *facts, const char *target, const char *kind);
