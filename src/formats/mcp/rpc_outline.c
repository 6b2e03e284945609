#include "formats/mcp/rpc_outline.h"

#include "base/text.h"

#include <string.h>

enum {
    LONGEST_KEY = 128, /* as written; none that matters is longer, even if wholly escaped */
    LONGEST_PART = 16 * 1024,
};

typedef enum {
    WITHIN_MESSAGE,
    WITHIN_PARAMS,
    WITHIN_RESULT,
    WITHIN_OTHER,
} Within;

static const struct {
    Within within;
    const char *key;
} places[OUTLINE_PART_COUNT] = {
    [OUTLINE_ID] = {WITHIN_MESSAGE, "id"},
    [OUTLINE_METHOD] = {WITHIN_MESSAGE, "method"},
    [OUTLINE_NAME] = {WITHIN_PARAMS, "name"},
    [OUTLINE_META] = {WITHIN_PARAMS, "_meta"},
    [OUTLINE_CURSOR] = {WITHIN_PARAMS, "cursor"},
    [OUTLINE_REQUEST_ID] = {WITHIN_PARAMS, "requestid"},
};

typedef struct {
    char first; /* that is no white space */
    gboolean has_brace, has_offer, has_tail;
    gboolean in_string, is_escaped;
    size_t depth;
    Within member;    /* of the message, which is being read */
    GString *filling; /* the part that is being read, or NULL */
    size_t filling_depth;
} Progress;

struct RpcOutline {
    Progress at;
    GString *string; /* the last one near the top, with its quotes */
    GString *parts[OUTLINE_PART_COUNT];
};

RpcOutline *rpc_outline_new(void)
{
    RpcOutline *outline = g_new0(RpcOutline, 1);
    outline->string = g_string_new(NULL);
    for (int part = 0; part < OUTLINE_PART_COUNT; part++)
        outline->parts[part] = g_string_new(NULL);
    return outline;
}

void rpc_outline_free(RpcOutline *outline)
{
    if (!outline)
        return;
    g_string_free(outline->string, TRUE);
    for (int part = 0; part < OUTLINE_PART_COUNT; part++)
        g_string_free(outline->parts[part], TRUE);
    g_free(outline);
}

void rpc_outline_reset(RpcOutline *outline)
{
    outline->at = (Progress){0};
    g_string_truncate(outline->string, 0);
    for (int part = 0; part < OUTLINE_PART_COUNT; part++)
        g_string_truncate(outline->parts[part], 0);
}

/* One byte past the limit is kept, to show that it was passed. */
static void append_up_to(GString *text, size_t limit, const char *bytes, size_t length)
{
    if (text && text->len <= limit)
        g_string_append_len(text, bytes, (gssize)MIN(length, limit + 1 - text->len));
}

/* In `folded`, which is left empty for a key that cannot matter. */
static void fold_key(const GString *written, char folded[static LONGEST_KEY])
{
    *folded = '\0';
    if (written->len < 2 || written->len > LONGEST_KEY)
        return;
    if (g_str_is_ascii(written->str) && !strchr(written->str, '\\')) {
        for (size_t i = 1; i + 1 < written->len; i++)
            *folded++ = g_ascii_tolower(written->str[i]);
        *folded = '\0';
        return;
    }
    g_autoptr(json_t) key = json_loadb(written->str, written->len, JSON_DECODE_ANY, NULL);
    g_autofree char *text = json_is_string(key) ? text_fold(json_string_value(key)) : NULL;
    g_strlcpy(folded, text ? text : "", LONGEST_KEY);
}

