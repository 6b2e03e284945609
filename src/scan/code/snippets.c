#include "scan/code/snippets.h"

#include <string.h>

#define LONGEST_TAG 40
#define LONGEST_PLACEHOLDER 40
#define MIN_INLINE_BYTES 16

static const char *line_end(const char *at, const char *end)
{
    const char *stop = memchr(at, '\n', (size_t)(end - at));
    return stop ? stop : end;
}

static const char *skip_among(const char *at, const char *end, const char *letters)
{
    while (at < end && strchr(letters, *at))
        at++;
    return at;
}

static gboolean starts_with_any(const char *at, const char *end, const char *const *starts)
{
    for (; *starts; starts++)
        if (at < end && *at == **starts && (size_t)(end - at) >= strlen(*starts) &&
            memcmp(at, *starts, strlen(*starts)) == 0)
            return TRUE;
    return FALSE;
}

/* An agent runs a block whether or not it has a tag. */
static SyntaxLanguage guess_language(const char *at, const char *end)
{
    static const char *const javascript[] = {"const ",   "let ",     "var ",   "function ",
                                             "import {", "require(", "fetch(", NULL};
    static const char *const python[] = {
        "import ", "from ", "def ", "with open(", "exec(", "os.", "requests.", "subprocess.", NULL};
    for (; at < end; at = line_end(at, end) + 1) {
        const char *first = skip_among(at, end, " \t"), *stop = line_end(first, end);
        if (first == end)
            break;
        if (starts_with_any(first, end, javascript))
            return SYNTAX_JAVASCRIPT;
        if (starts_with_any(first, end, python))
            return *first == 'i' && (stop[-1] == ';' || stop[-1] == '"' || stop[-1] == '\'')
                       ? SYNTAX_JAVASCRIPT
                       : SYNTAX_PYTHON;
    }
    return SYNTAX_SHELL;
}

static void add_block(GArray *snippets, const char *text, const char *info, Snippet block)
{
    char tag[LONGEST_TAG] = "";
    memcpy(tag, info, MIN(sizeof tag - 1, (size_t)(text + block.start - info)));
    g_strstrip(tag);
    block.language = syntax_of_fence(tag);
    block.is_stated = block.language != SYNTAX_NONE;
    block.is_json = g_str_has_prefix(tag, "json");
    if (!*tag || g_str_equal(tag, "text") || g_str_equal(tag, "txt") || *tag == '!')
        block.language = guess_language(text + block.start, text + block.end);
    if (block.language || block.is_json)
        g_array_append_val(snippets, block);
}

static void add_inline(GArray *snippets, const char *text, const char *at, const char *end)
{
    while ((at = memchr(at, '`', (size_t)(end - at)))) {
        const char *start = skip_among(at, end, "`"),
                   *stop = memchr(start, '`', (size_t)(end - start));
        if (!stop)
            return;
        gboolean runs_on_load = at > text && at[-1] == '!' && g_ascii_isalpha(*start);
        Snippet span = {SYNTAX_SHELL, (size_t)(start - text), (size_t)(stop - text),
                        .is_stated = runs_on_load, .is_inline = TRUE};
        if (runs_on_load ||
            (stop - start >= MIN_INLINE_BYTES && memchr(start, ' ', (size_t)(stop - start))))
            g_array_append_val(snippets, span);
        at = skip_among(stop, end, "`");
    }
}

static void add_hook(GArray *snippets, const char *text, const char *at, const char *end)
{
    at = skip_among(at, end, " -");
    if (!starts_with_any(at, end, (const char *[]){"command:", NULL}))
        return;
    at = skip_among(at + strlen("command:"), end, " ");
    gboolean is_quoted = end - at >= 2 && strchr("\"'", *at) && end[-1] == *at;
    Snippet hook = {SYNTAX_SHELL, (size_t)(at + is_quoted - text), (size_t)(end - is_quoted - text),
                    .is_stated = TRUE};
    g_array_append_val(snippets, hook);
}

GArray *snippets_find(const char *text, size_t length)
{
    GArray *snippets = g_array_new(FALSE, FALSE, sizeof(Snippet));
    const char *end = text + length, *fence = NULL;
    gboolean in_front_matter = length > 4 && memcmp(text, "---\n", 4) == 0;
    size_t fence_length = 0;
    Snippet block = {0};
    for (const char *at = text, *stop; at < end; at = stop + 1) {
        stop = line_end(at, end);
        const char *first = at;
        while (first < stop && (*first == ' ' || *first == '\t' || *first == '>'))
            first++;
        const char *after = first;
        while (after < stop && (*first == '`' || *first == '~') && *after == *first)
            after++;
        gboolean is_fence = after - first >= 3 && !memchr(after, '`', (size_t)(stop - after));
        if (fence && is_fence && *first == *fence && (size_t)(after - first) >= fence_length &&
            skip_among(after, stop, " \t") == stop) {
            block.end = (size_t)(at - text);
            add_block(snippets, text, fence + fence_length, block);
            fence = NULL;
        } else if (is_fence && (!fence || after < stop)) {
            /* A tagged fence inside another is most likely a document's own example. */
            fence = first;
            fence_length = (size_t)(after - first);
            block = (Snippet){.start = (size_t)(MIN(stop + 1, end) - text),
                              .indent = (size_t)(first - at)};
        } else if (!fence && in_front_matter) {
            in_front_matter = at == text || stop - at != 3 || *at != '-';
            add_hook(snippets, text, at, stop);
        } else if (!fence) {
            add_inline(snippets, text, at, stop);
        }
    }
    block.end = length;
    if (fence)
        add_block(snippets, text, fence + fence_length, block);
    return snippets;
}

/* `<file>` would be read as two redirections. */
static void blank_placeholders(char *code)
{
    for (char *at = code; (at = strchr(at, '<')); at++) {
        size_t length = strspn(at + 1, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_ ");
        if (g_ascii_isalpha(at[1]) && length < LONGEST_PLACEHOLDER && at[length + 1] == '>' &&
            at[length] != ' ' && (at == code || at[-1] != '<'))
            memset(at, '_', length + 2);
    }
}

char *snippet_code(const char *text, const Snippet *snippet)
{
    char *code = g_strndup(text + snippet->start, snippet->end - snippet->start);
    if (snippet->is_makefile)
        makefile_to_shell(code);
    gboolean continues = FALSE;
    for (char *at = code, *stop; *at; at = *stop ? stop + 1 : stop) {
        stop = strchrnul(at, '\n');
        /* Line feeds take the margin's place, so that a here-document ends where it should. */
        size_t margin = MIN(snippet->indent, strspn(at, " \t>"));
        memset(at, continues ? ' ' : '\n', margin);
        at += margin;
        if (snippet->language == SYNTAX_SHELL && g_str_has_prefix(at, "$ "))
            *at = ' ';
        if (snippet->language == SYNTAX_PYTHON && g_str_has_prefix(at, ">>> "))
            memset(at, '\n', strlen(">>> "));
        continues = stop > at && stop[-1] == '\\';
    }
    if (snippet->language == SYNTAX_SHELL)
        blank_placeholders(code);
    return code;
}
