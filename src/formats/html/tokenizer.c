#include "formats/html/tokenizer.h"

#include <string.h>

static size_t span_length(HtmlSpan span)
{
    return (size_t)(span.end - span.start);
}

gboolean html_span_starts_with(HtmlSpan span, const char *text)
{
    size_t length = strlen(text);
    return span.start && span_length(span) >= length &&
           g_ascii_strncasecmp(span.start, text, length) == 0;
}

gboolean html_span_is(HtmlSpan span, const char *text)
{
    return span.start && span_length(span) == strlen(text) && html_span_starts_with(span, text);
}

static const char *find_or_end(const char *at, const char *end, char wanted)
{
    const char *found = memchr(at, wanted, (size_t)(end - at));
    return found ? found : end;
}

static gboolean ends_name(char byte)
{
    return byte == '>' || byte == '/' || g_ascii_isspace(byte);
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

static HtmlSpan *attribute_slot(HtmlToken *token, HtmlSpan name)
{
    switch (span_length(name)) {
    case 2:
        return html_span_is(name, "id") ? &token->attributes.id : NULL;
    case 4:
        if (html_span_is(name, "href"))
            return &token->attributes.href;
        return html_span_is(name, "name") ? &token->attributes.name : NULL;
    case 5:
        return html_span_is(name, "style") ? &token->attributes.style : NULL;
    case 6:
        return html_span_is(name, "hidden") ? &token->attributes.hidden : NULL;
    case 7:
        return html_span_is(name, "content") ? &token->attributes.content : NULL;
    case 8:
        return html_span_is(name, "property") ? &token->attributes.property : NULL;
    default:
        return NULL;
    }
}

static const char *read_value(const char *at, const char *end, HtmlSpan *value)
{
    if (at < end && (*at == '"' || *at == '\'')) {
        *value = (HtmlSpan){at + 1, find_or_end(at + 1, end, *at)};
        return value->end < end ? value->end + 1 : end;
    }
    value->start = at;
    while (at < end && *at != '>' && !g_ascii_isspace(*at))
        at++;
    return value->end = at;
}

static const char *read_attribute(const char *at, const char *end, HtmlToken *token)
{
    HtmlSpan name = {at, at + 1};
    while (name.end < end && *name.end != '=' && !ends_name(*name.end))
        name.end++;

    HtmlSpan value = {name.end, name.end};
    at = skip_spaces(name.end, end);
    if (at < end && *at == '=')
        at = read_value(skip_spaces(at + 1, end), end, &value);

    HtmlSpan *slot = attribute_slot(token, name);
    if (slot && !slot->start)
        *slot = value;
    return at;
}

static const char *read_tag(const char *at, const char *end, HtmlToken *token)
{
    for (size_t length = 0; at < end && !ends_name(*at); at++)
        if (length < sizeof token->name - 1)
            token->name[length++] = g_ascii_tolower(*at);

    while (at < end && *at != '>') {
        token->closes_itself = *at == '/';
        at = ends_name(*at) ? at + 1 : read_attribute(at, end, token);
    }
    return at < end ? at + 1 : end;
}

/* `at` is just past "<!--". */
static const char *skip_comment(const char *at, const char *end)
{
    for (const char *close = at; (close = find_or_end(close, end, '>')) < end; close++)
        if (memcmp(close - 2, "--", 2) == 0 ||
            (close - at >= 3 && memcmp(close - 3, "--!", 3) == 0))
            return close + 1;
    return end;
}

static gboolean opens_markup(const char *at, const char *end)
{
    return *at == '<' && end - at >= 2 &&
           (g_ascii_isalpha(at[1]) || at[1] == '/' || at[1] == '!' || at[1] == '?');
}

gboolean html_next_token(HtmlSpan *input, HtmlToken *token)
{
    const char *end = input->end;
    while (input->start < end) {
        const char *at = input->start;
        if (!opens_markup(at, end)) {
            token->kind = HTML_TEXT;
            token->text = (HtmlSpan){at, input->start = find_or_end(at + 1, end, '<')};
            return TRUE;
        }

        const char *name = at[1] == '/' ? at + 2 : at + 1;
        if (name < end && g_ascii_isalpha(*name)) {
            *token = (HtmlToken){.kind = at[1] == '/' ? HTML_END_TAG : HTML_START_TAG};
            input->start = read_tag(name, end, token);
            return TRUE;
        }
        if (html_span_starts_with(*input, "<!--")) {
            input->start = skip_comment(at + 4, end);
        } else {
            const char *close = find_or_end(at, end, '>');
            input->start = close < end ? close + 1 : end;
        }
    }
    return FALSE;
}

static gboolean is_tag_name(const char *at, const char *end, const char *name)
{
    size_t length = strlen(name);
    return (size_t)(end - at) > length && g_ascii_strncasecmp(at, name, length) == 0 &&
           ends_name(at[length]);
}

HtmlSpan html_take_raw_text(HtmlSpan *input, const char *name)
{
    /* Within "<!--", a script may write another, whose end tag is then not its own. */
    gboolean is_script = strcmp(name, "script") == 0, is_nested = FALSE;
    const char *at = input->start, *end = input->end, *comment_end = at;
    for (; (at = find_or_end(at, end, '<')) < end; at++) {
        gboolean in_comment = at < comment_end;
        is_nested = is_nested && in_comment;
        if (end - at > 1 && at[1] == '/' && is_tag_name(at + 2, end, name)) {
            if (!is_nested)
                break;
            is_nested = FALSE;
        } else if (in_comment) {
            is_nested = is_nested || is_tag_name(at + 1, end, name);
        } else if (is_script && end - at >= 4 && memcmp(at, "<!--", 4) == 0) {
            comment_end = skip_comment(at + 4, end);
        }
    }
    HtmlSpan content = {input->start, at};
    input->start = at;
    return content;
}
