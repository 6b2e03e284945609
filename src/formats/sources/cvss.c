#include "formats/sources/cvss.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* The weight of the letter that a vector gives a metric, or NAN. */
static double weight(const char *vector, const char *metric, const char *letters,
                     const double *weights)
{
    const char *at = strstr(vector, metric);
    const char *value = at ? at + strlen(metric) : "";
    const char *letter = *value ? strchr(letters, *value) : NULL;
    return letter ? weights[letter - letters] : NAN;
}

/* The weights and equations are those of FIRST's CVSS 3.1 specification, section 7. */
static double score_by_version_3(const char *vector)
{
    gboolean changed = strstr(vector, "/S:C") != NULL;
    const double loss[] = {0.56, 0.22, 0};
    const double privileges[] = {0.85, changed ? 0.68 : 0.62, changed ? 0.5 : 0.27};
    double harm = 1 - (1 - weight(vector, "/C:", "HLN", loss)) *
                          (1 - weight(vector, "/I:", "HLN", loss)) *
                          (1 - weight(vector, "/A:", "HLN", loss));
    double impact = changed ? 7.52 * (harm - 0.029) - 3.25 * pow(harm - 0.02, 15) : 6.42 * harm;
    double ease = 8.22 * weight(vector, "/AV:", "NALP", (const double[]){0.85, 0.62, 0.55, 0.2}) *
                  weight(vector, "/AC:", "LH", (const double[]){0.77, 0.44}) *
                  weight(vector, "/PR:", "NLH", privileges) *
                  weight(vector, "/UI:", "NR", (const double[]){0.85, 0.62});
    if (isnan(impact + ease))
        return -1;
    double score = impact > 0 ? MIN((changed ? 1.08 : 1) * (impact + ease), 10) : 0;
    return ceil(round(score * 100000) / 10000) / 10;
}

/* Version 4 sorts a vector into six classes, looks their score up, and takes off a share of the way
 * to the next lower score. The figures are FIRST's, from section 8 of its specification and the
 * tables of its calculator. */
enum {
    REACH,
    COMPLEXITY,
    HARM,
    LATER_HARM,
    MATURITY,
    NEED,
    CLASS_COUNT
};

static const int class_sizes[CLASS_COUNT] = {3, 2, 3, 3, 3, 2};

/* In tenths, with the last class varying fastest. No vector falls where there is a 0. */
// clang-format off
static const guint8 class_scores[] = {
    100,  99,  98,  95,  95,  92, 100,  96,  93,  87,  91,  81,  93,  90,  89,  80,  81,  68,
     98,  95,  95,  92,  90,  84,  93,  92,  89,  81,  81,  65,  88,  80,  78,  70,  69,  48,
      0,  92,   0,  82,   0,  72,   0,  79,   0,  69,   0,  50,   0,  69,   0,  55,   0,  27,
     99,  97,  95,  92,  92,  85,  95,  91,  90,  83,  84,  71,  92,  81,  82,  71,  72,  53,
     95,  93,  92,  85,  85,  73,  92,  82,  80,  72,  70,  59,  84,  70,  71,  52,  50,  30,
      0,  86,   0,  75,   0,  52,   0,  71,   0,  52,   0,  29,   0,  63,   0,  29,   0,  17,
     98,  95,  94,  87,  91,  81,  94,  89,  86,  74,  77,  64,  87,  75,  74,  63,  63,  49,
     94,  89,  88,  77,  76,  67,  86,  76,  74,  58,  59,  50,  72,  57,  57,  52,  52,  25,
      0,  83,   0,  70,   0,  54,   0,  65,   0,  58,   0,  26,   0,  53,   0,  21,   0,  13,
     95,  90,  88,  76,  76,  70,  90,  77,  75,  62,  61,  53,  77,  66,  68,  59,  52,  30,
     89,  78,  76,  67,  62,  58,  74,  59,  57,  57,  47,  23,  61,  52,  57,  29,  24,  16,
      0,  71,   0,  59,   0,  30,   0,  58,   0,  26,   0,  15,   0,  23,   0,  13,   0,   6,
     93,  87,  86,  72,  75,  58,  86,  74,  74,  61,  56,  34,  70,  54,  52,  40,  40,  22,
     85,  75,  74,  55,  62,  51,  72,  57,  55,  41,  46,  19,  53,  36,  34,  19,  19,   8,
      0,  64,   0,  51,   0,  20,   0,  47,   0,  21,   0,  11,   0,  24,   0,   9,   0,   4,
     88,  75,  73,  53,  60,  50,  73,  55,  59,  40,  41,  20,  54,  43,  45,  22,  20,  11,
     75,  55,  58,  45,  40,  21,  61,  51,  48,  18,  20,   9,  46,  18,  17,   7,   8,   2,
      0,  53,   0,  24,   0,  14,   0,  24,   0,  12,   0,   5,   0,  10,   0,   3,   0,   1,
};
// clang-format on

