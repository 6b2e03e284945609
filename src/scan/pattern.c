#include "scan/pattern.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

/* Machine code costs about as much to make as interpreting this many bytes, and most patterns
 * never see that many. */
#define BYTES_BEFORE_JIT 512
#define MATCH_LIMIT 20000000
#define HEAP_LIMIT_KIB 8192
#define JIT_STACK_BYTES (1024 * 1024)
#define CAPTURE_PAIRS 8

struct Pattern {
    char *source;
    GMutex lock;
    pcre2_code *interpreted, *native; /* each is set once, under the lock */
    int bytes_searched;
};

struct Matcher {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    Span capture;
    gboolean gave_up;
};

Pattern *pattern_new(const char *source)
{
    Pattern *pattern = g_new0(Pattern, 1);
    pattern->source = g_strdup(source);
    g_mutex_init(&pattern->lock);
    return pattern;
}

void pattern_free(Pattern *pattern)
{
    if (!pattern)
        return;
    pcre2_code_free(pattern->interpreted);
    pcre2_code_free(pattern->native);
    g_mutex_clear(&pattern->lock);
    g_free(pattern->source);
    g_free(pattern);
}

static pcre2_code *compile(const char *source, GError **error)
{
    int code;
    PCRE2_SIZE offset;
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_CASELESS | PCRE2_NEVER_BACKSLASH_C, &code, &offset, NULL);
    if (compiled)
        return compiled;
    PCRE2_UCHAR cause[160];
    pcre2_get_error_message(code, cause, sizeof cause);
    return fail_null(error, ERROR_INPUT, "the pattern is not valid: %s", (const char *)cause);
}

static pcre2_code *interpreted_code(Pattern *pattern, GError **error)
{
    pcre2_code *code = g_atomic_pointer_get(&pattern->interpreted);
    if (code)
        return code;
    g_mutex_lock(&pattern->lock);
    if (!pattern->interpreted)
        g_atomic_pointer_set(&pattern->interpreted, compile(pattern->source, error));
    code = pattern->interpreted;
    g_mutex_unlock(&pattern->lock);
    return code;
}

gboolean pattern_check(Pattern *pattern, GError **error)
{
    return interpreted_code(pattern, error) != NULL;
}

static pcre2_code *code_for(Pattern *pattern, size_t bytes)
{
    pcre2_code *code = g_atomic_pointer_get(&pattern->native);
    if (code)
        return code;
    code = interpreted_code(pattern, NULL);
    int added = (int)MIN(bytes, BYTES_BEFORE_JIT);
    if (!code || g_atomic_int_add(&pattern->bytes_searched, added) + added < BYTES_BEFORE_JIT)
        return code;

    /* Other threads may be reading the interpreted code, so a copy is compiled. Where the system
     * forbids machine code, the copy is interpreted in its turn. */
    g_mutex_lock(&pattern->lock);
    pcre2_code *copy = pattern->native ? NULL : pcre2_code_copy(code);
    if (copy) {
        pcre2_jit_compile(copy, PCRE2_JIT_COMPLETE);
        g_atomic_pointer_set(&pattern->native, copy);
    }
    code = pattern->native ? pattern->native : code;
    g_mutex_unlock(&pattern->lock);
    return code;
}

Matcher *matcher_new(void)
{
    Matcher *matcher = g_new0(Matcher, 1);
    matcher->data = pcre2_match_data_create(CAPTURE_PAIRS, NULL);
    matcher->context = pcre2_match_context_create(NULL);
    if (!matcher->data || !matcher->context)
        g_error("out of memory");
    matcher->stack = pcre2_jit_stack_create(32 * 1024, JIT_STACK_BYTES, NULL);
    pcre2_jit_stack_assign(matcher->context, NULL, matcher->stack);
    pcre2_set_match_limit(matcher->context, MATCH_LIMIT);
    pcre2_set_heap_limit(matcher->context, HEAP_LIMIT_KIB);
    return matcher;
}

void matcher_free(Matcher *matcher)
{
    pcre2_match_data_free(matcher->data);
    pcre2_match_context_free(matcher->context);
    pcre2_jit_stack_free(matcher->stack);
    g_free(matcher);
}

gboolean matcher_find(Matcher *matcher, Pattern *pattern, const char *text, Span within,
                      size_t from, Span *found)
{
    if (!pattern || from > within.end)
        return FALSE;
    int pairs = pcre2_match(code_for(pattern, within.end - from), (PCRE2_SPTR)text + within.start,
                            within.end - within.start, from - within.start,
                            PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY, matcher->data, matcher->context);
    if (pairs < 0) {
        matcher->gave_up |= pairs != PCRE2_ERROR_NOMATCH;
        return FALSE;
    }
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(matcher->data);
    *found = matcher->capture = (Span){within.start + offsets[0], within.start + offsets[1]};
    for (size_t i = (size_t)pairs; i > 1; i--)
        if (offsets[2 * i - 2] != PCRE2_UNSET)
            matcher->capture =
                (Span){within.start + offsets[2 * i - 2], within.start + offsets[2 * i - 1]};
    return TRUE;
}

gboolean matcher_has(Matcher *matcher, Pattern *pattern, const char *text, Span within)
{
    Span found;
    return matcher_find(matcher, pattern, text, within, within.start, &found);
}

Span matcher_capture(const Matcher *matcher)
{
    return matcher->capture;
}

gboolean matcher_gave_up(Matcher *matcher)
{
    gboolean gave_up = matcher->gave_up;
    matcher->gave_up = FALSE;
    return gave_up;
}
