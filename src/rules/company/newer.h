/* Whether a launch with no exact version could move on to a version that a decision covers. */
#pragma once

#include "rules/company/naming.h"

/* Whether some version above `known` fits both namings of one package. A tag fits any version.
 * Images have no order, so this is FALSE for them. */
gboolean naming_reaches_newer(const Naming *scope, const Naming *asked, const char *known);