static void take_key(RpcOutline *outline)
{
    Progress *at = &outline->at;
    Within within = at->depth == 1 ? WITHIN_MESSAGE : at->member;
    if (within == WITHIN_OTHER)
        return;
    char key[LONGEST_KEY];
    fold_key(outline->string, key);
    if (at->depth == 1)
        at->member = text_equal(key, "params")   ? WITHIN_PARAMS
                     : text_equal(key, "result") ? WITHIN_RESULT
                                                 : WITHIN_OTHER;
    if (within == WITHIN_RESULT)
        at->has_offer |= text_equal(key, "tools") || text_equal(key, "instructions");
    for (int part = 0; part < OUTLINE_PART_COUNT; part++)
        if (places[part].within == within && text_equal(places[part].key, key)) {
            at->filling = g_string_truncate(outline->parts[part], 0);
            at->filling_depth = at->depth;
        }
}

/* Returns how many of the bytes belong to the string. */
static size_t read_string(RpcOutline *outline, const char *bytes, size_t length)
{
    Progress *at = &outline->at;
    size_t used = 0;
    while (used < length && at->in_string) {
        const char *quote = memchr(bytes + used, '"', length - used);
        size_t end = quote ? (size_t)(quote - bytes) : length, run = end;
        while (run > used && bytes[run - 1] == '\\')
            run--;
        gboolean is_escaped = ((end - run) % 2 == 1) != (run == used && at->is_escaped);
        at->in_string = !quote || is_escaped;
        at->is_escaped = !quote && is_escaped;
        used = end + (quote != NULL);
    }
    if (at->depth <= 2)
        append_up_to(outline->string, LONGEST_KEY, bytes, used);
    append_up_to(at->filling, LONGEST_PART, bytes, used);
    return used;
}

static void read_structure(RpcOutline *outline, char byte)
{
    Progress *at = &outline->at;
    if (byte == ' ' || byte == '\t' || byte == '\r') {
        append_up_to(at->filling, LONGEST_PART, " ", 1);
        return;
    }
    at->has_tail |= at->first && at->depth == 0;
    if (!at->first)
        at->first = byte;
    if (at->depth == at->filling_depth && (byte == ',' || byte == '}' || byte == ']'))
        at->filling = NULL;
    append_up_to(at->filling, LONGEST_PART, &byte, 1);

    if (byte == '"') {
        at->in_string = TRUE;
        g_string_assign(outline->string, "\"");
    } else if (byte == '{' || byte == '[') {
        at->depth++;
    } else if ((byte == '}' || byte == ']') && at->depth > 0) {
        at->depth--;
    } else if (byte == ':' && at->first == '{' && at->depth >= 1 && at->depth <= 2) {
        take_key(outline);
    }
}

void rpc_outline_feed(RpcOutline *outline, const char *bytes, size_t length)
{
    outline->at.has_brace |= memchr(bytes, '{', length) != NULL;
    for (size_t used = 0; used < length;) {
        if (outline->at.in_string)
            used += read_string(outline, bytes + used, length - used);
        else
            read_structure(outline, bytes[used++]);
    }
}

void rpc_outline_end_line(RpcOutline *outline)
{
    outline->at.has_tail |= outline->at.depth > 0;
}

LineShape rpc_outline_shape(const RpcOutline *outline)
{
    const Progress *at = &outline->at;
    if (!at->has_brace)
        return LINE_OTHER;
    if (at->has_tail || (at->first != '{' && at->first != '['))
        return LINE_BROKEN;
    return at->first == '{' ? LINE_OBJECT : LINE_BATCH;
}

gboolean rpc_outline_has_offer(const RpcOutline *outline)
{
    return outline->at.has_offer;
}

json_t *rpc_outline_part(const RpcOutline *outline, OutlinePart part)
{
    const GString *text = outline->parts[part];
    if (text->len == 0 || text->len > LONGEST_PART)
        return NULL;
    /* Nearly every one is a plain name, and this is on the path of each call. */
    if (text->len >= 2 && text->str[0] == '"' && text->str[text->len - 1] == '"' &&
        strcspn(text->str + 1, "\"\\") == text->len - 2)
        return json_stringn(text->str + 1, text->len - 2);
    return json_loadb(text->str, text->len, JSON_DECODE_ANY, NULL);
}
