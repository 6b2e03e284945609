/* Splits HTML into tags and text as the HTML5 standard does, without building a tree. libxml2
 * follows HTML 4, which ends a script too early; gumbo is quadratic on deep nesting. */
#pragma once

#include <glib.h>

/* Part of the input. `start` is NULL for one that is absent. */
typedef struct {
    const char *start, *end;
} HtmlSpan;

typedef enum {
    HTML_TEXT,
    HTML_START_TAG,
    HTML_END_TAG
} HtmlTokenKind;

typedef struct {
    HtmlTokenKind kind;
    HtmlSpan text; /* with its character references still in it */
    char name[32]; /* of a tag: in lower case, padded with NULs, cut if too long */
    gboolean closes_itself;
    struct {
        HtmlSpan hidden, style, id, href, name, property, content;
    } attributes; /* the few that bear on a page's text and links */
} HtmlToken;

/* Takes the next token off `input`, passing over comments and declarations. FALSE at the end. */
gboolean html_next_token(HtmlSpan *input, HtmlToken *token);

/* Takes the content of an element such as `script`, in which nothing is markup, up to its end
 * tag. */
HtmlSpan html_take_raw_text(HtmlSpan *input, const char *name);

/* Both ignore ASCII case. */
gboolean html_span_is(HtmlSpan span, const char *text);
gboolean html_span_starts_with(HtmlSpan span, const char *text);
