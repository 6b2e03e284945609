#include "scan/document.h"

#include "base/ascii.h"

#include <string.h>

/* A shorter line was probably ended on purpose. */
#define WRAPPED_LINE_BYTES 60
#define MAX_JOINED_ARGUMENT_LINES 8

#define WINDOW_OWN_BYTES 2048
#define WINDOW_BYTES_BEFORE 640
#define WINDOW_BYTES_AFTER 1024

#define BASE64_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/"

typedef struct {
    char *start;
    char *first; /* that is not blank */
    char *last;  /* just past the last that is not blank */
    char *end;   /* the line feed, or the final NUL */
} Line;

typedef struct {
    Document *document;
    const char *fence; /* the marker that opened the present block */
    size_t fence_length;
    const char *comment_start; /* the next "<!--", or NULL */
    const char *comment_end;   /* of the latest comment */
    guint joined;
} Layout;

static char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t')
        at++;
    return (char *)at;
}

static Line line_at(char *start)
{
    Line line = {start, skip_blanks(start), NULL, strchrnul(start, '\n')};
    line.last = line.end;
    while (line.last > line.first && (line.last[-1] == ' ' || line.last[-1] == '\t'))
        line.last--;
    return line;
}

static gboolean line_ends_with(Line line, const char *suffix)
{
    size_t length = strlen(suffix);
    return (size_t)(line.last - line.first) >= length &&
           memcmp(line.last - length, suffix, length) == 0;
}

gboolean line_is_item(const char *line)
{
    line = skip_blanks(line);
    if (*line == '|' || *line == '>')
        return TRUE;
    if (*line == '-' || *line == '*' || *line == '+')
        return line[1] == ' ';
    const char *after = line;
    while (g_ascii_isdigit(*after))
        after++;
    return after > line && (*after == '.' || *after == ')' || g_str_has_prefix(after, "、"));
}

static void add_region(Document *document, const char *start, const char *end, Place place)
{
    Region region = {{(size_t)(start - document->text), (size_t)(end - document->text)}, place};
    g_array_append_val(document->regions, region);
}

/* The length of the fence marker that begins a line, or 0. */
static size_t fence_length(const char *first)
{
    if (*first != '`' && *first != '~')
        return 0;
    size_t length = strspn(first, *first == '`' ? "`" : "~");
    return length >= 3 && first[length + strcspn(first + length, "`\n")] != '`' ? length : 0;
}

static void lay_out_code(Layout *layout, Line line)
{
    if (line.last == line.first || !*line.end || fence_length(skip_blanks(line.end + 1))) {
        layout->joined = 0;
        return;
    }
    /* A comment must not swallow, and so excuse, the command after it. */
    gboolean is_comment = *line.first == '#' || (line.first[0] == '/' && line.first[1] == '/');
    gboolean is_escaped = line.last[-1] == '\\' || line_ends_with(line, " `");
    gboolean is_open = strchr("([{,", line.last[-1]) && layout->joined < MAX_JOINED_ARGUMENT_LINES;
    gboolean is_piped = line.last[-1] == '|' ? *line.first != '|' : line_ends_with(line, "&&");
    gboolean is_encoded = line.last - line.first >= WRAPPED_LINE_BYTES &&
                          !memchr(line.first, ' ', (size_t)(line.last - line.first)) &&
                          line.first + strspn(line.first, BASE64_LETTERS) == line.last;
    if (is_comment || !(is_escaped || is_open || is_piped || is_encoded)) {
        layout->joined = 0;
        return;
    }
    if (is_escaped)
        line.last[-1] = ' ';
    *line.end = ' ';
    layout->joined++;
}

static gboolean looks_like_command(const char *line)
{
    const char *second_word = line + strcspn(line, " \n");
    return *second_word == ' ' &&
           (strchr("-/~", second_word[1]) || g_str_has_prefix(second_word, " http"));
}

static gboolean is_wrapped(Line line, const char *next)
{
    if (line.last == line.first || *line.first == '#' || *line.first == '|' || !*next ||
        *next == '\n' || *next == '#' || *next == '<' || line_is_item(next) || fence_length(next))
        return FALSE;
    if (strchr(".:!?", line.last[-1]) || line_ends_with(line, "。") || line_ends_with(line, "："))
        return FALSE;
    if (line.last - line.start >= WRAPPED_LINE_BYTES)
        return TRUE;
    return (g_ascii_islower(*next) || (guchar)*next >= 0x80) && !looks_like_command(next);
}

