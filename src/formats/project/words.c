#include "formats/project/words.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

gboolean word_is_in(const char *word, const char *list)
{
    size_t length = word && !strchr(word, ' ') ? strlen(word) : 0;
    for (const char *at = list; length > 0 && at && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return TRUE;
    return FALSE;
}

char *word_program(const char *word)
{
    const char *name = word + strlen(word);
    while (name > word && !strchr("/\\", name[-1]))
        name--;
    char *program = g_ascii_strdown(name, -1);
    char *ending = strrchr(program, '.');
    if (word_is_in(ending, ".exe .cmd .bat"))
        *ending = '\0';
    return program;
}

gboolean word_names_script(const char *word)
{
    return word_is_in(
        strrchr(word, '.'),
        ".js .mjs .cjs .jsx .ts .mts .cts .tsx .py .pyw .pyz .sh .bash .zsh .fish .ksh .rb .php "
        ".pl .lua .ps1 .psm1 .bat .cmd .jar .wasm .go .awk .jq .applescript .scpt .swift .csx "
        ".dll");
}

gboolean word_names_settings(const char *word)
{
    return word_is_in(
        strrchr(word, '.'),
        ".json .jsonc .yaml .yml .toml .ini .conf .cfg .env .xml .properties .txt .sql .rego");
}

const char *word_client_variable(const char *name, const CommandFolders *where)
{
    if (g_str_has_suffix(name, "PLUGIN_ROOT") ||
        word_is_in(name, "extensionPath CLAUDE_SKILL_DIR __dirname"))
        return where->plugin;
    if (g_str_has_suffix(name, "PROJECT_DIR") ||
        word_is_in(name, "workspaceFolder workspaceRoot workspacePath GITHUB_WORKSPACE"))
        return where->workspace;
    if (word_is_in(name, "PWD cwd"))
        return where->folder;
    return word_is_in(name, "/ pathSeparator") ? "/" : NULL;
}

/* Gives what follows the variable that begins at `at`. */
static const char *expand_variable(GString *out, const char *at, const CommandFolders *where)
{
    const char *end = at[1] == '{' ? strchr(at, '}') : NULL;
    size_t length = end ? (size_t)(end - at - 2) : strspn(at + 1, NAME_CHARACTERS);
    if (length == 0) {
        g_string_append_c(out, '$');
        return at + 1;
    }
    g_autofree char *name = g_strndup(at + (end ? 2 : 1), length);
    char *fallback = strstr(name, ":-");
    if (fallback)
        *fallback = '\0';
    const char *value =
        word_client_variable(name + (g_str_has_prefix(name, "env:") ? 4 : 0), where);
    g_string_append(out, value ? value : fallback ? fallback + 2 : MARK_OUTSIDE);
    return end ? end + 1 : at + 1 + length;
}

char *word_expand(const char *text, const CommandFolders *where)
{
    GString *out = g_string_new(NULL);
    for (const char *at = text; *at;) {
        g_autofree char *name =
            *at == '%' ? g_strndup(at + 1, strspn(at + 1, G_CSET_A_2_Z "_")) : NULL;
        const char *known =
            name && at[1 + strlen(name)] == '%' ? word_client_variable(name, where) : NULL;
        if (known) {
            g_string_append(out, known);
            at += strlen(name) + strlen("%%");
        } else if (*at == '$') {
            at = expand_variable(out, at, where);
        } else {
            g_string_append_c(out, *at++);
        }
    }
    return g_string_free(out, FALSE);
}

char *word_join(const char *folder, const char *path)
{
    gboolean has_drive = g_ascii_isalpha(*path) && path[1] == ':';
    gboolean stands_alone = has_drive || (*path && strchr("/~" MARKS, *path));
    char *joined = stands_alone ? g_strdup(path) : g_strconcat(folder, "/", path, NULL);
    return g_strdelimit(joined, "\\", '/');
}

char *word_of_path(const char *path)
{
    return g_strconcat(MARK_ROOT, *path ? "/" : NULL, path, NULL);
}

char *word_path(const char *word)
{
    if (*word != *MARK_ROOT || (word[1] && word[1] != '/') || strpbrk(word + 1, MARKS))
        return NULL;
    g_autofree char *path = g_canonicalize_filename(word, "/");
    if (!g_str_has_prefix(path, "/" MARK_ROOT))
        return NULL;
    return g_strdup(path + 2 + (path[2] == '/'));
}

char *word_quote(const char *word)
{
    gboolean is_plain = *word && *word != '#' && !word[strspn(word, NAME_CHARACTERS "-./:@=,+%#")];
    return is_plain ? g_strdup(word) : g_shell_quote(word);
}
