/* What the templates show of a scorecard. A scorecard may be a stranger's, so every value is copied
 * by name and by type. The caller unrefs each result. */
#pragma once

#include "app/app.h"

/* The context of the "review" template. `version` may be REVIEW_CURRENT. */
MUST_CHECK json_t *scorecard_page(App *app, const Entry *entry, gint64 version, GError **error);

/* The public entries whose reviews compare themselves to this one:
 * [{slug, name, preferred_for_axis, review}]. */
MUST_CHECK json_t *compared_from(App *app, const Entry *entry, GError **error);
