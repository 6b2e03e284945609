#include "scan/code/translate.h"

#include <string.h>

static const Form unlisted = {NULL, NODE_MIX};

void nodes_add(Nodes *nodes, Node *node)
{
    *(nodes->last ? &nodes->last->next : &nodes->first) = node;
    nodes->last = node;
}

TSNode first_child(TSNode node)
{
    g_auto(SyntaxChildren) children = syntax_children(node);
    syntax_children_next(&children);
    return children.node;
}

Node *node_new(Translation *translation, TSNode place, NodeKind kind, Node *first, Node *second)
{
    return node_remade(translation, arena_new(translation->arena, Node), place, kind, first,
                       second);
}

Node *node_remade(Translation *translation, Node *node, TSNode place, NodeKind kind, Node *first,
                  Node *second)
{
    *node = (Node){(guint8)kind, .first = first};
    if (second)
        first->next = second;
    if (!ts_node_is_null(place)) {
        node->start = (guint32)translation->offset + ts_node_start_byte(place);
        node->end = (guint32)translation->offset + ts_node_end_byte(place);
    }
    size_t size = 1;
    for (const Node *child = first; child; child = child->next)
        size += child->size;
    node->size = MIN(size, NODE_MAX_SIZE) & NODE_MAX_SIZE;
    return node;
}

Node *node_with_text(Translation *translation, TSNode place, NodeKind kind, const char *text)
{
    Node *node = node_new(translation, place, kind, NULL, NULL);
    node->text = text;
    return node;
}

Node *node_member(Translation *translation, TSNode place, Node *object, const char *key)
{
    return node_new(translation, place, NODE_MEMBER, object,
                    node_with_text(translation, place, NODE_TEXT, key));
}

const char *node_source(Translation *translation, TSNode node)
{
    if (ts_node_is_null(node))
        return "";
    guint32 start = ts_node_start_byte(node);
    return arena_shared_text(translation->arena, translation->syntax->text + start,
                             ts_node_end_byte(node) - start);
}

Node *translate_name(Translation *translation, TSNode node)
{
    const char *name = node_source(translation, node);
    /* Python takes look-alike letters in a name for the plain ones. */
    if (translation->syntax->language == SYNTAX_PYTHON && !g_str_is_ascii(name)) {
        g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
        name = plain ? arena_text(translation->arena, plain, strlen(plain)) : name;
    }
    return node_with_text(translation, node, NODE_NAME, name);
}

Node *translate_verbatim(Translation *translation, TSNode node)
{
    return node_with_text(translation, node, NODE_TEXT, node_source(translation, node));
}

Node *translate_nothing(Translation *translation, TSNode node)
{
    return node_new(translation, node, NODE_UNKNOWN, NULL, NULL);
}

static const Form *form_of(Translation *translation, TSNode node)
{
    TSSymbol symbol = ts_node_symbol(node);
    if (symbol < MAX_SYMBOLS && translation->form_of_symbol[symbol])
        return translation->form_of_symbol[symbol];
    const char *type = ts_node_type(node);
    const Form *form = translation->forms;
    while (form->type && strcmp(form->type, type) != 0)
        form++;
    form = form->type ? form : &unlisted;
    if (symbol < MAX_SYMBOLS)
        translation->form_of_symbol[symbol] = form;
    return form;
}

static gboolean keeps_positions(NodeKind kind)
{
    return kind == NODE_LIST || kind == NODE_JOIN || kind == NODE_EITHER || kind == NODE_PAIR;
}

/* Whether one of them inside another means the same as one longer one. */
static gboolean flattens(NodeKind kind)
{
    return kind == NODE_SEQUENCE || kind == NODE_BRANCHES || kind == NODE_OUTPUTS ||
           kind == NODE_PIPELINE || kind == NODE_MIX;
}

/* A JavaScript function may be called above its declaration. */
static gboolean is_hoisted(const Translation *translation, const Node *node)
{
    return translation->forms == javascript_forms && node->kind == NODE_DECLARE &&
           node->first->next->kind == NODE_FUNCTION && node->start == node->first->next->start;
}

Node *translate_children(Translation *translation, TSNode node, NodeKind kind)
{
    Nodes hoisted = {0}, children = {0};
    g_auto(SyntaxWalk) walk = syntax_walk(node);
    syntax_walk_next(&walk);
    while (syntax_walk_next(&walk)) {
        const Form *form = form_of(translation, walk.node);
        if (!form->translate && form->kind == kind && flattens(kind))
            continue;
        walk.skip_children = TRUE;
        if (syntax_is(walk.node, "comment"))
            continue;
        Node *child = translate(translation, walk.node);
        if (child->kind != NODE_UNKNOWN || keeps_positions(kind))
            nodes_add(is_hoisted(translation, child) ? &hoisted : &children, child);
    }
    if (hoisted.last)
        hoisted.last->next = children.first;
    Node *first = hoisted.first ? hoisted.first : children.first;
    if (!first)
        return node_new(translation, node, flattens(kind) ? NODE_UNKNOWN : kind, NULL, NULL);
    if (flattens(kind) && kind != NODE_BRANCHES && !first->next)
        return first;
    return node_new(translation, node, kind, first, NULL);
}

