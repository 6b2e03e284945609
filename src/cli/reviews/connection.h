/* How `review run` and `review probe` reach what they test, read from their shared options. */
#pragma once

#include "cli/command.h"
#include "collect/mcp/session.h"
#include "collect/reviews/endpoint.h"

#define TARGET_KEY_VARIABLE "ASSAY_TARGET_KEY"

/* clang-format off */
#define CONNECTION_OPTIONS                                                                         \
    {"url", "URL", "The target's address; or give a command after --"},                            \
    {"header", "'NAME: VALUE'", "Send it to the target; $" TARGET_KEY_VARIABLE " is sent as a bearer token"}, \
    {"env", "NAME[=VALUE]", "Give the command this variable; it inherits only PATH"},              \
    {"timeout", "SECONDS", "For each request (default: 60)"}
/* clang-format on */

typedef struct {
    NetClient *net;
    McpTarget target; /* with either a URL or a command */
    json_t *secrets;  /* every credential that was read */
    GPtrArray *lists; /* owns the headers and variables */
} Connection;

/* `command` is NULL-ended, and may be empty. */
MUST_CHECK gboolean connection_open(Connection *connection, const Invocation *call,
                                    char *const *command, GError **error);
void connection_clear(Connection *connection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Connection, connection_clear)

/* A model that helps with the test. It gets the bearer token in `key_variable`, and none of the
 * target's credentials. */
Endpoint connection_helper(Connection *connection, const char *url, const char *model,
                           const char *key_variable);
