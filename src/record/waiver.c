#include "record/waiver.h"

#include "base/text.h"

void waiver_free(Waiver *waiver)
{
    char *const texts[] = {waiver->target, waiver->owner, waiver->reason, waiver->skill,
                           waiver->path,   waiver->file,  waiver->digest};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(waiver->covers);
    g_free(waiver);
}

GPtrArray *waivers_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)waiver_free);
}

gboolean waiver_is_for(const Waiver *waiver, const char *name)
{
    return !waiver->target || text_equal_in_any_case(waiver->target, name);
}

gboolean waiver_covers(const Waiver *waiver, const char *code, const char *about)
{
    for (char **cover = waiver->covers; cover && *cover; cover++)
        if (text_equal_in_any_case(*cover, code) || text_equal_in_any_case(*cover, about))
            return TRUE;
    return !waiver->covers;
}
