#include "rules/axis.h"

json_t *events_add(json_t *events, const char *kind, const char *summary_format, ...)
{
    va_list arguments;
    va_start(arguments, summary_format);
    g_autofree char *summary = g_strdup_vprintf(summary_format, arguments);
    va_end(arguments);

    json_t *event = json_pack("{s:s, s:o}", "kind", kind, "summary", json_text(summary));
    json_array_append_new(events, event);
    return event;
}
