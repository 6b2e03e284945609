/* Waivers of the registry's policy that cannot do what their author meant. */
#pragma once

#include "app/app.h"
#include "rules/policy/policy.h"

/* Refuses a waiver that names no entry, or covers what is surely a slip for a scan's rule. */
MUST_CHECK gboolean waivers_check(App *app, const Policy *policy, GError **error);

/* A message for each of those, and for each other thing covered that is no code, rule or advisory.
 * The caller unrefs. */
MUST_CHECK json_t *waivers_doubts(App *app, const Policy *policy, GError **error);
