/* A second opinion from a model at an OpenAI-compatible endpoint. It can only add findings, and
 * each must quote a passage that is really there. */
#pragma once

#include "app/app.h"
#include "scan/scanner.h"

#define OPINION_MAX_BYTES MEBIBYTE
#define OPINION_REQUEST_BYTES (24 * 1024)

/* Threads may share one; they take turns. */
typedef struct Opinion Opinion;

/* Leaves `*opinion` NULL unless the opinion.* settings name a model. The caller frees. */
MUST_CHECK gboolean opinion_open(const App *app, Opinion **opinion, GError **error);
void opinion_free(Opinion *opinion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Opinion, opinion_free)

/* Adds to the skill's scan. A failure becomes a gap. */
void opinion_on_skill(Opinion *opinion, const Scanner *scanner, const Skill *skill,
                      SkillScan *scan);

/* Adds to the findings about a survey's lists, and keeps them in order. */
MUST_CHECK gboolean opinion_on_survey(Opinion *opinion, const Scanner *scanner,
                                      const json_t *survey, GPtrArray *findings, GError **error);
