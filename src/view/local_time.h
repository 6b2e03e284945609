/* The site's time zone, in which every page and badge gives its dates. */
#pragma once

#include "app/app.h"

/* UTC on a system that lacks the zone. The caller unrefs. */
GTimeZone *site_zone(const App *app);

/* The seconds by which the zone is ahead of UTC at that instant. */
gint64 zone_offset(GTimeZone *zone, Instant instant);

ShortText site_day(const App *app, Instant instant); /* 2026-05-26 */

/* As app_rule_context(), for descriptions that a page will show. */
RuleContext site_rule_context(const App *app);
