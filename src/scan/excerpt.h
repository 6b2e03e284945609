/* The few words shown with a finding. */
#pragma once

#include "scan/stance.h"

/* One printable line around the match. Every secret in it is masked, whichever rule matched.
 * The caller frees. */
char *excerpt_of(const Sighting *sighting);

/* The same, without the words around it. */
char *excerpt_of_match(const Sighting *sighting);
