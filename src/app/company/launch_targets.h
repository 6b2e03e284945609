/* What a registry is asked about a server's command. */
#pragma once

#include "base/json.h"

/* The server itself comes first: the address behind a bridge, its package, or else the command with
 * its secrets masked. The other packages follow. Empty for no words. The caller unrefs. */
json_t *launch_targets(const char *const *words);

/* The target for a command that fetches nothing, from words whose secrets are masked; NULL if it is
 * too long for one. The caller frees. */
char *command_target(const char *const *masked);

/* For an address whose path is a secret or a variable; NULL if its host is too. The caller frees.
 */
char *host_target(const char *address);

/* The shell line of a target that launches a package, or begins with a launcher or "command:"; else
 * NULL. Borrowed.
 */
const char *launch_line_in(const char *text);

/* The first of launch_targets() for that line, or NULL. The caller frees. */
char *launch_line_target(const char *text);

/* Whether any of the words is plainly a secret. */
gboolean words_hold_secret(const char *const *words);
