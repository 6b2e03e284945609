#include "formats/syntax/syntax.h"

#include "formats/syntax/ration.h"

#include <string.h>

const TSLanguage *tree_sitter_bash(void);
const TSLanguage *tree_sitter_python(void);
const TSLanguage *tree_sitter_javascript(void);
const TSLanguage *tree_sitter_typescript(void);
const TSLanguage *tree_sitter_tsx(void);

/* The library is given the text in pieces, so that reading it again and again can be counted. */
#define BYTES_IN_A_READING 512
#define WORK_OF_A_READING 4096

static const TSLanguage *(*const GRAMMARS[])(void) = {
    [SYNTAX_SHELL] = tree_sitter_bash,
    [SYNTAX_PYTHON] = tree_sitter_python,
    [SYNTAX_JAVASCRIPT] = tree_sitter_javascript,
    [SYNTAX_TYPESCRIPT] = tree_sitter_typescript,
    [SYNTAX_TSX] = tree_sitter_tsx,
};

static const char *read_text(void *data, uint32_t offset, G_GNUC_UNUSED TSPoint point,
                             uint32_t *count)
{
    const Syntax *syntax = data;
    ration_spend(syntax->memory, WORK_OF_A_READING);
    offset = MIN(offset, (uint32_t)syntax->length);
    *count = MIN((uint32_t)syntax->length - offset, BYTES_IN_A_READING);
    return syntax->text + offset;
}

static gboolean parse_within_ration(Syntax *syntax, gint64 microseconds, GError **error)
{
    Ration *ration = syntax->memory;
    if (setjmp(ration->escape))
        return fail(error, ERROR_LIMITED, "the code is too tangled to parse");
    ration_start(ration, syntax->length);
    TSParser *parser = ts_parser_new();
    if (!ts_parser_set_language(parser, GRAMMARS[syntax->language]()))
        return fail(error, ERROR_UNAVAILABLE,
                    "this system's tree-sitter library does not take the grammars");
    /* To the library, no time at all means no limit. */
    ts_parser_set_timeout_micros(parser, (uint64_t)MAX(microseconds, 1));
    syntax->tree = ts_parser_parse(parser, NULL, (TSInput){syntax, read_text, TSInputEncodingUTF8});
    return syntax->tree || fail(error, ERROR_LIMITED, "the code took too long to parse");
}

Syntax *syntax_parse(SyntaxLanguage language, const char *text, size_t length, gint64 microseconds,
                     GError **error)
{
    g_assert(language != SYNTAX_NONE);
    if (length > SYNTAX_MAX_BYTES)
        return fail_null(error, ERROR_LIMITED, "the code is longer than %zu KiB",
                         SYNTAX_MAX_BYTES / 1024);

    g_autoptr(Syntax) syntax = g_new(Syntax, 1);
    *syntax = (Syntax){language, text, length, .memory = g_new0(Ration, 1)};
    gboolean is_parsed = parse_within_ration(syntax, microseconds, error);
    ration_stop();
    if (!is_parsed)
        return NULL;
    syntax->root = ts_tree_root_node(syntax->tree);
    return g_steal_pointer(&syntax);
}

void syntax_free(Syntax *syntax)
{
    if (!syntax)
        return;
    ration_free(syntax->memory);
    g_free(syntax);
}

gboolean syntax_is(TSNode node, const char *type)
{
    return !ts_node_is_null(node) && strcmp(ts_node_type(node), type) == 0;
}

/* The names are in order, and the library's own search tries them one by one. 0 if there is none.
 */
static TSFieldId field_id(const TSLanguage *language, const char *field)
{
    for (uint32_t low = 1, high = ts_language_field_count(language) + 1; low < high;) {
        TSFieldId middle = (TSFieldId)((low + high) / 2);
        const char *name = ts_language_field_name_for_id(language, middle);
        int order = *field != *name ? *field - *name : strcmp(field, name);
        if (order == 0)
            return middle;
        *(order < 0 ? &high : &low) = middle + (order > 0 ? 1U : 0U);
    }
    return 0;
}

TSNode syntax_field(TSNode node, const char *field)
{
    return ts_node_is_null(node)
               ? node
               : ts_node_child_by_field_id(node, field_id(ts_tree_language(node.tree), field));
}

static const char *text_of(const Syntax *syntax, TSNode node, size_t *length)
{
    *length = ts_node_is_null(node) ? 0 : ts_node_end_byte(node) - ts_node_start_byte(node);
    return *length ? syntax->text + ts_node_start_byte(node) : "";
}

char *syntax_text(const Syntax *syntax, TSNode node)
{
    size_t length;
    const char *start = text_of(syntax, node, &length);
    return g_strndup(start, length);
}

gboolean syntax_text_is(const Syntax *syntax, TSNode node, const char *text)
{
    size_t length;
    const char *start = text_of(syntax, node, &length);
    return length == strlen(text) && memcmp(start, text, length) == 0;
}

static TSTreeCursor cursor_at(TSNode node)
{
    return ts_node_is_null(node) ? (TSTreeCursor){0} : ts_tree_cursor_new(node);
}

SyntaxWalk syntax_walk(TSNode top)
{
    return (SyntaxWalk){.node = top, .cursor = cursor_at(top)};
}

static gboolean step(TSTreeCursor *cursor, gboolean may_descend)
{
    if (may_descend && ts_tree_cursor_goto_first_child(cursor))
        return TRUE;
    while (!ts_tree_cursor_goto_next_sibling(cursor))
        if (!ts_tree_cursor_goto_parent(cursor))
            return FALSE;
    return TRUE;
}

gboolean syntax_walk_next(SyntaxWalk *walk)
{
    if (ts_node_is_null(walk->node))
        return FALSE;
    if (!walk->started) {
        walk->started = TRUE;
        return TRUE;
    }
    while (step(&walk->cursor, !walk->skip_children)) {
        walk->skip_children = FALSE;
        walk->node = ts_tree_cursor_current_node(&walk->cursor);
        if (ts_node_is_named(walk->node))
            return TRUE;
    }
    walk->node = (TSNode){0};
    return FALSE;
}

void syntax_walk_clear(SyntaxWalk *walk)
{
    ts_tree_cursor_delete(&walk->cursor);
}

SyntaxChildren syntax_children(TSNode parent)
{
    return (SyntaxChildren){.node = parent, .cursor = cursor_at(parent)};
}

gboolean syntax_children_next(SyntaxChildren *children)
{
    if (ts_node_is_null(children->node))
        return FALSE;
    while (children->started ? ts_tree_cursor_goto_next_sibling(&children->cursor)
                             : ts_tree_cursor_goto_first_child(&children->cursor)) {
        children->started = TRUE;
        children->node = ts_tree_cursor_current_node(&children->cursor);
        if (ts_node_is_named(children->node) && !syntax_is(children->node, "comment"))
            return TRUE;
    }
    children->node = (TSNode){0};
    return FALSE;
}

gboolean syntax_children_at(const SyntaxChildren *children, const char *field)
{
    return g_strcmp0(ts_tree_cursor_current_field_name(&children->cursor), field) == 0;
}

void syntax_children_clear(SyntaxChildren *children)
{
    ts_tree_cursor_delete(&children->cursor);
}
