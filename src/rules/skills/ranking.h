/* The ranking and its readiness to be published (`gate` in JSON), from the public skills as they
 * stand. */
#pragma once

#include "base/digest.h"
#include "rules/axis.h"

/* Takes skills one at a time, and keeps only what the ranking shows of each. */
typedef struct Ranker Ranker;

/* Borrows the context's settings. */
Ranker *ranker_new(const RuleContext *context);
void ranker_free(Ranker *ranker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranker, ranker_free)

/* Anything but a public skill is passed over. */
void ranker_add(Ranker *ranker, const Entry *entry);

/* Every skill, hottest first and then by id, as {id, name, heat, quality, eligible, lacks, ...}.
 * The caller unrefs. */
json_t *ranker_skills(Ranker *ranker);

/* {passed, eligible, required, skills, min_quality, languages, lacks: [{id, lack, remedy, count}],
 * suggestions: [{settings: [KEY=VALUE], eligible}]}. Each suggestion would pass, and they come only
 * when it is not ready. The caller unrefs. */
json_t *ranker_readiness(const Ranker *ranker);

/* The most places that a ranking has. */
size_t ranker_capacity(const Ranker *ranker);

/* The documents that a Live ranking holds, in order: those of the hottest eligible skills.
 * The caller unrefs. */
json_t *ranker_places(Ranker *ranker);

/* What a ranking's digest is taken over: {id, generated_at, method, languages, min_entries,
 * entry_digests}. It names each document by its digest, so that it still checks when a hidden one
 * is left out. The caller unrefs. */
json_t *ranking_proof(gint64 id, const RuleContext *context, const json_t *places);

#define STATE_LIVE_FRESH "live-fresh"
#define STATE_LIVE_STALE "live-stale"
#define STATE_SNAPSHOT_OFFLINE "snapshot-offline"
#define STATE_UNAVAILABLE "unavailable"

/* {state, generated_at, age_hours, hours_past_sla, sla_hours}. The state is `unavailable`, and the
 * next three are null, for INSTANT_UNKNOWN. The caller unrefs. */
json_t *ranking_freshness(Instant generated_at, const RuleContext *context);
