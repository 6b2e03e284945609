/* The result of scanning one skill. */
#include "scan/scanner.h"

SkillScan *skill_scan_new(void)
{
    SkillScan *scan = g_new(SkillScan, 1);
    *scan = (SkillScan){findings_new(), findings_new(), gaps_new(), gaps_new(), behaviour_new()};
    return scan;
}

void skill_scan_free(SkillScan *scan)
{
    if (!scan)
        return;
    g_ptr_array_unref(scan->findings);
    g_ptr_array_unref(scan->waived);
    g_ptr_array_unref(scan->gaps);
    g_ptr_array_unref(scan->not_analysed);
    behaviour_free(scan->behaviour);
    g_free(scan);
}

json_t *gaps_json(const GPtrArray *gaps)
{
    json_t *list = json_array();
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = gaps->pdata[i];
        json_array_append_new(list, json_pack("{so so}", "file", json_text(gap->file), "reason",
                                              json_text(gap->reason)));
    }
    return list;
}

json_t *skill_scan_json(const SkillScan *scan)
{
    return json_pack("{sb so so so so so}", "complete", skill_scan_is_complete(scan), "findings",
                     findings_json(scan->findings), "waived", findings_json(scan->waived),
                     "incomplete", gaps_json(scan->gaps), "not_analysed",
                     gaps_json(scan->not_analysed), "behaviour", behaviour_json(scan->behaviour));
}
