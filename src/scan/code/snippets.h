/* The code inside a document or a configuration, and a quick look at it that needs no parsing. */
#pragma once

#include "scan/code/reader.h"

typedef struct {
    SyntaxLanguage language;
    size_t start, end;
    size_t indent;      /* of its fence */
    gboolean is_stated; /* by a tag, rather than guessed */
    gboolean is_inline, is_json, is_makefile, is_parsed;
    guint groups; /* of the sieve's words that it has */
} Snippet;

/* Fenced blocks, inline commands and the front matter's hooks. The caller unrefs. */
GArray *snippets_find(const char *text, size_t length);

/* The whole of it as one snippet, or NULL for any other file. The caller unrefs. */
GArray *snippets_of_makefile(const char *path, size_t length);

/* Makes shell of it in place, with each line where it was. */
void makefile_to_shell(char *text);

/* As long as the snippet, with prompts, margins and placeholders made harmless. The caller frees.
 */
char *snippet_code(const char *text, const Snippet *snippet);

guint sieve_groups(const Catalogue *catalogue, const char *text, size_t length);

/* Adds the hosts, variables and programs that the snippet plainly names to the behaviour. */
void glance_at(Reader *reader, guint32 file, const Snippet *snippet);

/* Follows the commands that JSON configures, such as a server's, a hook's or an install script. */
void read_configuration(Reader *reader, guint32 file, size_t start, size_t end);
