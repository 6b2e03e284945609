/* Which language a file, an interpreter or a fenced block is in. */
#include "formats/syntax/syntax.h"

#include <string.h>

enum {
    LONGEST_SHEBANG = 256
};

typedef struct {
    const char *extensions;
    const char *interpreters;
    const char *other_tags;
} Names;

static const Names NAMES[] = {
    [SYNTAX_SHELL] = {"sh bash zsh ksh bats command", "sh bash zsh ksh dash ash",
                      "shell shellscript shell-script shell-session console terminal"},
    [SYNTAX_PYTHON] = {"py pyw pth", "python pythonw pypy uv", "py3"},
    [SYNTAX_JAVASCRIPT] = {"js mjs cjs jsx", "node nodejs zx", "javascript"},
    [SYNTAX_TYPESCRIPT] = {"ts mts cts", "deno bun tsx ts-node", "typescript"},
    [SYNTAX_TSX] = {"tsx", "", ""},
};

static gboolean is_among(const char *words, const char *word, size_t length)
{
    while (*words) {
        size_t size = strcspn(words, " ");
        if (size == length && g_ascii_strncasecmp(words, word, length) == 0)
            return TRUE;
        words += size + (words[size] == ' ');
    }
    return FALSE;
}

static SyntaxLanguage find(size_t member, const char *word, size_t length)
{
    for (SyntaxLanguage language = SYNTAX_SHELL; language <= SYNTAX_TSX; language++)
        if (is_among(G_STRUCT_MEMBER(const char *, &NAMES[language], (glong)member), word, length))
            return language;
    return SYNTAX_NONE;
}

static const char *last_part(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

SyntaxLanguage syntax_of_name(const char *path)
{
    const char *dot = strrchr(last_part(path), '.');
    return dot ? find(offsetof(Names, extensions), dot + 1, strlen(dot + 1)) : SYNTAX_NONE;
}

SyntaxLanguage syntax_of_interpreter(const char *program)
{
    const char *name = last_part(program);
    size_t length = strlen(name);
    if (g_str_has_suffix(name, ".exe"))
        length -= strlen(".exe");
    while (length > 0 && (g_ascii_isdigit(name[length - 1]) || name[length - 1] == '.'))
        length--;
    return find(offsetof(Names, interpreters), name, length);
}

static SyntaxLanguage syntax_of_shebang(const char *text, size_t length)
{
    if (length < 2 || memcmp(text, "#!", 2) != 0)
        return SYNTAX_NONE;
    g_autofree char *line = g_strndup(text + 2, MIN(length - 2, LONGEST_SHEBANG));
    line[strcspn(line, "\r\n")] = '\0';
    /* The first that is known, which passes over `env -S` and `npx`. */
    g_auto(GStrv) words = g_strsplit_set(line, " \t", -1);
    SyntaxLanguage language = SYNTAX_NONE;
    for (char **word = words; *word && !language; word++)
        language = syntax_of_interpreter(*word);
    return language;
}

SyntaxLanguage syntax_of_fence(const char *info)
{
    info += strspn(info, " \t{.");
    g_autofree char *tag = g_strndup(info, strcspn(info, " \t\r\n{},:"));
    SyntaxLanguage language = find(offsetof(Names, extensions), tag, strlen(tag));
    if (!language)
        language = find(offsetof(Names, other_tags), tag, strlen(tag));
    return language ? language : syntax_of_interpreter(tag);
}

SyntaxLanguage syntax_of_file(const char *path, const char *text, size_t length)
{
    SyntaxLanguage run_by = syntax_of_shebang(text, length);
    SyntaxLanguage named = syntax_of_name(path);
    /* These share their interpreters, so only the name tells them apart. */
    if (run_by >= SYNTAX_JAVASCRIPT && named >= SYNTAX_JAVASCRIPT)
        return named;
    return run_by ? run_by : named;
}
