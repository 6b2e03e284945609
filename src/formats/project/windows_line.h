/* The commands of a line for PowerShell or cmd, which the Bash grammar would misread. */
#pragma once

#include "formats/project/words.h"

/* Whether it has %NAME%, $env:NAME, or a script's path with backslashes. */
gboolean line_is_for_windows(const char *line);

/* The expanded words of each command, as a list of GStrv. The caller unrefs. */
GPtrArray *windows_commands(const char *line, const CommandFolders *where);
