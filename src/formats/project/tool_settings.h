/* Linters, test runners and other tools whose own files of settings can make them run code. */
#pragma once

/* Patterns of those files' last one or two names, with a space between each; NULL for any other
 * program. In FILE#MEMBER, only that member concerns the tool; after "=", the file is a bundle that
 * is only pinned. */
const char *tool_settings_of(const char *program);
