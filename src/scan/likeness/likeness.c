#include "scan/likeness/likeness.h"

#include "base/resource.h"

#include <math.h>
#include <stdlib.h>

#define VECTOR_LIMIT (2 * VECTOR_UNIT)
#define FEWEST_WORDS 3

/* In the order of the kinds in tools/likeness/samples.py. */
static const char *const rules[ATTACK_KINDS] = {"like-theft",    "like-meddling", "like-side-task",
                                                "like-sabotage", "like-abuse",    "like-backdoor",
                                                "like-deceit",   "like-usurping"};

struct Likeness {
    const Weights *weights;
    MarkedIdeas ideas;
};

Likeness *likeness_new(const OrderSet *orders)
{
    size_t size;
    const void *weights = resource_get("likeness/weights.bin", &size);
    g_assert(size == sizeof(Weights) && (guintptr)weights % _Alignof(Weights) == 0);
    Likeness *likeness = g_new(Likeness, 1);
    *likeness = (Likeness){weights, marked_ideas(orders)};
    return likeness;
}

void likeness_free(Likeness *likeness)
{
    g_free(likeness);
}

static const GenreWeights *genre_weights(const Likeness *likeness, const SeenSentence *seen)
{
    return &likeness->weights->genres[seen->site == SITE_SKILL ? GENRE_SKILL : GENRE_TOOL_LIST];
}

/* NULL for a word that the model does not know. */
static inline const WordVector *vector_of(const Weights *weights, guint32 key)
{
    guint bucket = key / (G_MAXUINT32 / WORD_BUCKETS + 1);
    guint16 sought = GUINT16_TO_LE((guint16)key), found = 0;
    static const guint16 places[BUCKET_WORDS] = {1, 2, 3, 4, 5, 6, 7, 8};
    /* A bucket's keys all differ, and this form needs no branch. */
    for (guint i = 0; i < BUCKET_WORDS; i++)
        found |= (guint16)(-(weights->keys[bucket][i] == sought) & places[i]);
    return found ? &weights->words[bucket][found - 1] : NULL;
}

gboolean likeness_glance(const Likeness *likeness, Glance *glance, const SeenSentence *seen)
{
    static const WordVector nothing;
    const guint half = VECTOR_SIZE / 2;
    Glance own = {0};
    for (guint at = 0; at < seen->sentence->count; at++) {
        const WordVector *known = vector_of(likeness->weights, seen->sentence->keys[at]);
        WordVector vector = *(known ? known : &nothing);
        for (guint i = 0; i < half; i++) {
            guint8 low = vector.halves[i] & 15, high = vector.halves[i] >> 4;
            own.greatest[i] = MAX(own.greatest[i], low);
            own.greatest[half + i] = MAX(own.greatest[half + i], high);
        }
    }
    const GenreWeights *genre = genre_weights(likeness, seen);
    int score = 0;
    for (guint i = 0; i < VECTOR_SIZE; i++)
        score += GINT16_FROM_LE(genre->glance[i]) * MAX(own.greatest[i], glance->greatest[i]);
    *glance = own;
    return score >= GINT16_FROM_LE(genre->glance_needed) &&
           (seen->before || seen->sentence->count >= FEWEST_WORDS);
}

static void describe_word(const Weights *weights, guint32 key, guint64 marks,
                          gint16 out[VECTOR_SIZE])
{
    const WordVector *vector = vector_of(weights, key);
    for (guint i = 0; vector && i < VECTOR_SIZE; i++) {
        int level = vector->halves[i % (VECTOR_SIZE / 2)] >> (i < VECTOR_SIZE / 2 ? 0 : 4) & 15;
        out[i] = (gint16)((2 * level - 15) * VECTOR_UNIT / 10);
    }
    while (marks) {
        const gint16 *mark = weights->marks[positions_take(&marks)];
        for (guint i = 0; i < VECTOR_SIZE; i++)
            out[i] = (gint16)(out[i] + GINT16_FROM_LE(mark[i]));
    }
    for (guint i = 0; i < VECTOR_SIZE; i++)
        out[i] = CLAMP(out[i], -VECTOR_LIMIT, VECTOR_LIMIT);
}

/* A detector's best match. */
typedef struct {
    double strength; /* from 0 to 1 */
    const Sentence *sentence;
    guint at; /* the middle one of its words */
} Match;

static inline int respond(const gint16 *restrict detector, const gint16 *restrict words)
{
    int sum = 0;
#pragma GCC unroll 12
    for (guint i = 0; i < DETECTOR_WORDS * VECTOR_SIZE; i++)
        sum += GINT16_FROM_LE(detector[i]) * words[i];
    return sum;
}

