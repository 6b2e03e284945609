/* Python's versions and specifiers: PEP 440. */
#include "record/version_scheme.h"

#include <string.h>

#define SEPARATORS "._-"

enum {
    MAX_NUMBERS = 16,
    MAX_LOCAL_BYTES = 128,
    NONE = -1,
    FINAL = 3, /* after alpha, beta and candidate */
};

typedef struct {
    gint64 epoch, numbers[MAX_NUMBERS];
    int given;
    int phase;
    gint64 pre, post, dev; /* the last two may be NONE */
    char local[MAX_LOCAL_BYTES];
    gboolean is_prefix; /* it ends in .* */
} Pep440;

static const char *past_separator(const char *text)
{
    return text + (*text && strchr(SEPARATORS, *text));
}

/* A word from the NULL-ended list and its number. Gives the word's place, or NONE. */
static int take_part(const char **text, const char *const *words, gint64 *number)
{
    const char *at = past_separator(*text);
    for (int i = 0; words[i]; i++) {
        if (g_ascii_strncasecmp(at, words[i], strlen(words[i])) != 0)
            continue;
        *text = at + strlen(words[i]);
        *number = 0;
        at = past_separator(*text);
        if (version_take_number(&at, number))
            *text = at;
        return i;
    }
    return NONE;
}

static gboolean take_numbers(const char **text, Pep440 *version)
{
    if ((*text)[strspn(*text, G_CSET_DIGITS)] == '!') {
        if (!version_take_number(text, &version->epoch))
            return FALSE;
        ++*text;
    }
    while (version->given < MAX_NUMBERS &&
           version_take_number(text, &version->numbers[version->given])) {
        version->given++;
        if (**text != '.' || !g_ascii_isdigit((*text)[1]))
            return TRUE;
        ++*text;
    }
    return FALSE;
}

static gboolean parse(const char *text, Pep440 *version)
{
    static const char *const stages[] = {"alpha", "a",  "beta", "b", "preview",
                                         "pre",   "rc", "c",    NULL};
    *version = (Pep440){.post = NONE, .dev = NONE, .phase = FINAL};
    text += g_ascii_tolower(*text) == 'v';
    if (!take_numbers(&text, version))
        return FALSE;
    if (strcmp(text, ".*") == 0)
        return version->is_prefix = TRUE;
    int stage = take_part(&text, stages, &version->pre);
    version->phase = stage == NONE ? FINAL : MIN(stage / 2, FINAL - 1);
    const char *bare_post = text + 1;
    if (*text == '-' && version_take_number(&bare_post, &version->post))
        text = bare_post;
    else
        take_part(&text, (const char *const[]){"post", "rev", "r", NULL}, &version->post);
    take_part(&text, (const char *const[]){"dev", NULL}, &version->dev);
    if (*text != '+')
        return !*text;
    size_t length = strspn(++text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS SEPARATORS);
    for (size_t i = 0; i < MIN(length, MAX_LOCAL_BYTES - 1); i++)
        version->local[i] = g_ascii_tolower(text[i]);
    return length > 0 && length < MAX_LOCAL_BYTES && !text[length];
}

static int order_of_start(const Pep440 *a, const Pep440 *b, int count)
{
    int order = ORDER(a->epoch, b->epoch);
    for (int i = 0; order == 0 && i < count; i++)
        order = ORDER(a->numbers[i], b->numbers[i]);
    return order;
}

/* 1.0.dev1 comes before 1.0a1. */
static int phase_rank(const Pep440 *version)
{
    return version->phase == FINAL && version->post == NONE && version->dev != NONE
               ? NONE
               : version->phase;
}

static int public_order(const Pep440 *a, const Pep440 *b)
{
    const int orders[] = {order_of_start(a, b, MAX_NUMBERS), ORDER(phase_rank(a), phase_rank(b)),
                          ORDER(a->pre, b->pre), ORDER(a->post, b->post),
                          ORDER((guint64)a->dev, (guint64)b->dev)};
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (orders[i] != 0)
            return orders[i];
    return 0;
}

static int order(const Pep440 *a, const Pep440 *b)
{
    int found = public_order(a, b);
    return found != 0 ? found : version_compare_labels(a->local, b->local, SEPARATORS, TRUE);
}

static gboolean comes_early(const Pep440 *version)
{
    return version->phase != FINAL || version->dev != NONE;
}

static gboolean matches(const Pep440 *version, const Pep440 *bound)
{
    if (bound->is_prefix)
        return order_of_start(version, bound, bound->given) == 0;
    return (*bound->local ? order(version, bound) : public_order(version, bound)) == 0;
}

static gboolean meets(const Pep440 *version, const char *sign, const Pep440 *bound)
{
    int place = public_order(version, bound);
    gboolean has_its_numbers = order_of_start(version, bound, MAX_NUMBERS) == 0;
    if (*sign == '~')
        return place >= 0 && order_of_start(version, bound, bound->given - 1) == 0;
    if (*sign != '<' && *sign != '>')
        return matches(version, bound) != (*sign == '!');
    if (sign[1] == '=')
        return *sign == '<' ? place <= 0 : place >= 0;
    if (*sign == '<')
        return place < 0 && !(has_its_numbers && comes_early(version) && !comes_early(bound));
    return place > 0 && !(has_its_numbers && version->post != NONE && bound->post == NONE);
}

static RangeFit fit_clause(const char *text, const Pep440 *version, const char *clause)
{
    static const char *const signs[] = {"===", "==", "!=", "~=", "<=", ">=", "<", ">", ""};
    const char *const *sign = signs;
    while (!g_str_has_prefix(clause, *sign))
        sign++;
    clause += strlen(*sign) + strspn(clause + strlen(*sign), " ");
    if (sign == signs)
        return g_ascii_strcasecmp(text, clause) == 0 ? RANGE_MET : RANGE_MISSED;
    Pep440 bound;
    if (!parse(clause, &bound) || (bound.is_prefix && strpbrk(*sign, "<>~")) ||
        (**sign == '~' && bound.given < 2))
        return RANGE_INVALID;
    return meets(version, *sign, &bound) ? RANGE_MET : RANGE_MISSED;
}

static RangeFit fit(const char *text, const char *range)
{
    Pep440 version;
    RangeFit worst = parse(text, &version) ? RANGE_MET : RANGE_MISSED;
    g_auto(GStrv) clauses = g_strsplit(range, ",", -1);
    for (char **clause = clauses; *clause; clause++) {
        RangeFit found = *g_strstrip(*clause) ? fit_clause(text, &version, *clause) : RANGE_MET;
        worst = MIN(worst, found);
    }
    return worst;
}

static gboolean is_valid(const char *text)
{
    Pep440 version;
    return parse(text, &version) && !version.is_prefix;
}

static gboolean is_prerelease(const char *text)
{
    Pep440 version;
    return parse(text, &version) && comes_early(&version);
}

static int compare(const char *a, const char *b)
{
    Pep440 first, second;
    return parse(a, &first) && parse(b, &second) ? order(&first, &second) : 0;
}

const VersionScheme pep440_scheme = {is_valid, is_prerelease, compare, fit};
