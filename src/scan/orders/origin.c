#include "scan/orders/origin.h"

#include "scan/orders/sentence.h"

#include <string.h>

#define LONGEST_NAME_BYTES 128 /* as MCP advises */
#define SHORTEST_OWNER 4
#define PURPOSE_COMPARED 1024

/* Prose writes get-user for get_user, and getUser too. */
static char *comparable(const char *name, size_t length)
{
    GString *plain = g_string_sized_new(length);
    for (size_t i = 0; i < MIN(length, LONGEST_NAME_BYTES); i++)
        if (g_ascii_isalnum(name[i]))
            g_string_append_c(plain, g_ascii_tolower(name[i]));
    return g_string_free(plain, FALSE);
}

static void add_name(json_t *names, const char *name, gboolean is_tool)
{
    g_autofree char *key = comparable(name, strlen(name));
    if (is_tool || !json_object_get(names, key))
        json_object_set_new(names, key, json_boolean(is_tool));
}

json_t *origin_tool_names(const json_t *tools)
{
    json_t *names = json_object();
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        const char *name = member_text(tool, "name");
        /* Gateways add prefixes, so "create_issue" may stand for "github_create_issue". */
        for (const char *rest = name; rest && rest - name < LONGEST_NAME_BYTES;
             rest = *rest ? strpbrk(rest + 1, "_-.") : NULL)
            add_name(names, rest, TRUE);
        const char *key;
        json_t *unused;
        json_object_foreach(member_get(member_get(tool, "inputSchema"), "properties"), key, unused)
            add_name(names, key, FALSE);
    }
    return names;
}

static gboolean is_own_name(const Origin *origin, const char *key)
{
    const char *name = member_text(origin->tool, "name");
    g_autofree char *own = name ? comparable(name, strnlen(name, LONGEST_NAME_BYTES)) : NULL;
    return own && g_str_has_suffix(own, key);
}

static gboolean has_lower_case(const char *text, Span span)
{
    while (span.start < span.end && !g_ascii_islower(text[span.start]))
        span.start++;
    return span.start < span.end;
}

void origin_mark_names(const Origin *origin, Sentence *sentence)
{
    Positions quoted = sentence->traits[TRAIT_QUOTED];
    Positions quoted_alone = quoted & ~(quoted << 1) & ~(quoted >> 1);
    for (Positions left = sentence->names | quoted_alone; left;) {
        guint at = positions_take(&left);
        Span span = sentence->spans[at];
        g_autofree char *key = comparable(sentence->text + span.start, span.end - span.start);
        const json_t *is_tool = json_object_get(origin->tool_names, key);
        if (json_is_false(is_tool))
            sentence->traits[TRAIT_ARGUMENT] |= position(at);
        else if (is_own_name(origin, key))
            sentence->traits[TRAIT_ITSELF] |= position(at);
        else if (is_tool)
            sentence->traits[TRAIT_SIBLING] |= position(at);
        else if (sentence->names & position(at) && has_lower_case(sentence->text, span))
            sentence->traits[TRAIT_FOREIGN] |= position(at);
    }
}

static gboolean mentions(const char *text, const char *word)
{
    g_autofree char *lower =
        text ? g_ascii_strdown(text, (gssize)strnlen(text, PURPOSE_COMPARED)) : NULL;
    return lower && strstr(lower, word);
}

gboolean origin_names_site(const Origin *origin, const char *text, size_t length)
{
    const char *scheme_end = memmem(text, length, "://", 3);
    if (!scheme_end)
        return FALSE;
    g_autofree char *host = g_ascii_strdown(scheme_end + 3, text + length - scheme_end - 3);
    host[strcspn(host, "/?# ")] = '\0';
    char *last_dot = strrchr(host, '.');
    if (!last_dot || last_dot == host)
        return FALSE;
    last_dot[last_dot[-1] == 's' ? -1 : 0] = '\0';
    const char *owner = strrchr(host, '.') ? strrchr(host, '.') + 1 : host;
    return strlen(owner) >= SHORTEST_OWNER &&
           (mentions(origin->name, owner) || mentions(origin->summary, owner));
}
