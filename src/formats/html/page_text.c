#include "formats/html/page_text.h"

#include "base/encoding.h"
#include "base/text.h"
#include "formats/html/charset.h"
#include "formats/html/entity.h"
#include "formats/html/tokenizer.h"

#include <stdlib.h>
#include <string.h>

#define SHELL_MAX_LETTERS 40 /* enough for "Loading" and a name, too few for a sentence or two */
#define SNIFFED_BYTES 512

typedef enum {
    INLINE = 1 << 0,       /* may stand inside a word */
    SPACED = 1 << 1,       /* set off by spaces; every other element is set off by line breaks */
    EMPTY = 1 << 2,        /* has no end tag */
    OPTIONAL_END = 1 << 3, /* the next block may end it */
    RAW = 1 << 4,          /* holds no markup */
    UNSEEN = 1 << 5,
    ROOT = 1 << 6, /* pages hide it only until their scripts have loaded */
} Trait;

typedef struct {
    char name[12];
    unsigned traits;
} Element;

/* Sorted by name. */
static const Element elements[] = {
    {"a", INLINE},
    {"abbr", INLINE},
    {"area", EMPTY},
    {"b", INLINE},
    {"base", EMPTY},
    {"bdi", INLINE},
    {"bdo", INLINE},
    {"big", INLINE},
    {"body", ROOT},
    {"br", EMPTY},
    {"button", SPACED},
    {"cite", INLINE},
    {"code", INLINE},
    {"col", EMPTY},
    {"data", INLINE},
    {"dd", OPTIONAL_END},
    {"del", INLINE},
    {"dfn", INLINE},
    {"dt", OPTIONAL_END},
    {"em", INLINE},
    {"embed", EMPTY},
    {"font", INLINE},
    {"head", ROOT},
    {"hr", EMPTY},
    {"html", ROOT},
    {"i", INLINE},
    {"iframe", RAW | UNSEEN},
    {"img", SPACED | EMPTY},
    {"input", SPACED | EMPTY},
    {"ins", INLINE},
    {"kbd", INLINE},
    {"label", SPACED},
    {"li", OPTIONAL_END},
    {"link", EMPTY},
    {"mark", INLINE},
    {"meta", INLINE | EMPTY},
    {"nobr", INLINE},
    {"noembed", RAW | UNSEEN},
    {"noframes", RAW | UNSEEN},
    {"option", OPTIONAL_END},
    {"p", OPTIONAL_END},
    {"param", EMPTY},
    {"q", INLINE},
    {"rb", INLINE},
    {"rp", INLINE | UNSEEN | OPTIONAL_END},
    {"rt", INLINE | UNSEEN | OPTIONAL_END},
    {"ruby", INLINE},
    {"s", INLINE},
    {"samp", INLINE},
    {"script", INLINE | RAW | UNSEEN},
    {"small", INLINE},
    {"source", EMPTY},
    {"span", INLINE},
    {"strike", INLINE},
    {"strong", INLINE},
    {"style", INLINE | RAW | UNSEEN},
    {"sub", INLINE},
    {"sup", INLINE},
    {"svg", SPACED},
    {"td", OPTIONAL_END},
    {"template", INLINE | UNSEEN},
    {"textarea", RAW},
    {"th", OPTIONAL_END},
    {"time", INLINE},
    {"title", RAW | UNSEEN},
    {"tr", OPTIONAL_END},
    {"track", EMPTY},
    {"tspan", INLINE},
    {"tt", INLINE},
    {"u", INLINE},
    {"var", INLINE},
    {"wbr", INLINE | EMPTY},
    {"xmp", RAW},
};

/* The element whose content is being left out. */
typedef struct {
    HtmlToken tag;
    unsigned traits;
    size_t open;     /* elements of its name, itself included; 0 when nothing is being left out */
    size_t children; /* open elements of other names */
} Hidden;

typedef struct {
    HtmlSpan input;
    GString *text, *title, *description;
    Hidden hidden;
    size_t open_svgs;
    size_t letters; /* outside <noscript>, whose plea for scripts does not make a shell a page */
    gboolean in_noscript;
    gboolean has_scripts;
    gboolean after_end_tag, at_seam; /* a seam is where one inline element follows another */
} Reader;

static int compare_element(const void *name, const void *element)
{
    return strcmp(name, ((const Element *)element)->name);
}

static unsigned traits_of(const HtmlToken *tag)
{
    const Element *element =
        bsearch(tag->name, elements, G_N_ELEMENTS(elements), sizeof *elements, compare_element);
    return element ? element->traits : 0;
}

static gboolean is_named(const HtmlToken *tag, const char *name)
{
    return strcmp(tag->name, name) == 0;
}

/* `gap` is a space or a line break, and the stronger of two in a row is kept. */
static void append_gap(GString *out, char gap)
{
    if (out->len == 0 || out->str[out->len - 1] == '\n')
        return;
    if (out->str[out->len - 1] == ' ')
        out->str[out->len - 1] = gap;
    else
        g_string_append_c(out, gap);
}

