/* Asking a command-line agent one thing. */
#pragma once

#include "base/error.h"

/* Starts the program as program_start() does, writes `input` to it, and gives what it printed,
 * which the caller frees. A program that fails or takes too long is ERROR_UNAVAILABLE, and one that
 * cannot be started is ERROR_CONFLICT. */
MUST_CHECK char *command_ask(const char *const *command, const char *const *environment,
                             const char *input, double timeout_seconds, GError **error);
