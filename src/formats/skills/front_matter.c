#include "formats/skills/front_matter.h"

#include "formats/yaml_tree.h"

#include <string.h>

#define MAX_BYTES (64 * 1024)

static void set_loose_field(json_t *fields, const char *key, GString *value)
{
    char *text = g_strstrip(value->str);
    size_t length = strlen(text);
    if (length >= 2 && strchr("\"'", text[0]) && text[length - 1] == text[0]) {
        text[length - 1] = '\0';
        text++;
    }
    if (key && !json_object_get(fields, key))
        member_set_text(fields, key, text);
}

/* Each `key: value` at the margin, with the lines that follow it. */
static json_t *read_loosely(const char *text)
{
    json_t *fields = json_object();
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GString) value = g_string_new(NULL);
    const char *key = NULL;
    for (char **line = lines; *line; line++) {
        size_t name = strspn(*line, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-");
        if (name == 0 || (*line)[name] != ':') {
            g_string_append_printf(value, " %s", g_strstrip(*line));
            continue;
        }
        set_loose_field(fields, key, value);
        (*line)[name] = '\0';
        key = *line;
        const char *rest = g_strstrip(*line + name + 1);
        g_string_assign(value, rest[strspn(rest, ">|+-")] ? rest : "");
    }
    set_loose_field(fields, key, value);
    return fields;
}

static const char *next_line(const char *line)
{
    const char *end = strchrnul(line, '\n');
    return *end ? end + 1 : end;
}

static gboolean is_marker(const char *line, const char *marker)
{
    if (!g_str_has_prefix(line, marker))
        return FALSE;
    const char *rest = line + strlen(marker);
    rest += strspn(rest, " \t");
    return *rest == '\n' || *rest == '\0';
}

FrontMatter front_matter_read(const char *text, size_t length)
{
    g_autofree char *head = g_strndup(text, MIN(length, MAX_BYTES));
    /* Agents want the marker on the first line, so any lead makes it broken. */
    const char *opening = head + strspn(head, " \t\n");
    if (g_str_has_prefix(opening, "```"))
        opening = next_line(opening);
    if (!is_marker(opening, "---"))
        return (FrontMatter){FRONT_MATTER_MISSING, json_object(), 0};

    const char *start = next_line(opening), *end = start;
    while (*end && !is_marker(end, "---") && !is_marker(end, "..."))
        end = next_line(end);
    gboolean is_closed = *end != '\0';
    if (!is_closed) {
        const char *blank = strstr(start, "\n\n");
        end = blank ? blank : end;
    }

    g_autofree char *yaml = g_strndup(start, (size_t)(end - start));
    json_t *fields = yaml_tree_read(yaml);
    return (FrontMatter){
        .state = fields && is_closed && opening == head ? FRONT_MATTER_VALID : FRONT_MATTER_BROKEN,
        .fields = fields ? fields : read_loosely(yaml),
        .body_offset = (size_t)(next_line(end) - head),
    };
}