Node *translate(Translation *translation, TSNode node)
{
    if (ts_node_is_null(node))
        return translate_nothing(translation, node);
    if (translation->depth == CODE_MAX_DEPTH) {
        translation->is_too_deep = TRUE;
        return translate_nothing(translation, node);
    }
    const Form *form = form_of(translation, node);
    translation->depth++;
    Node *result = form->translate ? form->translate(translation, node)
                                   : translate_children(translation, node, form->kind);
    translation->depth--;
    return result;
}

Node *translate_field(Translation *translation, TSNode node, const char *field)
{
    return translate(translation, syntax_field(node, field));
}

Node *translate_fields(Translation *translation, TSNode node, NodeKind kind, const char *first,
                       const char *second)
{
    return node_new(translation, node, kind, translate_field(translation, node, first),
                    translate_field(translation, node, second));
}

Node *translate_first(Translation *translation, TSNode node)
{
    return translate(translation, first_child(node));
}

Node *translate_pair(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_PAIR, "key", "value");
}

Node *translate_append(Translation *translation, TSNode node)
{
    return translate_fields(translation, node, NODE_APPEND, "left", "right");
}

static NodeKind kind_of_operator(const Translation *translation, TSNode node)
{
    TSNode sign = syntax_field(node, "operator");
    const char *name = ts_node_is_null(sign) ? "" : ts_node_type(sign);
    static const char *const choices[] = {"||", "&&", "??", "or", "and", NULL};
    static const char *const tests[] = {
        "==", "===", "!=", "!==", "<", "<=", ">", ">=", "in", "instanceof", NULL};
    if (g_str_equal(name, "+"))
        return NODE_JOIN;
    if (g_str_equal(name, "/") && translation->forms == python_forms)
        return NODE_PATH;
    if (g_strv_contains(choices, name))
        return NODE_EITHER;
    return g_strv_contains(tests, name) ? NODE_TEST : NODE_MIX;
}

Node *translate_operators(Translation *translation, TSNode node)
{
    NodeKind kind = kind_of_operator(translation, node);
    Node *first = NULL;
    TSNode left = node;
    for (; !ts_node_is_null(left) && ts_node_symbol(left) == ts_node_symbol(node) &&
           kind_of_operator(translation, left) == kind;
         left = syntax_field(left, "left")) {
        Node *right = translate_field(translation, left, "right");
        right->next = first;
        first = right;
    }
    Node *chain = node_new(translation, node, kind, translate(translation, left), first);
    chain->text = syntax_is(syntax_field(node, "operator"), "^") ? "^" : NULL;
    return chain;
}

static const char *append_number_escape(GString *out, const char *at, const char *end)
{
    guint base = g_ascii_isdigit(*at) ? 8 : 16;
    gboolean is_braced = *at == 'u' && at + 1 < end && at[1] == '{';
    int digits = base == 8 ? 3 : *at == 'x' ? 2 : *at == 'u' && !is_braced ? 4 : 8;
    at += (base == 16) + is_braced;
    gunichar code = 0;
    for (; digits-- > 0 && at < end && (guint)g_ascii_xdigit_value(*at) < base; at++)
        code = code * base + (guint)g_ascii_xdigit_value(*at);
    g_string_append_unichar(out, code >= '\t' && g_unichar_validate(code) ? code : ' ');
    return at + (is_braced && at < end);
}

/* `at` is just past a backslash. */
static const char *append_escape(GString *out, const char *at, const char *end, Escapes escapes)
{
    if (*at == '\n')
        return at + 1;
    if (escapes == ESCAPES_C && strchr("xuU01234567", *at))
        return append_number_escape(out, at, end);
    if (escapes == ESCAPES_C && strchr("ntr", *at)) {
        g_string_append_c(out, *at == 't' ? '\t' : '\n');
        return at + 1;
    }
    if (escapes != ESCAPES_SHELL_WORD && !strchr("\\\"'`$/", *at))
        g_string_append_c(out, '\\');
    g_string_append_c(out, *at);
    return at + 1;
}

static Node *string_part(Translation *translation, guint32 start, guint32 end, Escapes escapes)
{
    const char *at = translation->syntax->text + start, *stop = at + (end - start);
    Node *node = node_new(translation, (TSNode){0}, NODE_TEXT, NULL, NULL);
    node->start = (guint32)translation->offset + start;
    node->end = (guint32)translation->offset + end;
    if (escapes == ESCAPES_NONE || !memchr(at, '\\', end - start)) {
        node->text = arena_shared_text(translation->arena, at, end - start);
        return node;
    }
    g_autoptr(GString) text = g_string_sized_new(end - start);
    while (at < stop) {
        if (*at == '\\' && at + 1 < stop)
            at = append_escape(text, at + 1, stop, escapes);
        else
            g_string_append_c(text, *at++);
    }
    node->text = arena_text(translation->arena, text->str, text->len);
    return node;
}