static void append_character(GString *out, gunichar character)
{
    if (character <= ' ' || g_unichar_isspace(character))
        append_gap(out, ' ');
    else if (g_unichar_type(character) != G_UNICODE_FORMAT) /* soft hyphens and the like */
        g_string_append_unichar(out, character);
}

static void append_reference(GString *out, const char **cursor, const char *end)
{
    size_t length = out->len;
    entity_append(out, cursor, end);
    if (g_utf8_next_char(out->str + length) == out->str + out->len) {
        gunichar character = g_utf8_get_char(out->str + length);
        append_character(g_string_truncate(out, length), character);
    }
}

/* The end of the printable ASCII, with single spaces inside it, that can be copied as it is. */
static const char *plain_run(const char *at, const char *end)
{
    const char *start = at;
    while (at < end && *at != '&' &&
           (g_ascii_isgraph(*at) || (*at == ' ' && at > start && at[-1] != ' ')))
        at++;
    return at;
}

static void append_text(GString *out, HtmlSpan text)
{
    for (const char *at = text.start; at < text.end;) {
        const char *run_end = plain_run(at, text.end);
        if (run_end > at) {
            g_string_append_len(out, at, run_end - at);
            at = run_end;
        } else if (*at == '&') {
            append_reference(out, &at, text.end);
        } else {
            append_character(out, (guchar)*at < 0x80 ? (gunichar)*at : g_utf8_get_char(at));
            at = g_utf8_next_char(at);
        }
    }
}

/* Counts no further than is needed to tell a shell. A Chinese character says as much as a few. */
static size_t count_letters(const char *text)
{
    size_t count = 0;
    for (; *text && count <= SHELL_MAX_LETTERS; text = g_utf8_next_char(text)) {
        gunichar character = g_utf8_get_char(text);
        if (g_unichar_isalnum(character))
            count += text_is_unspaced(character) ? 3 : 1;
    }
    return count;
}

/* Style sheets set neighbours such as a menu's links apart. A single letter is more likely an
 * initial, or part of a word that is animated letter by letter. */
static gboolean seam_parts_words(const GString *text, HtmlSpan next)
{
    return text->len >= 2 && g_ascii_isalnum(text->str[text->len - 2]) &&
           g_ascii_isalnum(text->str[text->len - 1]) && g_ascii_isalpha(*next.start);
}

static void read_text(Reader *reader, HtmlSpan text)
{
    if (reader->hidden.open || text.start == text.end)
        return;
    if (reader->at_seam && seam_parts_words(reader->text, text))
        append_gap(reader->text, ' ');
    size_t start = reader->text->len;
    append_text(reader->text, text);
    if (!reader->in_noscript && reader->letters <= SHELL_MAX_LETTERS)
        reader->letters += count_letters(reader->text->str + start);
    reader->after_end_tag = reader->at_seam = FALSE;
}

static gboolean style_hides(HtmlSpan style)
{
    if (!style.start)
        return FALSE;
    g_autoptr(GString) compact = g_string_new(";");
    for (const char *at = style.start; at < style.end; at++)
        if (!g_ascii_isspace(*at))
            g_string_append_c(compact, g_ascii_tolower(*at));
    return strstr(compact->str, ";display:none") != NULL;
}

static gboolean is_hidden(const HtmlToken *tag)
{
    /* React streams parts of a page in hidden elements with such ids, and then reveals them. */
    if (html_span_starts_with(tag->attributes.id, "S:"))
        return FALSE;
    HtmlSpan hidden = tag->attributes.hidden;
    return (hidden.start && !html_span_is(hidden, "until-found")) ||
           style_hides(tag->attributes.style);
}

/* Follows a tag inside a hidden element, and gives whether the tag is itself out of sight. */
static gboolean stays_hidden(Hidden *hidden, const HtmlToken *tag, unsigned traits)
{
    gboolean is_start = tag->kind == HTML_START_TAG;
    gboolean is_namesake = is_named(tag, hidden->tag.name);
    if (traits & EMPTY || tag->closes_itself)
        return TRUE;

    if (hidden->traits & OPTIONAL_END && hidden->children == 0) {
        gboolean ends_paragraph = is_named(&hidden->tag, "p") && !(traits & (INLINE | SPACED));
        if (!is_start || is_namesake || ends_paragraph) {
            hidden->open = 0;
            return FALSE;
        }
    }
    size_t *count = is_namesake ? &hidden->open : &hidden->children;
    if (is_start)
        ++*count;
    else if (*count > 0)
        --*count;
    return TRUE;
}