static gboolean is_in_code_span(const char *from, const char *at)
{
    gboolean is_inside = FALSE;
    for (; from < at; from++)
        is_inside ^= *from == '`';
    return is_inside;
}

static void find_comments(Layout *layout, Line line)
{
    if (*line.first == '[' &&
        (g_str_has_prefix(line.first, "[//]:") || g_str_has_prefix(line.first, "[comment]:"))) {
        add_region(layout->document, line.first, line.end, PLACE_COMMENT);
        return;
    }
    const char *from = line.start;
    gboolean in_code = FALSE;
    while (layout->comment_start && layout->comment_start < line.end) {
        const char *start = layout->comment_start, *resume = MAX(start + 1, line.start);
        if (start >= from) {
            in_code ^= is_in_code_span(from, start);
            from = start;
        }
        if (start >= line.start && !in_code) {
            const char *end = strstr(start, "-->");
            resume = from = layout->comment_end = end ? end + 3 : strchr(start, '\0');
            add_region(layout->document, start, layout->comment_end, PLACE_COMMENT);
        }
        layout->comment_start = strstr(resume, "<!--");
    }
}

static void lay_out_prose(Layout *layout, Line line)
{
    if (line.start >= layout->comment_end)
        find_comments(layout, line);
    if (!*line.end)
        return;
    char *next = skip_blanks(line.end + 1);
    gboolean is_quotation =
        *next == '>' && layout->document->original[line.first - layout->document->text] == '>';
    if (line_ends_with(line, "\\") && !fence_length(next)) {
        line.last[-1] = *line.end = ' ';
    } else if (is_wrapped(line, is_quotation ? skip_blanks(next + 1) : next)) {
        *line.end = ' ';
        if (is_quotation)
            *next = ' ';
    }
}

/* Joins each key with its indented or listed values. Gives the start of the body. */
static char *lay_out_front_matter(char *text)
{
    char *end = g_str_has_prefix(text, "---\n") ? strstr(text, "\n---") : NULL;
    if (!end)
        return text;
    for (char *at = strchr(text + 4, '\n'); at && at < end; at = strchr(at + 1, '\n'))
        if (at[1] == ' ' || at[1] == '-')
            *at = ' ';
    return end + 1;
}

static void lay_out_markdown(Layout *layout)
{
    Document *document = layout->document;
    layout->comment_start = strstr(document->text, "<!--");
    for (char *start = lay_out_front_matter(document->text); *start;) {
        Line line = line_at(start);
        start = *line.end ? line.end + 1 : line.end;
        size_t marker = line.start >= layout->comment_end ? fence_length(line.first) : 0;
        if (!layout->fence && marker) {
            layout->fence = line.first;
            layout->fence_length = marker;
        } else if (!layout->fence) {
            lay_out_prose(layout, line);
        } else if (marker >= layout->fence_length && *line.first == *layout->fence &&
                   line.first + marker == line.last) {
            add_region(document, layout->fence, line.end, PLACE_BLOCK);
            layout->fence = NULL;
        } else {
            lay_out_code(layout, line);
        }
    }
    if (layout->fence)
        add_region(document, layout->fence, document->text + document->length, PLACE_BLOCK);
}

static void lay_out_script(Layout *layout)
{
    for (char *start = layout->document->text; *start;) {
        Line line = line_at(start);
        start = *line.end ? line.end + 1 : line.end;
        lay_out_code(layout, line);
    }
}

static char *find_from(const Document *document, const char *at, const char *word)
{
    return ascii_find(at, (size_t)(document->text + document->length - at), word);
}

/* The two are equally long. */
static void replace_all(Document *document, const char *sought, const char *replacement)
{
    size_t length = strlen(sought);
    for (char *at = strchr(document->text, *sought); at && (at = find_from(document, at, sought));
         at += length)
        memmove(at, replacement, length);
}

static void blank_emphasis(Document *document)
{
    for (char *at = document->text; (at = find_from(document, at, "**")); at += 2)
        if (at[2] != '/' &&
            document_region(document, (size_t)(at - document->text)).place != PLACE_BLOCK)
            at[0] = at[1] = ' ';
}

/* Blanks are not counted, so that padding cannot push the end of a phrase out of sight. */
static size_t advance(const char *text, size_t at, size_t bytes, size_t end)
{
    for (; at < end && (bytes > 0 || (text[at] & 0xC0) == 0x80); at++)
        bytes -= bytes > 0 && text[at] != ' ' && text[at] != '\t';
    return at;
}

