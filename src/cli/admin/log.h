/* Decisions at the command line, in the log that the console shows. */
#pragma once

#include "cli/command.h"

/* Logs a command that has succeeded, if it made a decision without going through an action. */
MUST_CHECK gboolean command_log(const Invocation *call, const Command *command, GError **error);

/* Performs an action with `input`, which it takes, and the --reason. The caller unrefs. */
MUST_CHECK json_t *command_perform(const Invocation *call, const char *action_name, json_t *input,
                                   GError **error);