static void read_meta(Reader *reader, const HtmlToken *tag)
{
    HtmlSpan name = tag->attributes.name.start ? tag->attributes.name : tag->attributes.property;
    if (html_span_is(name, "description") || html_span_is(name, "og:description") ||
        html_span_is(name, "twitter:description")) {
        append_gap(reader->description, '\n');
        if (tag->attributes.content.start)
            append_text(reader->description, tag->attributes.content);
    }
}

static void read_raw_element(Reader *reader, const HtmlToken *tag, unsigned traits)
{
    if (tag->closes_itself && reader->open_svgs)
        return;
    HtmlSpan content = html_take_raw_text(&reader->input, tag->name);
    HtmlToken end_tag;
    html_next_token(&reader->input, &end_tag);

    if (is_named(tag, "script"))
        reader->has_scripts = TRUE;
    else if (is_named(tag, "title") && !reader->open_svgs && reader->title->len == 0)
        append_text(reader->title, content);
    else if (!(traits & UNSEEN) && !is_hidden(tag))
        read_text(reader, content);
}

static void read_tag(Reader *reader, const HtmlToken *tag)
{
    unsigned traits = traits_of(tag);
    gboolean is_start = tag->kind == HTML_START_TAG;
    if (is_named(tag, "svg") && !tag->closes_itself)
        reader->open_svgs = is_start ? reader->open_svgs + 1 : MAX(reader->open_svgs, 1) - 1;

    if (is_start && traits & RAW) {
        read_raw_element(reader, tag, traits);
        return;
    }
    if (reader->hidden.open && stays_hidden(&reader->hidden, tag, traits))
        return;

    if (!(traits & INLINE))
        append_gap(reader->text, traits & SPACED ? ' ' : '\n');
    reader->at_seam = reader->at_seam || (is_start && reader->after_end_tag);
    reader->after_end_tag = !is_start;

    if (is_named(tag, "noscript"))
        reader->in_noscript = is_start;
    else if (is_named(tag, "meta"))
        read_meta(reader, tag);
    else if (is_start && !(traits & (EMPTY | ROOT)) && !tag->closes_itself &&
             (traits & UNSEEN || is_hidden(tag)))
        reader->hidden = (Hidden){*tag, traits, .open = 1};
}

static void read_html(Reader *reader)
{
    HtmlToken token;
    while (html_next_token(&reader->input, &token)) {
        if (token.kind == HTML_TEXT)
            read_text(reader, token.text);
        else
            read_tag(reader, &token);
    }
}

static void read_plain_text(Reader *reader)
{
    for (const char *at = reader->input.start; at < reader->input.end; at = g_utf8_next_char(at)) {
        if (*at == '\n')
            append_gap(reader->text, '\n');
        else
            append_character(reader->text, g_utf8_get_char(at));
    }
}

static gboolean is_binary(const char *bytes, size_t length, const char *type)
{
    if (encoding_marked(bytes, length) || strstr(type, "utf-16"))
        return FALSE;
    if (g_str_has_prefix(type, "image/") ||
        html_span_starts_with((HtmlSpan){bytes, bytes + length}, "%PDF-"))
        return TRUE;
    return !strstr(type, "html") && memchr(bytes, '\0', MIN(length, SNIFFED_BYTES));
}

/* Markup that is served under the wrong type is still read as markup, so that its scripts and
 * comments do not pass for text. */
static gboolean is_markup(HtmlSpan input, const char *type)
{
    while (input.start < input.end && g_ascii_isspace(*input.start))
        input.start++;
    return !*type || strstr(type, "html") || html_span_starts_with(input, "<");
}

static char *finish(GString *text)
{
    return g_strchomp(g_string_free(text, FALSE));
}

PageText *page_text_read(const void *bytes, size_t length, const char *content_type)
{
    g_autofree char *type = g_ascii_strdown(content_type ? content_type : "", -1);
    Reader reader = {
        .text = g_string_sized_new(length / 4),
        .title = g_string_new(NULL),
        .description = g_string_new(NULL),
    };
    PageText *page = g_new0(PageText, 1);
    page->is_binary = length > 0 && is_binary(bytes, length, type);
    if (length > 0 && !page->is_binary) {
        g_autoptr(GBytes) decoded = charset_decode(bytes, length, type);
        const char *start = g_bytes_get_data(decoded, &length);
        reader.input = length ? (HtmlSpan){start, start + length} : (HtmlSpan){0};
        if (is_markup(reader.input, type))
            read_html(&reader);
        else
            read_plain_text(&reader);
    }

    page->is_script_shell = reader.has_scripts && reader.letters <= SHELL_MAX_LETTERS;
    page->text = finish(reader.text);
    page->title = finish(reader.title);
    page->description = finish(reader.description);
    return page;
}

char *page_text_joined(const PageText *page)
{
    return g_strjoin("\n", page->title, page->description, page->text, NULL);
}

void page_text_free(PageText *page)
{
    g_free(page->text);
    g_free(page->title);
    g_free(page->description);
    g_free(page);
}