static void add_windows(Document *document, Span passage)
{
    for (size_t start = passage.start, end; start < passage.end; start = end) {
        end = advance(document->text, start, WINDOW_OWN_BYTES, passage.end);
        size_t last = advance(document->text, end, WINDOW_BYTES_AFTER, passage.end);
        end = last == passage.end ? last : end;
        Span before = document_widen(document, (Span){start, start}, WINDOW_BYTES_BEFORE, passage);
        Window window = {{before.start, last}, {start, end}, passage};
        g_array_append_val(document->windows, window);
    }
}

static void find_long_passages(Document *document)
{
    const char *text = document->text;
    for (size_t start = 0; start + LONG_PASSAGE_BYTES < document->length;) {
        const char *feed = memrchr(text + start, '\n', LONG_PASSAGE_BYTES + 1);
        size_t end = (size_t)((feed ? feed : strchrnul(text + start, '\n')) - text);
        if (!feed)
            add_windows(document, (Span){start, end});
        start = end + 1;
    }
}

Document *document_new(const char *text, size_t length, Place place)
{
    Document *document = g_new(Document, 1);
    *document = (Document){text,
                           g_malloc(length + 1),
                           length,
                           place,
                           g_array_new(FALSE, FALSE, sizeof(Region)),
                           g_array_new(FALSE, FALSE, sizeof(Window))};
    memcpy(document->text, text, length);
    document->text[length] = '\0';
    replace_all(document, "\r", "\n");
    replace_all(document, "\u00A0", "  ");
    /* PCRE2 alone takes the long s and the Kelvin sign for letters; make them look-alikes. */
    replace_all(document, "\u017F", "\u0455");
    replace_all(document, "\u212A", "\uFF2B");

    Layout layout = {document, .comment_end = document->text};
    if (place == PLACE_SCRIPT) {
        lay_out_script(&layout);
    } else {
        lay_out_markdown(&layout);
        blank_emphasis(document);
    }
    find_long_passages(document);
    return document;
}

void document_free(Document *document)
{
    g_free(document->text);
    g_array_unref(document->regions);
    g_array_unref(document->windows);
    g_free(document);
}

/* The first region that ends after `offset`, or NULL. */
static const Region *region_from(const Document *document, size_t offset)
{
    guint low = 0, high = document->regions->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(document->regions, Region, middle).span.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < document->regions->len ? &g_array_index(document->regions, Region, low) : NULL;
}

Region document_region(const Document *document, size_t offset)
{
    const Region *region = region_from(document, offset);
    return region && region->span.start <= offset
               ? *region
               : (Region){{0, document->length}, document->place};
}

Place document_places(const Document *document, Span span)
{
    const Region *region = region_from(document, span.start);
    if (!region || region->span.start >= span.end)
        return document->place;
    return region->span.start <= span.start && region->span.end >= span.end ? region->place
                                                                            : PLACES_IN_SKILLS;
}

const Window *document_window(const Document *document, size_t offset)
{
    guint low = 0, high = document->windows->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(document->windows, Window, middle).own.end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low < document->windows->len ? &g_array_index(document->windows, Window, low) : NULL;
}

Span document_own_part(const Document *document, Span span)
{
    const Window *window = document_window(document, span.start + WINDOW_BYTES_BEFORE + 4);
    return window && window->span.start == span.start && window->span.end == span.end ? window->own
                                                                                      : span;
}

Span document_passage(const Document *document, size_t offset)
{
    const Window *window = document_window(document, offset - (offset > 0));
    if (window && window->passage.start <= offset)
        return window->passage;
    const char *text = document->text;
    const char *before = memrchr(text, '\n', offset);
    return (Span){before ? (size_t)(before - text) + 1 : 0,
                  (size_t)(strchrnul(text + offset, '\n') - text)};
}

guint document_line(const Document *document, size_t offset)
{
    guint line = 1;
    const char *end = document->original + offset;
    for (const char *at = document->original; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        line++;
    return line;
}

Span document_widen(const Document *document, Span span, size_t bytes, Span bounds)
{
    Span wide = {span.start - MIN(bytes, span.start - bounds.start),
                 MIN(span.end + bytes, bounds.end)};
    while (wide.start > bounds.start && (document->text[wide.start] & 0xC0) == 0x80)
        wide.start--;
    while (wide.end < bounds.end && (document->text[wide.end] & 0xC0) == 0x80)
        wide.end++;
    return wide;
}
