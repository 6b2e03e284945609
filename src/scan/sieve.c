#include "scan/sieve.h"

#ifdef HAVE_VECTORSCAN

#include "scan/sieve_id.h"

#include <hs/hs_runtime.h>
#include <string.h>

#define MAX_CANDIDATES (1024 * 1024)

/* Written by tools/sieve/compile.c. */
extern const char sieve_database[];
extern const size_t sieve_database_size;
extern const int sieve_run_patterns[]; /* ended by -1 */

struct Sieve {
    hs_database_t *database;
    GAsyncQueue *idle_scratch;
};

/* What one pattern has been seen to have in the passage that ends at `end`. */
typedef struct {
    guint32 end, lists;
} Progress;

typedef struct {
    const Document *document;
    GArray *candidates;
    Span passage; /* of the latest match */
    Progress *progress;
    guint pattern_count;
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

static int note_match(unsigned id, G_GNUC_UNUSED unsigned long long start, unsigned long long end,
                      G_GNUC_UNUSED unsigned flags, void *data)
{
    Sifting *sifting = data;
    guint pattern = SIEVE_PATTERN(id);
    if (pattern >= sifting->pattern_count || sifting->candidates->len == MAX_CANDIDATES)
        return 1;
    if (end <= sifting->passage.start || end > sifting->passage.end)
        sifting->passage = document_passage(sifting->document, end - 1);
    Candidate candidate = {pattern, (guint32)sifting->passage.start, (guint32)sifting->passage.end};

    Progress *progress = &sifting->progress[pattern];
    guint32 before = progress->end == candidate.end ? progress->lists : 0;
    *progress = (Progress){candidate.end, before | SIEVE_LISTS(id)};
    if (before != SIEVE_BOTH && progress->lists == SIEVE_BOTH)
        g_array_append_val(sifting->candidates, candidate);
    return 0;
}

/* Gives the end of the passage. */
static char *squeeze_rest(char *from)
{
    char *out = from + 1, *at = from + 1;
    for (char before = ' '; *at && *at != '\n'; at++) {
        char now = *at;
        *out = now;
        out += (now != ' ') | (before != ' ');
        before = now;
    }
    memset(out, ' ', (size_t)(at - out));
    return at;
}

/* A copy in which the blanks between words are single spaces, so that phrases can be sought as
 * plain words. The spare ones go to the end of their passage, which therefore stays where it was.
 */
static char *squeeze(const Document *document)
{
    char *copy = g_memdup2(document->text, document->length + 1);
    for (char *tab = copy; (tab = strchr(tab, '\t'));)
        *tab = ' ';
    for (char *at = copy; (at = strstr(at, "  "));) {
        if (at > copy && at[-1] != '\n')
            at = squeeze_rest(at);
        while (*at == ' ')
            at++;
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

GArray *sieve_sift(Sieve *sieve, const Document *document, guint pattern_count)
{
    if (!sieve || document->length > G_MAXUINT32)
        return NULL;
    hs_scratch_t *scratch = g_async_queue_try_pop(sieve->idle_scratch);
    if (!scratch && hs_alloc_scratch(sieve->database, &scratch) != HS_SUCCESS)
        return NULL;

    g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    g_autofree Progress *progress = g_new0(Progress, pattern_count);
    g_autofree char *squeezed = squeeze(document);
    Sifting sifting = {document, candidates, {0}, progress, pattern_count};
    hs_error_t status = hs_scan(sieve->database, squeezed, (unsigned)document->length, 0, scratch,
                                note_match, &sifting);
    g_async_queue_push(sieve->idle_scratch, scratch);
    if (status != HS_SUCCESS)
        return NULL;
    note_runs(&sifting);
    g_array_sort(candidates, compare_candidates);
    return g_steal_pointer(&candidates);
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

#endif
