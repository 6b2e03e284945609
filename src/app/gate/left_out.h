/* A project's own policy can leave a path out of its lock, but not out of the company's reach. */
#pragma once

#include "app/gate/gate.h"

/* Adds an item for each use on such a path that the operator's policy or a block denies. */
MUST_CHECK gboolean gate_report_left_out(const Gate *gate, GError **error);
