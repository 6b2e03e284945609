#include "rules/submissions/rewrite.h"

#include "base/text.h"
#include "base/word_diff.h"
#include "record/claims.h"
#include "rules/fold.h"
#include "rules/submissions/domain.h"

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

static gboolean claims_are_rewritten(const json_t *claims, const json_t *later)
{
    static const char *const fields[] = {"kind",        "name",         "title",
                                         "homepage",    "endpoint",     "repo",
                                         "npm_package", "pypi_package", "description"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_autofree char *before = folded_claim(claims, fields[i]);
        g_autofree char *after = folded_claim(later, fields[i]);
        if (text_equal(fields[i], "description") ? is_mostly_replaced(before, after)
                                                 : !text_equal(before, after))
            return TRUE;
    }
    return json_array_size(member_get(later, CLAIM_TARGETS)) >
           json_array_size(member_get(claims, CLAIM_TARGETS));
}

/* A submission is made in its domain's name, and only a server.json has a version. */
static gboolean is_publishers_change(const Entry *before, const Row *row, const Row *publishers)
{
    const json_t *fields = member_get(row->body, "fields");
    if (row->type != ROW_CLAIM || !row_is_about(row, TOPIC_CLAIMS))
        return FALSE;
    /* An earlier version kept no targets, so the first list adds nothing. */
    if (member_get(fields, CLAIM_TARGETS))
        return member_get(before->claims, CLAIM_TARGETS) != NULL;
    return (publishers && row->number == publishers->number) ||
           (before->is_submission && text_equal(row->actor, entry_claim(before, CLAIM_DOMAIN))) ||
           (entry_claim(before, "registry_name") && member_get(fields, "version"));
}

/* How many of the rows come up to the last about `topic`, with it. */
static guint count_through_last(const GPtrArray *rows, const char *topic)
{
    for (guint count = rows->len; count > 0; count--) {
        const Row *row = rows->pdata[count - 1];
        if (!row->retracted_by && row_is_about(row, topic))
            return count;
    }
    return 1;
}

gboolean is_rewritten_since(const Entry *entry, const GPtrArray *rows, const char *topic,
                            const Row *publishers)
{
    /* The entry as it would be had its publisher changed nothing since. */
    g_autoptr(Entry) vouched = entry_new(entry->id);
    guint earlier = count_through_last(rows, topic);
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        if (!row->retracted_by && (i < earlier || !is_publishers_change(vouched, row, publishers)))
            entry_apply(vouched, row, NULL);
    }
    return claims_are_rewritten(vouched->claims, entry->claims);
}
