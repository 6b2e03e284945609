#include "formats/links/blocks.h"

#include "base/text.h"
#include "formats/html/entity.h"
#include "formats/html/tokenizer.h"

#include <cmark-gfm-core-extensions.h>

#define NO_BREAK_SPACE "\xC2\xA0"

typedef struct {
    GPtrArray *blocks;
    Block *block; /* the one being read, or NULL */
    gboolean in_link;
    int ignored_depth;
} Reader;

static void link_clear(gpointer link)
{
    g_free(((BlockLink *)link)->url);
}

static void block_free(gpointer data)
{
    Block *block = data;
    g_string_free(block->text, TRUE);
    g_array_unref(block->links);
    g_free(block);
}

static void end_block(Reader *reader)
{
    const Block *block = reader->block;
    if (block && block->text->len == 0 && block->links->len == 0)
        g_ptr_array_remove_index(reader->blocks, reader->blocks->len - 1);
    reader->block = NULL;
    reader->in_link = FALSE;
}

static Block *begin_block(Reader *reader, BlockType type, int level)
{
    end_block(reader);
    Block *block = g_new(Block, 1);
    *block = (Block){type, level, g_string_new(NULL), g_array_new(FALSE, FALSE, sizeof(BlockLink))};
    g_array_set_clear_func(block->links, link_clear);
    g_ptr_array_add(reader->blocks, block);
    reader->block = block;
    return block;
}

static Block *open_block(Reader *reader)
{
    return reader->block ? reader->block : begin_block(reader, BLOCK_PARAGRAPH, 0);
}

static void break_line(Reader *reader)
{
    Block *block = reader->block;
    if (!block)
        return;
    /* A card is one link around a title and a blurb, and the title is its label. */
    const BlockLink *link =
        reader->in_link ? &g_array_index(block->links, BlockLink, block->links->len - 1) : NULL;
    if (link && link->start == link->end)
        return;
    if (link) {
        block->type = block->type == BLOCK_PARAGRAPH ? BLOCK_ITEM : block->type;
        reader->in_link = FALSE;
    }
    if (block->type == BLOCK_PARAGRAPH)
        end_block(reader);
    else if (block->text->len > 0)
        g_string_append_c(block->text, block->type == BLOCK_ITEM ? '\n' : ' ');
}

/* The text without its character references. The caller frees. */
static char *decode(HtmlSpan span)
{
    GString *text = g_string_new(NULL);
    for (const char *at = span.start; at < span.end;) {
        if (*at == '&')
            entity_append(text, &at, span.end);
        else
            g_string_append_c(text, *at++);
    }
    return g_string_free(text, FALSE);
}

static void begin_link(Reader *reader, HtmlSpan href)
{
    g_autofree char *decoded = href.start ? decode(href) : g_strdup("");
    g_autofree char *url = text_trim(decoded);
    reader->in_link = FALSE;
    if (!text_is_web_url(url))
        return;
    Block *block = open_block(reader);
    BlockLink link = {g_steal_pointer(&url), block->text->len, block->text->len};
    g_array_append_val(block->links, link);
    reader->in_link = TRUE;
}

static gboolean holds_raw_text(const char *tag)
{
    static const char *const tags[] = {"script", "style", "title", "textarea", NULL};
    return g_strv_contains(tags, tag);
}

static gboolean is_ignored(const char *tag)
{
    static const char *const tags[] = {"pre", "nav", "footer", NULL};
    return g_strv_contains(tags, tag);
}

/* An item's own end tag may be left out. */
static gboolean ends_item(const char *tag)
{
    static const char *const tags[] = {"li", "ul", "ol", "tr", "table", "dl", NULL};
    return g_strv_contains(tags, tag);
}

static gboolean is_item(const char *tag)
{
    static const char *const tags[] = {"li", "tr", "dt", NULL};
    return g_strv_contains(tags, tag);
}

static gboolean breaks_line(const char *tag)
{
    static const char *const tags[] = {"p",  "br",      "div",     "td",      "th",         "dd",
                                       "hr", "article", "section", "summary", "blockquote", NULL};
    return g_strv_contains(tags, tag);
}

static int heading_level(const char *tag)
{
    return tag[0] == 'h' && tag[1] >= '1' && tag[1] <= '6' && !tag[2] ? tag[1] - '0' : 0;
}

