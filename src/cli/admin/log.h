/* Decisions at the command line, in the log that the console shows. */
#pragma once

#include "cli/command.h"

/* Logs the decision that the command has made in `transaction`, and commits both. */
MUST_CHECK gboolean command_commit(const Invocation *call, Transaction *transaction,
                                   GError **error);

/* Performs an action with `input`, which it takes, and the --reason. The caller unrefs. */
MUST_CHECK json_t *command_perform(const Invocation *call, const char *action_name, json_t *input,
                                   GError **error);
