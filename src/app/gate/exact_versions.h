/* Writes the release that each tag or range gives now into the file that declares the launch. */
#pragma once

#include "app/gate/gate.h"

/* Whether the use's own declaration has a resolved launch without an exact version. */
gboolean use_can_be_made_exact(const Use *use);

/* It says what it wrote, and what it could not. */
MUST_CHECK gboolean use_write_exact_versions(const Gate *gate, const Use *use, GError **error);
