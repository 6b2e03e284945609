/* Ranking skills. This file also defines the step of `publish` that lets a ranking go Live. */
#pragma once

#include "app/app.h"

/* The ranking as it would be now, or under --as-of: {gate, entries}, as ranker_readiness() and
 * ranker_skills() give them. The caller unrefs. */
MUST_CHECK json_t *rank_skills(App *app, GError **error);