/* A heading inside an item or a link is that item's title, not the start of a section. */
static gboolean is_inside_item(const Reader *reader)
{
    return reader->in_link || (reader->block && reader->block->type == BLOCK_ITEM);
}

static void read_start_tag(Reader *reader, const HtmlToken *token)
{
    const char *tag = token->name;
    if (is_ignored(tag))
        reader->ignored_depth++;
    if (reader->ignored_depth > 0)
        return;

    if (text_equal(tag, "a"))
        begin_link(reader, token->attributes.href);
    else if (is_item(tag))
        begin_block(reader, BLOCK_ITEM, 0);
    else if (heading_level(tag) && !is_inside_item(reader))
        begin_block(reader, BLOCK_HEADING, heading_level(tag));
    else if (heading_level(tag) || breaks_line(tag))
        break_line(reader);
}

static void read_end_tag(Reader *reader, const char *tag)
{
    if (reader->ignored_depth > 0)
        reader->ignored_depth -= is_ignored(tag);
    else if (text_equal(tag, "a"))
        reader->in_link = FALSE;
    else if (ends_item(tag) || (heading_level(tag) && !is_inside_item(reader)))
        end_block(reader);
    else if (heading_level(tag) || breaks_line(tag))
        break_line(reader);
}

static void read_text(Reader *reader, HtmlSpan span)
{
    g_autofree char *decoded = decode(span);
    for (const char *at = decoded; *at && reader->ignored_depth == 0; at++) {
        gboolean is_no_break_space = strncmp(at, NO_BREAK_SPACE, strlen(NO_BREAK_SPACE)) == 0;
        char byte = (char)(is_no_break_space ? ' ' : *at);
        at += is_no_break_space;
        const GString *text = reader->block ? reader->block->text : NULL;
        gboolean after_space = !text || text->len == 0 || g_ascii_isspace(text->str[text->len - 1]);
        if (g_ascii_isspace(byte) && after_space)
            continue;
        Block *block = open_block(reader);
        g_string_append_c(block->text, g_ascii_isspace(byte) ? ' ' : byte);
        if (reader->in_link && !g_ascii_isspace(byte))
            g_array_index(block->links, BlockLink, block->links->len - 1).end = block->text->len;
    }
}

/* Lists mix Markdown and HTML freely, so both are read as HTML. The caller frees. */
static char *markdown_to_html(const char *text, size_t length)
{
    const int options = CMARK_OPT_UNSAFE | CMARK_OPT_HARDBREAKS;
    cmark_gfm_core_extensions_ensure_registered();
    cmark_parser *parser = cmark_parser_new(options);
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("table"));
    cmark_parser_attach_syntax_extension(parser, cmark_find_syntax_extension("autolink"));
    cmark_parser_feed(parser, text, length);
    cmark_node *document = cmark_parser_finish(parser);
    char *html = cmark_render_html(document, options, cmark_parser_get_syntax_extensions(parser));
    cmark_node_free(document);
    cmark_parser_free(parser);
    return html;
}

static gboolean starts_as_html(const char *text)
{
    static const char *const starts[] = {"<!doctype", "<html", "<head", "<body", "<?xml"};
    text += g_str_has_prefix(text, "\xEF\xBB\xBF") ? 3 : 0;
    text += strspn(text, " \t\r\n");
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_ascii_strncasecmp(text, starts[i], strlen(starts[i])) == 0)
            return TRUE;
    return FALSE;
}

GPtrArray *blocks_read(const char *text, size_t length, gboolean is_html)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    g_autofree char *html = is_html || starts_as_html(valid)
                                ? g_steal_pointer(&valid)
                                : markdown_to_html(valid, strlen(valid));

    Reader reader = {.blocks = g_ptr_array_new_with_free_func(block_free)};
    HtmlSpan input = {html, html + strlen(html)};
    for (HtmlToken token; html_next_token(&input, &token);) {
        if (token.kind == HTML_TEXT)
            read_text(&reader, token.text);
        else if (token.kind == HTML_END_TAG)
            read_end_tag(&reader, token.name);
        else if (holds_raw_text(token.name) && !token.closes_itself)
            html_take_raw_text(&input, token.name);
        else
            read_start_tag(&reader, &token);
    }
    end_block(&reader);
    return reader.blocks;
}
