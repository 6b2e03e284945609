/* A list of Gap as a GVariant, and back. */
#pragma once

#include "formats/skills/search.h"

#define GAPS_TYPE "a(msms)"

/* A floating reference. */
GVariant *variant_of_gaps(const GPtrArray *gaps);

void gaps_add_from(GPtrArray *gaps, GVariant *tuple, size_t place);
