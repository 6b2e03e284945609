#include "app/guard/declared.h"

#include "base/text.h"
#include "formats/outline/value.h"

#include <string.h>

#define SPACES " \t\r\n"

json_t *declared_list_of(const ReleaseContents *contents)
{
    return contents && json_array_size(contents->tools) > 0
               ? json_pack("{s:O, s:o}", "tools", contents->tools, "instructions",
                           json_text(contents->instructions))
               : NULL;
}

/* The source's text may be longer: it has both sides of a choice, and a docstring's sections. A
 * text that was not read, or has a part that is made at run time, could be anything. */
static gboolean says_no_more(const char *live, const char *declared)
{
    if (!live || !declared || strstr(declared, UNKNOWN_TEXT))
        return TRUE;
    for (live += strspn(live, SPACES); *live; live += strspn(live, SPACES)) {
        g_autofree char *word = g_strndup(live, strcspn(live, SPACES));
        if (!(declared = strstr(declared, word)))
            return FALSE;
        declared += strlen(word);
        live += strlen(word);
    }
    return TRUE;
}

static gboolean is_described_as(const json_t *live, const json_t *declared)
{
    return says_no_more(member_text(live, "description"), member_text(declared, "description"));
}

static gboolean has_parameters_of(const json_t *live, const json_t *declared)
{
    json_t *known = member_get(member_get(declared, "inputSchema"), "properties"), *parameter;
    const char *name;
    json_object_foreach(member_get(member_get(live, "inputSchema"), "properties"), name, parameter)
        if (json_object_size(known) > 0 &&
            (!json_object_get(known, name) || !is_described_as(parameter, member_get(known, name))))
            return FALSE;
    return TRUE;
}

gboolean declared_list_has(const json_t *declared, const json_t *tool)
{
    json_t *each;
    size_t i;
    json_array_foreach(member_get(declared, "tools"), i, each)
        if (text_equal(member_text(each, "name"), member_text(tool, "name")))
            return is_described_as(tool, each) && has_parameters_of(tool, each);
    return FALSE;
}

gboolean declared_list_has_instructions(const json_t *declared, const char *text)
{
    return says_no_more(text, member_text(declared, "instructions"));
}
