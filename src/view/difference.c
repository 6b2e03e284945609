#include "view/difference.h"

json_t *difference_context(const GArray *spans)
{
    static const char *const members[] = {[SPAN_SAME] = "same",
                                          [SPAN_REMOVED] = "removed",
                                          [SPAN_ADDED] = "added",
                                          [SPAN_ELIDED] = "elided"};
    if (spans->len == 0)
        return json_null();
    json_t *list = json_array();
    for (guint i = 0; i < spans->len; i++) {
        const DiffSpan *span = &g_array_index(spans, DiffSpan, i);
        json_array_append_new(list,
                              json_pack("{s:{s:s}}", "span", members[span->kind], span->text));
    }
    return json_pack("{s:o}", "spans", list);
}
