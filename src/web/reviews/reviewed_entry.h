#pragma once

#include "web/route.h"

/* The public entry named by a route's {id}, and its {version}, or REVIEW_CURRENT when the route has
 * none. The caller frees. */
MUST_CHECK Entry *request_reviewed_entry(const Request *request, gint64 *version, GError **error);
