/* Alerts by webhook, signed as the Standard Webhooks specification says. Each receiver is told of
 * events in order, at least once, and waits at an event that it does not accept. */
#pragma once

#include "app/app.h"

/* `entries` and `events` are lists, or NULL for all entries and for the kinds that call for action.
 * It is told of what happens from now on. Gives {id, url, secret}, which the caller unrefs. */
MUST_CHECK json_t *webhook_add(App *app, const char *url, const json_t *entries,
                               const json_t *events, GError **error);
