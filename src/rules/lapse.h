/* Results that run out with time. Expiry needs no row to take effect, but an alert needs an event,
 * so each lapse is recorded once. */
#pragma once

#include "rules/axis.h"

/* An observation, {what: "verification" or "review", at}. */
#define TOPIC_LAPSE "lapse"

/* The body of the earliest lapse, past or future, that is not yet recorded; NULL when there is
 * none. The caller unrefs. */
json_t *lapse_next(const Entry *entry, const Settings *settings);

/* When time alone next changes its ENTRY; G_MAXINT64 for never. */
Instant lapse_after(const Entry *entry, const RuleContext *context);
