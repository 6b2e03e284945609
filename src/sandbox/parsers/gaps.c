#include "sandbox/parsers/gaps.h"

#include "sandbox/values.h"

GVariant *variant_of_gaps(const GPtrArray *gaps)
{
    GVariantBuilder list;
    g_variant_builder_init(&list, G_VARIANT_TYPE(GAPS_TYPE));
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = gaps->pdata[i];
        g_variant_builder_add(&list, "(@ms@ms)", variant_of_text(gap->file),
                              variant_of_text(gap->reason));
    }
    return g_variant_builder_end(&list);
}

void gaps_add_from(GPtrArray *gaps, GVariant *tuple, size_t place)
{
    g_autoptr(GVariantIter) each = NULL;
    g_variant_get_child(tuple, place, GAPS_TYPE, &each);
    for (const char *file, *reason; g_variant_iter_next(each, "(m&sm&s)", &file, &reason);)
        gaps_add(gaps, file ? file : "", "%s", reason ? reason : "");
}
