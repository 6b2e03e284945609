/* `assay inspect` of a package. */
#pragma once

#include "cli/command.h"

/* Whether the target is a purl, an image, a package's archive or a folder. */
gboolean inspect_target_is_package(const char *target);

/* Fails, with what to write instead, for a package's bare name or the command that launches it. */
MUST_CHECK gboolean inspect_check_file_target(const char *target, GError **error);

/* The report. `*survey` and `*inspection` take what `--save` and `--record` need. `baseline` is a
 * saved tool list, or NULL. The caller unrefs all three. */
MUST_CHECK json_t *inspect_package(const Invocation *call, const json_t *baseline, json_t **survey,
                                   json_t **inspection, GError **error);
