/* The words of commands. The caller frees each text. */
#pragma once

#include <glib.h>

/* Within a word that has been expanded, these stand for what is not plain text. */
#define MARK_ROOT "\001"     /* the project's folder; it comes first, and a slash follows it */
#define MARK_OUTSIDE "\002"  /* a value from the user's environment */
#define MARK_COMPUTED "\003" /* a value that is worked out as the command runs */
#define MARKS MARK_ROOT MARK_OUTSIDE MARK_COMPUTED

/* Where a command runs. Folders are expanded words, so those of the project begin with MARK_ROOT.
 */
typedef struct {
    const char *folder;    /* the current one */
    const char *workspace; /* that the client has opened */
    const char *plugin;    /* that the command belongs to; the workspace when there is none */
    const char *script;    /* the file that holds the command, or NULL */
} CommandFolders;

/* `list` is words with a space between each, or NULL. */
gboolean word_is_in(const char *word, const char *list);

/* In lower case, without its folder or an ending such as ".exe". */
char *word_program(const char *word);

gboolean word_names_script(const char *word);
gboolean word_names_settings(const char *word);

/* What a variable that no command has set stands for. NULL for one of the user's own. */
const char *word_client_variable(const char *name, const CommandFolders *where);

/* As a client expands an argument: ${NAME}, ${NAME:-default}, ${env:NAME} and $NAME. */
char *word_expand(const char *text, const CommandFolders *where);

/* `path` as seen from `folder`. */
char *word_join(const char *folder, const char *path);

/* The expanded word for a path within the project. */
char *word_of_path(const char *path);

/* The path within the project, without "." or ".."; NULL if the word is not wholly known or leads
 * outside. */
char *word_path(const char *word);

/* As a shell would need it written; a plain word stays bare. */
char *word_quote(const char *word);
