/* An MCP server as a client configures it. */
#pragma once

#include "base/json.h"

/* The same with the usual members (command, args, env, url, headers) in place of its client's own
 * names for them, and without the empty ones. `needs_launch` refuses one that has neither command
 * nor address. The caller unrefs. */
MUST_CHECK json_t *server_read(const char *name, const json_t *given, gboolean needs_launch,
                               GError **error);

/* NULL for a local server. Borrowed. */
const char *server_url(const json_t *server);

/* Whether it is an object with a command or an address. */
gboolean server_is_likely(const json_t *value);

/* Its command and arguments; none for a remote one. The caller frees. */
GStrv server_words(const json_t *server);

/* What follows `assay guard ... --`, or else all the words. Borrowed. */
char **guarded_command(char **words);
