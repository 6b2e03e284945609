/* Linked into a copy of the program, so that it scores as a later release might. */
#include "rules/trust.h"

/* The linker gives these names: the first to the program's own method, and the second to what
 * stands in for it. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern const TrustMethod __real_present_trust;

static const Term only_stars[] = {{SIGNAL_STARS, SHAPE_LOGARITHM, 20, 100, DIMENSION_ADOPTION},
                                  {0}};

const TrustMethod __wrap_present_trust = {"next", only_stars, only_stars, grades,
                                          &__real_present_trust};
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
