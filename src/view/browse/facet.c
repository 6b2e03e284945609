#include "view/browse/facet.h"

#include "base/message.h"
#include "base/text.h"

#include <string.h>

const char *parameter_text(const json_t *parameters, const char *name)
{
    const char *value = member_text(parameters, name);
    for (const char *at = value; at && *at; at = g_utf8_next_char(at))
        if (!g_unichar_isspace(g_utf8_get_char(at)))
            return value;
    return NULL;
}

gboolean facet_read(const Facet *facet, const json_t *parameters, const char **chosen,
                    GError **error)
{
    *chosen = NULL;
    const char *given = parameter_text(parameters, facet->name);
    if (!given)
        return TRUE;
    g_autoptr(json_t) names = json_array();
    for (const Choice *choice = facet->choices; choice->name; choice++) {
        if (g_ascii_strcasecmp(choice->name, given) == 0) {
            *chosen = choice->name;
            return TRUE;
        }
        json_array_append_new(names, json_string(choice->name));
    }
    g_autofree char *allowed = json_list_join(names, ", ");
    return fail_with(error, ERROR_INPUT,
                     message_new(N_("[not_a_choice] %s cannot be '%s'; use one of %s"), facet->name,
                                 given, allowed));
}

json_t *facet_menu(const Facet *facet, const char *chosen)
{
    json_t *options = json_array();
    for (const Choice *choice = facet->choices; choice->name; choice++)
        json_array_append_new(options, json_pack("{s:s, s:s, s:b}", "value", choice->name, "label",
                                                 choice->label, "is_chosen",
                                                 text_equal(choice->name, chosen)));
    return json_pack("{s:s, s:s, s:s, s:o}", "name", facet->name, "label", facet->label,
                     "when_unset", facet->when_unset, "options", options);
}
