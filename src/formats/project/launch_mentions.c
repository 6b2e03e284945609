/* What a text seems to run, where no grammar can tell: prose, permissions, a Makefile. */
#include "formats/project/launch.h"

#include "formats/project/imports.h"

#include <string.h>

enum {
    MAX_WORDS_BYTES = 1000
};

#define SEPARATORS " \t\n\"'`,;()[]"
#define RUNNERS "node python python3 bash sh zsh tsx bun run ruby perl php pwsh source"
#define FETCHERS "npx bunx pnpx npm pnpm yarn bun deno uvx uv pipx pip pip3 docker podman"

/* NULL at the end. The caller frees. */
static char *next_word(const char **at)
{
    *at += strspn(*at, SEPARATORS);
    size_t length = strcspn(*at, SEPARATORS);
    *at += length;
    return length ? g_strndup(*at - length, length) : NULL;
}

void launch_add_named_scripts(Launch *launch, const char *text, const CommandFolders *where)
{
    gboolean follows_runner = FALSE;
    for (const char *at = text; *(at += strspn(at, SEPARATORS));) {
        gboolean opens_rule = at == text + 1 && *text == '(';
        g_autofree char *word = next_word(&at);
        word[strcspn(word, ":")] = '\0';
        gboolean is_run = follows_runner || opens_rule || g_str_has_prefix(word, "./") ||
                          g_str_has_prefix(word, "../");
        g_autofree char *path = is_run && word_names_script(word) ? word_expand(word, where) : NULL;
        if (path)
            launch_add_reference(launch, REFERENCE_NAMED, path, where->folder, SYNTAX_NONE);
        follows_runner = word_is_in(word, RUNNERS);
    }
}

void launch_add_named_packages(Launch *launch, const char *text)
{
    imports_read_metadata(launch, text);
    for (const char *at = text; *(at += strspn(at, SEPARATORS));) {
        const char *start = at;
        g_autofree char *first = next_word(&at);
        if (!word_is_in(first + (*first == '@'), FETCHERS))
            continue;
        start += *first == '@';
        g_autofree char *line = g_strndup(start, strnlen(start, MAX_WORDS_BYTES));
        line[strcspn(line, "\n`;|&#)")] = '\0';
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        for (const char *rest = line; *(rest += strspn(rest, SEPARATORS));) {
            g_autofree char *word = next_word(&rest);
            g_strv_builder_add(builder, word);
        }
        g_auto(GStrv) words = g_strv_builder_end(builder);
        launch_add_words(launch, words,
                         &(CommandFolders){MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE});
        at = start + strlen(line);
    }
}