/* Of the classes with those in the set `lowered` one step down, or NAN if there are none such. */
static double class_score(const int *classes, unsigned lowered)
{
    int place = 0;
    for (int i = 0; i < CLASS_COUNT; i++) {
        int value = classes[i] + (int)(lowered >> i & 1);
        if (value >= class_sizes[i])
            return NAN;
        place = place * class_sizes[i] + value;
    }
    return class_scores[place] ? class_scores[place] / 10.0 : NAN;
}

/* Each metric as its distance from its gravest value. */
enum {
    AV,
    PR,
    UI,
    AC,
    AT,
    VC,
    VI,
    VA,
    SC,
    SI,
    SA,
    METRIC_COUNT
};

static gboolean read_metrics(const char *vector, int *levels)
{
    static const char *const metrics[METRIC_COUNT][2] = {
        {"/AV:", "NALP"}, {"/PR:", "NLH"}, {"/UI:", "NPA"}, {"/AC:", "LH"},
        {"/AT:", "NP"},   {"/VC:", "HLN"}, {"/VI:", "HLN"}, {"/VA:", "HLN"},
        {"/SC:", "HLN"},  {"/SI:", "HLN"}, {"/SA:", "HLN"}};
    for (int i = 0; i < METRIC_COUNT; i++) {
        double level = weight(vector, metrics[i][0], metrics[i][1], (const double[]){0, 1, 2, 3});
        if (isnan(level))
            return FALSE;
        levels[i] = (int)level;
    }
    return TRUE;
}

static void classify(const int *is, int *classes)
{
    int open_ways = !is[AV] + !is[PR] + !is[UI];
    classes[REACH] = open_ways == 3 ? 0 : open_ways > 0 && is[AV] != 3 ? 1 : 2;
    classes[COMPLEXITY] = is[AC] || is[AT];
    classes[HARM] = !is[VC] && !is[VI] ? 0 : !is[VC] || !is[VI] || !is[VA] ? 1 : 2;
    classes[LATER_HARM] = !is[SC] || !is[SI] || !is[SA] ? 1 : 2;
    classes[MATURITY] = 0;
    classes[NEED] = classes[HARM] == 2;
}

static double score_by_version_4(const char *vector)
{
    int is[METRIC_COUNT], classes[CLASS_COUNT];
    if (!read_metrics(vector, is))
        return -1;
    int harm = is[VC] + is[VI] + is[VA], later_harm = is[SC] + is[SI] + is[SA];
    if (harm + later_harm == 12)
        return 0;
    classify(is, classes);
    double top = class_score(classes, 0);

    /* How far each group lies below the gravest vector of its class, over the class's depth. */
    const double shares[] = {
        (is[AV] + is[PR] + is[UI] - (const int[]){0, 1, 3}[classes[REACH]]) /
            (const double[]){1, 4, 5}[classes[REACH]],
        (is[AC] + is[AT] - classes[COMPLEXITY]) / 2.0,
        (harm - (const int[]){0, 1, 3}[classes[HARM]]) / (const double[]){7, 8, 10}[classes[HARM]],
        classes[LATER_HARM] == 1 ? later_harm / 5.0 : (later_harm - 3) / 4.0,
        0,
    };
    double fall = 0;
    int lower_classes = 0;
    for (int i = REACH; i <= MATURITY; i++) {
        double lower = class_score(classes, 1U << i);
        if (i == HARM)
            lower = fmax(lower, class_score(classes, 1U << NEED));
        if (!isnan(lower)) {
            fall += (top - lower) * shares[i];
            lower_classes++;
        }
    }
    return round((top - fall / lower_classes + 1e-6) * 10) / 10;
}

double cvss_base_score(const char *vector)
{
    if (vector && g_str_has_prefix(vector, "CVSS:3."))
        return score_by_version_3(vector);
    return vector && g_str_has_prefix(vector, "CVSS:4.") ? score_by_version_4(vector) : -1;
}
