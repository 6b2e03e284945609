/* The commands of a shell line or script, by the Bash grammar, with their words expanded as far as
 * the text alone tells. */
#pragma once

#include "base/json.h"
#include "formats/project/words.h"

typedef struct {
    GStrv words; /* NULL for an assignment */
    char *variable, *value;
    char *folder; /* in which it runs */
    char *input;  /* a here-document; MARK_COMPUTED for a pipe or a file; else NULL */
} ShellCommand;

/* Of ShellCommand, in the order of the text. `variables` are those that it starts with. `*is_whole`
 * is FALSE when a part was not understood. The caller unrefs. */
GPtrArray *shell_commands(const char *text, const json_t *variables, const CommandFolders *where,
                          gboolean *is_whole);
