/* "Can I use this, and how do you know?", for the top of an entry's page. `entry` is ENTRY where it
 * is JSON, and the caller unrefs what they give. */
#pragma once

#include "app/answer_inputs.h"
#include "app/app.h"
#include "view/battery/run_view.h"

/* The ruling of /v1/lookup with a `headline`, `advice` and `tone`, and for each reason a `tone` and
 * the `anchor` of its evidence. A faulty policy file gives no ruling, and says so. */
json_t *entry_verdict(const App *app, const json_t *entry);

/* Whether the registry's policy rules it out now, which no list, badge or download may leave
 * unsaid. While the policy is faulty, the default one decides. `inputs` may be NULL. */
gboolean entry_is_denied(const App *app, const Entry *entry, AnswerInputs *inputs);

/* [{label, anchor, result, tone, at}] for each kind of evidence that an entry such as this could
 * have. `at` is null for what nobody has looked at. */
json_t *entry_evidence_rows(const json_t *entry, ChecksLook checks);