Node *translate_string(Translation *translation, TSNode node, guint32 start, guint32 end,
                       Escapes escapes)
{
    Nodes parts = {0};
    end = MAX(start, end);
    start = MIN(start, (guint32)translation->syntax->length);
    end = MIN(end, (guint32)translation->syntax->length);
    g_auto(SyntaxChildren) children = syntax_children(node);
    while (syntax_children_next(&children)) {
        if (form_of(translation, children.node) == &unlisted)
            continue;
        /* The shell's grammar may count the blanks before a substitution as part of it. */
        guint32 from = ts_node_start_byte(children.node);
        while (from < end && g_ascii_isspace(translation->syntax->text[from]))
            from++;
        if (from > start)
            nodes_add(&parts, string_part(translation, start, from, escapes));
        nodes_add(&parts, translate(translation, children.node));
        start = ts_node_end_byte(children.node);
    }
    if (start < end || !parts.first)
        nodes_add(&parts, string_part(translation, start, end, escapes));
    return parts.first->next ? node_new(translation, node, NODE_JOIN, parts.first, NULL)
                             : parts.first;
}

static gboolean is_statement(TSNode node)
{
    const char *type = ts_node_type(node);
    return g_str_has_suffix(type, "_statement") || g_str_has_suffix(type, "_declaration") ||
           g_str_has_suffix(type, "_definition") || g_str_equal(type, "command") ||
           g_str_equal(type, "comment") || g_str_equal(type, "pair");
}

/* Where the next piece should start: before a late statement that is as near the top as can be,
 * since the last one is cut short. Failing that, at the end of a late token. */
static size_t piece_end(const Syntax *syntax)
{
    size_t half = syntax->length / 2, statement = 0, token = 0;
    g_auto(SyntaxWalk) walk = syntax_walk(syntax->root);
    while (syntax_walk_next(&walk)) {
        size_t start = ts_node_start_byte(walk.node), end = ts_node_end_byte(walk.node);
        gboolean is_whole = end < syntax->length - 1 && !ts_node_has_error(walk.node);
        walk.skip_children = end < half || is_whole;
        if (start >= half && is_statement(walk.node)) {
            statement = start;
            walk.skip_children = TRUE;
        } else if (end >= half && is_whole) {
            token = end;
        }
    }
    return statement ? statement : token ? token : syntax->length;
}

static const Form *forms_of(SyntaxLanguage language)
{
    if (language == SYNTAX_SHELL)
        return shell_forms;
    return language == SYNTAX_PYTHON ? python_forms : javascript_forms;
}

/* A piece with no place to end, such as one long string, grows up to the parser's limit. */
static Syntax *parse_piece(CodeText code, size_t *used, gint64 deadline, GError **error)
{
    for (size_t length = CODE_PIECE_BYTES;; length *= 2) {
        length = MIN(length, code.length);
        while (length < code.length && (code.text[length] & 0xC0) == 0x80)
            length--;
        g_autoptr(Syntax) syntax = syntax_store_take(code.trees, code.language, code.text, length);
        if (!syntax)
            syntax = syntax_parse(code.language, code.text, length,
                                  deadline - g_get_monotonic_time(), error);
        if (!syntax)
            return NULL;
        *used = length == code.length ? length : piece_end(syntax);
        if (length == code.length || *used < length || length * 2 > SYNTAX_MAX_BYTES)
            return g_steal_pointer(&syntax);
    }
}

Node *node_from_code(Arena *arena, CodeText code, gint64 deadline, GError **error)
{
    g_autofree char *respelt = code.language == SYNTAX_SHELL ? shell_respelt(code) : NULL;
    code.text = respelt ? respelt : code.text;
    Translation translation = {arena, .forms = forms_of(code.language)};
    Nodes pieces = {0};
    for (size_t used = 0; code.length > 0; code.text += used, code.length -= used) {
        code.offset += used;
        g_autoptr(Syntax) syntax = parse_piece(code, &used, deadline, error);
        if (!syntax)
            break;
        translation.syntax = syntax;
        translation.offset = code.offset;
        nodes_add(&pieces, translate(&translation, syntax->root));
    }
    if (translation.is_too_deep && code.length == 0)
        (void)fail(error, ERROR_LIMITED, "its code is nested deeper than the limit of %d",
                   CODE_MAX_DEPTH);
    NodeKind kind = code.language == SYNTAX_SHELL ? NODE_OUTPUTS : NODE_SEQUENCE;
    return node_new(&translation, (TSNode){0}, kind, pieces.first, NULL);
}
