/* Telling the registry what a project or a machine uses. */
#pragma once

#include "app/gate/gate.h"

/* Fails unless the run's facts are from a registry that can be written to. */
MUST_CHECK gboolean reporting_check(const GateRequest *request, GError **error);

/* Names, files, packages, addresses and digests go; no configuration does. */
MUST_CHECK gboolean reporting_send(const Gate *gate, const char *name, GError **error);
