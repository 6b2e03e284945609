/* An operator's acceptance of findings. Waivers come from the operator's files only, never from
 * the skill that is being scanned. */
#pragma once

#include "formats/skills/skill.h"
#include "record/waiver.h"
#include "scan/rule.h"

/* Adds those of one file that have not expired by `now`. The file may be a policy. Errors name
 * `origin` and the line. */
MUST_CHECK gboolean waivers_add(GPtrArray *waivers, const char *text, const char *origin,
                                const RuleSet *rules, Instant now, GError **error);

/* The reason given by the first waiver that covers the finding, or NULL. */
const char *waivers_reason(const GPtrArray *waivers, const Skill *skill, const Finding *finding);
