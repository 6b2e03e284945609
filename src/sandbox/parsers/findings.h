/* Findings on their way from a child. */
#pragma once

#include "record/finding.h"

/* An "s". */
GVariant *variant_of_findings(const GPtrArray *findings);

/* Adds those at that place in a reply. FALSE when they make no sense. */
gboolean findings_add_from(GPtrArray *findings, GVariant *reply, size_t place);
