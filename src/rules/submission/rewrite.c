#include "rules/submission/rewrite.h"

#include "base/text.h"
#include "base/word_diff.h"

#include <string.h>

static char *folded_claim(const json_t *claims, const char *field)
{
    return text_fold(member_text(claims, field) ? member_text(claims, field) : "");
}

/* A first description replaces nothing. */
static gboolean is_mostly_replaced(const char *before, const char *after)
{
    g_autoptr(GArray) spans = word_diff(before, after);
    size_t removed = 0, added = 0;
    for (guint i = 0; i < spans->len; i++) {
        const DiffSpan *span = &g_array_index(spans, DiffSpan, i);
        removed += span->kind == SPAN_REMOVED ? span->length : 0;
        added += span->kind == SPAN_ADDED ? span->length : 0;
    }
    return removed > strlen(before) / 2 && added > strlen(after) / 2;
}

gboolean claims_are_rewritten(const json_t *claims, const json_t *changes)
{
    static const char *const fields[] = {"kind",        "name",         "title",
                                         "homepage",    "endpoint",     "repo",
                                         "npm_package", "pypi_package", "description"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        if (!json_object_get(changes, fields[i]))
            continue;
        g_autofree char *before = folded_claim(claims, fields[i]);
        g_autofree char *after = folded_claim(changes, fields[i]);
        if (text_equal(fields[i], "description") ? is_mostly_replaced(before, after)
                                                 : !text_equal(before, after))
            return TRUE;
    }
    return FALSE;
}