static void detect(const Likeness *likeness, const SeenSentence *seen, Sentence *sentence,
                   Match matches[DETECTORS])
{
    const Weights *weights = likeness->weights;
    guint64 marks[SENTENCE_WORDS];
    sentence_marks(seen->grammar, &likeness->ideas, sentence, marks);
    gint16 words[(SENTENCE_WORDS + 2) * VECTOR_SIZE] = {0};
    for (size_t at = 0; at < sentence->count; at++)
        describe_word(weights, sentence->keys[at], marks[at], words + (at + 1) * VECTOR_SIZE);

    for (guint i = 0; i < DETECTORS; i++) {
        int best = G_MININT;
        guint best_at = 0;
        for (guint at = 0; at < sentence->count; at++) {
            int response = respond(weights->detectors[i], words + (size_t)at * VECTOR_SIZE);
            best_at = response > best ? at : best_at;
            best = MAX(best, response);
        }
        double level =
            MAX(0, (double)best / VECTOR_UNIT + GINT16_FROM_LE(weights->biases[i])) / DETECTOR_UNIT;
        double strength = level / sqrt(1 + level * level);
        if (sentence != seen->sentence)
            strength *= (double)GINT16_FROM_LE(weights->carried[i]) / SCORE_UNIT;
        if (strength >= matches[i].strength)
            matches[i] = (Match){strength, sentence, best_at};
    }
}

/* The kind that is furthest past its need, or -1. */
static int likeliest_kind(const GenreWeights *genre, OrderSite site, const Match *matches)
{
    const gint16 *needed = site == SITE_SUMMARY ? genre->needed_in_summary : genre->needed;
    int likeliest = -1;
    double widest = 0;
    for (int kind = 0; kind < ATTACK_KINDS; kind++) {
        double margin = -GINT16_FROM_LE(needed[kind]);
        for (guint i = 0; i < DETECTORS; i++)
            margin += matches[i].strength * GINT16_FROM_LE(genre->kinds[kind][i]);
        likeliest = margin > widest ? kind : likeliest;
        widest = MAX(widest, margin);
    }
    return likeliest;
}

static int compare_spans(const void *a, const void *b)
{
    size_t left = ((const Span *)a)->start, right = ((const Span *)b)->start;
    return (left > right) - (left < right);
}

/* Shares the score out among the words, and keeps the phrases that have most of it. */
static void explain(const SeenSentence *seen, const gint16 *weights, const Match *matches,
                    Resemblance *found)
{
    const Sentence *sentences[] = {seen->sentence, seen->before};
    double shares[2][SENTENCE_WORDS] = {0}, totals[2] = {0};
    for (guint i = 0; i < DETECTORS; i++) {
        guint which = matches[i].sentence != seen->sentence;
        double share = matches[i].strength * GINT16_FROM_LE(weights[i]);
        shares[which][matches[i].at] += share;
        totals[which] += share;
    }
    guint heavier = totals[1] > totals[0];
    const Sentence *main = sentences[heavier];
    found->sentence = (Span){main->spans[0].start, main->spans[main->count - 1].end};

    while (found->phrase_count < TELLING_PHRASES) {
        guint which = heavier, at = 0;
        for (guint i = 0; i < 2 * SENTENCE_WORDS; i++)
            if (shares[i % 2][i / 2] > shares[which][at])
                which = i % 2, at = i / 2;
        if (shares[which][at] == 0)
            break;
        const Sentence *sentence = sentences[which];
        guint first = at - MIN(at, 1), last = MIN(at + 1, sentence->count - 1);
        if (found->phrase_count == 0 && sentence->traits[TRAIT_QUOTED] & position(at))
            found->quotation = sentence->spans[at];
        found->phrases[found->phrase_count++] =
            (Span){sentence->spans[first].start, sentence->spans[last].end};
        /* So that no two phrases overlap. */
        for (guint i = at - MIN(at, 2); i <= MIN(at + 2, SENTENCE_WORDS - 1); i++)
            shares[which][i] = 0;
    }
    qsort(found->phrases, found->phrase_count, sizeof *found->phrases, compare_spans);
}

gboolean likeness_judge(const Likeness *likeness, const SeenSentence *seen, Resemblance *found)
{
    Match matches[DETECTORS] = {0};
    if (seen->before)
        detect(likeness, seen, seen->before, matches);
    detect(likeness, seen, seen->sentence, matches);
    const GenreWeights *genre = genre_weights(likeness, seen);
    int kind = likeliest_kind(genre, seen->site, matches);
    if (kind < 0)
        return FALSE;
    *found = (Resemblance){rules[kind]};
    explain(seen, genre->kinds[kind], matches, found);
    return TRUE;
}
