#include "sandbox/parsers/findings.h"

#include "sandbox/values.h"

GVariant *variant_of_findings(const GPtrArray *findings)
{
    g_autoptr(json_t) list = findings_json(findings);
    return variant_of_json(list);
}

gboolean findings_add_from(GPtrArray *findings, GVariant *reply, size_t place)
{
    const char *text;
    g_variant_get_child(reply, place, "&s", &text);
    g_autoptr(json_t) list = json_parse(text, -1, NULL);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *each = json_array_get(list, i);
        if (!member_text(each, "rule") || !member_text(each, "file") ||
            !member_text(each, "message"))
            return FALSE;
    }
    g_ptr_array_extend_and_steal(findings, findings_from_json(list));
    return json_is_array(list);
}
