/* Semantic Versioning 2.0.0, and npm's ranges. */
#include "record/version_scheme.h"

#include <string.h>

#define LABEL_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-"
#define BLANKS " \t"

typedef struct {
    gint64 numbers[3];
    int given;          /* fewer than three in "1.2" and "1.x" */
    const char *labels; /* of a prerelease, within the text; else NULL */
} Semver;

static gboolean take_labels(const char **text, char mark, const char **labels)
{
    if (**text != mark)
        return TRUE;
    *labels = ++*text;
    *text += strspn(*text, LABEL_CHARACTERS);
    return *text > *labels;
}

static gboolean take_version(const char **text, Semver *version)
{
    *version = (Semver){0};
    *text += strspn(*text, "v=");
    for (int part = 0; part < 3; part++) {
        gint64 number = 0;
        if (**text && strchr("xX*", **text))
            ++*text;
        else if (!version_take_number(text, &number))
            return FALSE;
        else if (version->given == part)
            version->numbers[version->given++] = number;
        if (part == 2 || **text != '.')
            break;
        ++*text;
    }
    const char *labels = NULL, *build = NULL;
    if (!take_labels(text, '-', &labels) || !take_labels(text, '+', &build))
        return FALSE;
    version->labels = version->given == 3 ? labels : NULL;
    return !**text || strchr(BLANKS "|", **text);
}

static Semver parsed(const char *text)
{
    Semver version;
    return take_version(&text, &version) && !*text ? version : (Semver){0};
}

static int order(const Semver *a, const Semver *b)
{
    for (int part = 0; part < 3; part++)
        if (a->numbers[part] != b->numbers[part])
            return ORDER(a->numbers[part], b->numbers[part]);
    if (!a->labels || !b->labels)
        return !a->labels - !b->labels;
    return version_compare_labels(a->labels, b->labels, ".", FALSE);
}

/* Compares only the first `count` numbers. */
static int order_of_start(const Semver *a, const Semver *b, int count)
{
    for (int part = 0; part < count; part++)
        if (a->numbers[part] != b->numbers[part])
            return ORDER(a->numbers[part], b->numbers[part]);
    return 0;
}

static int numbers_kept_by_caret(const Semver *bound)
{
    for (int part = 0; part < bound->given; part++)
        if (bound->numbers[part] != 0)
            return part + 1;
    return bound->given;
}

static gboolean meets(const Semver *version, const char *sign, const Semver *bound)
{
    gboolean reaches = bound->given == 0 || order(version, bound) >= 0;
    int place =
        bound->given == 3 ? order(version, bound) : order_of_start(version, bound, bound->given);
    if (*sign == '^')
        return reaches && order_of_start(version, bound, numbers_kept_by_caret(bound)) == 0;
    if (*sign == '~')
        return reaches && order_of_start(version, bound, MIN(bound->given, 2)) == 0;
    if (*sign == '<')
        return sign[1] == '=' ? place <= 0 : place < 0;
    if (*sign != '>')
        return reaches && place == 0;
    if (sign[1] == '=')
        return reaches;
    if (bound->given == 3 || bound->given == 0)
        return place > 0;
    Semver next = *bound;
    next.numbers[bound->given - 1]++;
    return order(version, &next) >= 0;
}

/* One of the alternatives between `||`. */
static RangeFit take_alternative(const char **text, const Semver *version)
{
    gboolean is_met = TRUE, is_named = !version->labels, ends_span = FALSE;
    for (*text += strspn(*text, BLANKS); **text && **text != '|'; *text += strspn(*text, BLANKS)) {
        const char *sign = ends_span ? "<=" : *text;
        *text += strspn(*text, "<>=~^");
        *text += strspn(*text, BLANKS);
        Semver bound;
        if (!take_version(text, &bound))
            return RANGE_INVALID;
        *text += strspn(*text, BLANKS);
        ends_span = g_str_has_prefix(*text, "- ");
        *text += ends_span;
        is_met &= meets(version, ends_span ? ">=" : sign, &bound);
        is_named |= bound.labels && order_of_start(version, &bound, 3) == 0;
    }
    return ends_span ? RANGE_INVALID : is_met && is_named ? RANGE_MET : RANGE_MISSED;
}

static RangeFit fit(const char *text, const char *range)
{
    Semver version = parsed(text);
    RangeFit best = RANGE_MISSED;
    for (;; range += strlen("||")) {
        RangeFit found = take_alternative(&range, &version);
        if (found == RANGE_INVALID || (*range && range[1] != '|'))
            return RANGE_INVALID;
        best = MAX(best, found);
        if (!*range)
            return best;
    }
}

static gboolean is_valid(const char *text)
{
    return parsed(text).given == 3;
}

static gboolean is_prerelease(const char *text)
{
    return parsed(text).labels != NULL;
}

static int compare(const char *a, const char *b)
{
    Semver first = parsed(a), second = parsed(b);
    return order(&first, &second);
}

const VersionScheme semver_scheme = {is_valid, is_prerelease, compare, fit};
