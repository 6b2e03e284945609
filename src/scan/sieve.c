#include "scan/sieve.h"

#ifdef HAVE_VECTORSCAN

#include "base/ascii.h"
#include "scan/needs.h"
#include "scan/sieve_data.h"

#include <hs/hs_runtime.h>
#include <string.h>

#define MAX_CANDIDATES (1024 * 1024)

struct Sieve {
    hs_database_t *database;
    GAsyncQueue *idle_scratch;
};

typedef struct {
    const Document *document;
    GArray *candidates;
    Span passage;       /* of the latest match */
    guint32 *judged_to; /* for each pattern, the end of the last passage that had a word of it */
    guint pattern_count;
    const char *squeezed;
    const Window *window; /* while one is being sifted */
    FoldedLine line;
} Sifting;

static void scratch_free(void *scratch)
{
    hs_free_scratch(scratch);
}

Sieve *sieve_new(void)
{
    hs_database_t *database = NULL;
    if (hs_valid_platform() != HS_SUCCESS ||
        hs_deserialize_database(sieve_database, sieve_database_size, &database) != HS_SUCCESS)
        return NULL;
    Sieve *sieve = g_new(Sieve, 1);
    *sieve = (Sieve){database, g_async_queue_new_full(scratch_free)};
    return sieve;
}

void sieve_free(Sieve *sieve)
{
    if (!sieve)
        return;
    g_async_queue_unref(sieve->idle_scratch);
    hs_free_database(sieve->database);
    g_free(sieve);
}

static int note_match(unsigned pattern, G_GNUC_UNUSED unsigned long long start,
                      unsigned long long end, G_GNUC_UNUSED unsigned flags, void *data)
{
    Sifting *sifting = data;
    if (pattern >= sifting->pattern_count || sifting->candidates->len == MAX_CANDIDATES)
        return 1;
    if (sifting->window)
        sifting->passage = sifting->window->span;
    else if (end <= sifting->passage.start || end > sifting->passage.end)
        sifting->passage = document_passage(sifting->document, end - 1);
    if (!sifting->window && sifting->passage.end - sifting->passage.start > LONG_PASSAGE_BYTES)
        return 0;
    Candidate candidate = {pattern, (guint32)sifting->passage.start, (guint32)sifting->passage.end};

    if (sifting->judged_to[pattern] == candidate.end)
        return 0;
    sifting->judged_to[pattern] = candidate.end;
    folded_line_set(&sifting->line, sifting->squeezed + (sifting->window ? 0 : candidate.start),
                    candidate.end - candidate.start);
    if (folded_line_meets(&sifting->line, &sieve_needs[sieve_need_roots[pattern]],
                          sieve_need_letters))
        g_array_append_val(sifting->candidates, candidate);
    return 0;
}

static char *skip_spaces(char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

/* From the first of two blanks to the end of their passage. */
static void squeeze_rest(char *at, char *end)
{
    char *out = at;
    while (at < end) {
        at = skip_spaces(at) - 1;
        char *stop = ascii_find(at, (size_t)(end - at), "  ");
        stop = stop ? stop : end;
        memmove(out, at, (size_t)(stop - at));
        out += stop - at;
        at = stop;
    }
    memset(out, ' ', (size_t)(end - out));
}

/* A copy in which the blanks between words are single spaces, so that phrases can be sought as
 * plain words. The spare ones go to the end of their passage, which therefore stays where it was.
 */
static char *squeeze(const char *text, size_t length)
{
    char *copy = g_malloc(length + 1);
    memcpy(copy, text, length);
    copy[length] = '\0';
    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    char *end = copy + length;
    for (char *at = copy; (at = ascii_find(at, (size_t)(end - at), "  ")); at = skip_spaces(at)) {
        if (at == copy || at[-1] == '\n')
            continue;
        char *passage_end = strchrnul(at, '\n');
        squeeze_rest(at, passage_end);
        at = passage_end;
    }
    return copy;
}

static gboolean is_base64_letter(char byte)
{
    return g_ascii_isalnum(byte) || byte == '+' || byte == '/';
}

static void note_runs(Sifting *sifting)
{
    const Document *document = sifting->document;
    for (size_t start = 0; start + SIEVE_RUN_BYTES <= document->length;) {
        size_t at = start + SIEVE_RUN_BYTES;
        while (at > start && is_base64_letter(document->text[at - 1]))
            at--;
        if (at == start) {
            Span passage = document_passage(document, start);
            for (const int *pattern = sieve_run_patterns; *pattern >= 0; pattern++) {
                Candidate candidate = {(guint32)*pattern, (guint32)passage.start,
                                       (guint32)passage.end};
                g_array_append_val(sifting->candidates, candidate);
            }
            at = passage.end;
        }
        start = at;
    }
}

static int compare_candidates(const void *left, const void *right)
{
    const Candidate *a = left, *b = right;
    if (a->pattern != b->pattern)
        return a->pattern < b->pattern ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static hs_error_t sift_span(Sieve *sieve, Sifting *sifting, Span span, hs_scratch_t *scratch)
{
    g_autofree char *squeezed =
        squeeze(sifting->document->text + span.start, span.end - span.start);
    sifting->squeezed = squeezed;
    sifting->line = (FoldedLine){0};
    return hs_scan(sieve->database, squeezed, (unsigned)(span.end - span.start), 0, scratch,
                   note_match, sifting);
}

GArray *sieve_sift(Sieve *sieve, const Document *document, guint pattern_count)
{
    if (!sieve || document->length > G_MAXUINT32)
        return NULL;
    hs_scratch_t *scratch = g_async_queue_try_pop(sieve->idle_scratch);
    if (!scratch && hs_alloc_scratch(sieve->database, &scratch) != HS_SUCCESS)
        return NULL;

    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autofree guint32 *judged_to = g_new0(guint32, pattern_count);
    Sifting sifting = {document, candidates, {0}, judged_to, pattern_count};
    hs_error_t status = sift_span(sieve, &sifting, (Span){0, document->length}, scratch);
    for (guint i = 0; i < document->windows->len && status == HS_SUCCESS; i++) {
        sifting.window = &g_array_index(document->windows, Window, i);
        status = sift_span(sieve, &sifting, sifting.window->span, scratch);
    }
    g_async_queue_push(sieve->idle_scratch, scratch);
    if (status != HS_SUCCESS)
        return NULL;
    note_runs(&sifting);
    g_array_sort(candidates, compare_candidates);
    return g_steal_pointer(&candidates);
}

gboolean sieve_allows_cue(const Sieve *sieve, Cue cue, const Document *document, Span span)
{
    if (!sieve || span.start > span.end)
        return TRUE;
    g_autofree char *squeezed = squeeze(document->text + span.start, span.end - span.start);
    FoldedLine line = {0};
    folded_line_set(&line, squeezed, span.end - span.start);
    return folded_line_meets(&line, &sieve_needs[sieve_cue_roots[cue]], sieve_need_letters);
}

#else

Sieve *sieve_new(void)
{
    return NULL;
}

void sieve_free(G_GNUC_UNUSED Sieve *sieve)
{
}

GArray *sieve_sift(G_GNUC_UNUSED Sieve *sieve, G_GNUC_UNUSED const Document *document,
                   G_GNUC_UNUSED guint pattern_count)
{
    return NULL;
}

gboolean sieve_allows_cue(G_GNUC_UNUSED const Sieve *sieve, G_GNUC_UNUSED Cue cue,
                          G_GNUC_UNUSED const Document *document, G_GNUC_UNUSED Span span)
{
    return TRUE;
}

#endif
