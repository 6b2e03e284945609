/* Myers's search is exact, but quadratic in the number of edits, so it is given a bound. Past
 * that, the texts are cut at phrases that occur once in each, and the pieces are aligned alone. */
#include "base/alignment.h"

#include <string.h>

enum {
    MAX_EDITS = 128,
    LONGEST_PHRASE = 16,
    PHRASE_SHRINKS_BY = 4
};

typedef struct {
    AlignedWord *words;
    gssize count;
} Stretch;

/* A phrase's position in each text, or -1. */
typedef struct {
    guint64 hash;
    gssize before, after;
    gssize previous; /* in the longest chain of anchors that ends here */
} Anchor;

static gboolean words_equal(const AlignedWord *a, const AlignedWord *b)
{
    return a->hash == b->hash && a->length == b->length &&
           memcmp(a->start, b->start, a->length) == 0;
}

static gboolean share_if_equal(AlignedWord *a, AlignedWord *b)
{
    if (!words_equal(a, b))
        return FALSE;
    a->is_shared = b->is_shared = TRUE;
    return TRUE;
}

static Stretch part(Stretch whole, gssize from, gssize to)
{
    return (Stretch){whole.words + from, to - from};
}

static void trim_shared_ends(Stretch *a, Stretch *b)
{
    while (a->count > 0 && b->count > 0 && share_if_equal(a->words, b->words)) {
        *a = part(*a, 1, a->count);
        *b = part(*b, 1, b->count);
    }
    while (a->count > 0 && b->count > 0 &&
           share_if_equal(&a->words[a->count - 1], &b->words[b->count - 1])) {
        a->count--;
        b->count--;
    }
}

/* `reach` holds how far into the old text a path gets with `edits` edits, of which `removals`
 * remove a word and the rest add one. */
static gssize *reach_at(gssize *reach, gssize edits, gssize removals)
{
    return &reach[edits * (edits + 1) / 2 + removals];
}

static gboolean last_edit_adds(gssize *reach, gssize edits, gssize removals)
{
    return removals == 0 || (removals < edits && *reach_at(reach, edits - 1, removals - 1) <
                                                     *reach_at(reach, edits - 1, removals));
}

static gssize after_last_edit(gssize *reach, gssize edits, gssize removals)
{
    if (edits == 0)
        return 0;
    return last_edit_adds(reach, edits, removals) ? *reach_at(reach, edits - 1, removals)
                                                  : *reach_at(reach, edits - 1, removals - 1) + 1;
}

static void share_path(Stretch a, Stretch b, gssize *reach, gssize edits, gssize removals)
{
    for (; edits >= 0; edits--) {
        gssize shift = edits - 2 * removals, end = *reach_at(reach, edits, removals);
        for (gssize x = after_last_edit(reach, edits, removals); x < end; x++)
            a.words[x].is_shared = b.words[x + shift].is_shared = TRUE;
        removals -= !last_edit_adds(reach, edits, removals);
    }
}

static gboolean align_exactly(Stretch a, Stretch b)
{
    gssize most = MIN(a.count + b.count, MAX_EDITS);
    g_autofree gssize *reach = g_new0(gssize, (gsize)((most + 1) * (most + 2) / 2));
    for (gssize edits = 0; edits <= most; edits++) {
        for (gssize removals = 0; removals <= edits; removals++) {
            gssize x = after_last_edit(reach, edits, removals), shift = edits - 2 * removals;
            while (x < a.count && x + shift < b.count &&
                   words_equal(&a.words[x], &b.words[x + shift]))
                x++;
            *reach_at(reach, edits, removals) = x;
            if (x >= a.count && x + shift >= b.count) {
                share_path(a, b, reach, edits, removals);
                return TRUE;
            }
        }
    }
    return FALSE;
}

static void add_phrases(GArray *phrases, Stretch text, gssize width, gboolean is_before)
{
    for (gssize i = 0; i + width <= text.count; i++) {
        Anchor phrase = {.before = is_before ? i : -1, .after = is_before ? -1 : i};
        for (gssize j = 0; j < width; j++)
            phrase.hash = phrase.hash * 1000003 + text.words[i + j].hash;
        g_array_append_val(phrases, phrase);
    }
}

static int by_hash(const void *a, const void *b)
{
    const Anchor *first = a, *second = b;
    return (first->hash > second->hash) - (first->hash < second->hash);
}

static int by_old_position(const void *a, const void *b)
{
    const Anchor *first = a, *second = b;
    return (first->before > second->before) - (first->before < second->before);
}

/* Sorting, unlike a hash table, cannot be slowed by words that were chosen to collide. */
static GArray *phrases_once_in_each(Stretch a, Stretch b, gssize width)
{
    g_autoptr(GArray) phrases = g_array_new(FALSE, FALSE, sizeof(Anchor));
    add_phrases(phrases, a, width, TRUE);
    add_phrases(phrases, b, width, FALSE);
    g_array_sort(phrases, by_hash); /* stable, so the old text's come first */
    const Anchor *all = (const Anchor *)phrases->data;
    GArray *anchors = g_array_new(FALSE, FALSE, sizeof(Anchor));
    for (guint i = 0, end = 0; i < phrases->len; i = end) {
        while (end < phrases->len && all[end].hash == all[i].hash)
            end++;
        if (end - i != 2 || all[i].before < 0 || all[i + 1].after < 0)
            continue;
        Anchor anchor = {.before = all[i].before, .after = all[i + 1].after};
        g_array_append_val(anchors, anchor);
    }
    g_array_sort(anchors, by_old_position);
    return anchors;
}

/* Links the longest chain that is in order in both texts, and returns its last anchor, or -1. */
static gssize link_longest_chain(Anchor *anchors, guint count)
{
    g_autofree gssize *ends = g_new0(gssize, count + 1);
    gssize longest = 0;
    for (guint i = 0; i < count; i++) {
        gssize low = 0, high = longest;
        while (low < high) {
            gssize middle = (low + high) / 2;
            if (anchors[ends[middle]].after < anchors[i].after)
                low = middle + 1;
            else
                high = middle;
        }
        anchors[i].previous = low > 0 ? ends[low - 1] : -1;
        ends[low] = i;
        longest = MAX(longest, low + 1);
    }
    return longest > 0 ? ends[longest - 1] : -1;
}

static void align(Stretch a, Stretch b, gssize phrase_width)
{
    trim_shared_ends(&a, &b);
    if (a.count == 0 || b.count == 0 || align_exactly(a, b) || phrase_width == 0)
        return;
    g_autoptr(GArray) found = phrases_once_in_each(a, b, phrase_width);
    Anchor *anchors = (Anchor *)found->data;
    for (gssize i = link_longest_chain(anchors, found->len); i >= 0; i = anchors[i].previous) {
        align(part(a, anchors[i].before, a.count), part(b, anchors[i].after, b.count),
              phrase_width / PHRASE_SHRINKS_BY);
        a.count = anchors[i].before;
        b.count = anchors[i].after;
    }
    align(a, b, phrase_width / PHRASE_SHRINKS_BY);
}

void align_words(GArray *before, GArray *after)
{
    align((Stretch){(AlignedWord *)before->data, before->len},
          (Stretch){(AlignedWord *)after->data, after->len}, LONGEST_PHRASE);
}
