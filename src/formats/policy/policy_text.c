#include "formats/policy/policy_text.h"

#include <string.h>

char *policy_public_text(const Policy *policy, WaiverFilter is_told, const void *data)
{
    if (!policy_departs_from_defaults(policy))
        return NULL;
    GString *text = g_string_new(policy->requirements->str);
    if (policy->pins_prose)
        g_string_append(text, "[gate]\npin_instructions = yes\n");
    for (guint i = 0; i < policy->waivers->len; i++) {
        const Waiver *waiver = policy->waivers->pdata[i];
        if (!is_told(waiver, data))
            continue;
        g_string_append_printf(
            text, "[waiver %s]\nowner = the registry\nreason = not given out\nexpires = %.*s\n",
            waiver->target, (int)strlen("2000-01-01"),
            instant_rfc3339(waiver->expires_at - 1).text);
        g_autofree char *covers = waiver->covers ? g_strjoinv(", ", waiver->covers) : NULL;
        if (covers)
            g_string_append_printf(text, "covers = %s\n", covers);
    }
    return g_string_free(text, FALSE);
}
