#include "base/word_diff.h"

#include "base/alignment.h"
#include "base/text.h"
#include "base/visible_text.h"

#include <string.h>

/* In bytes, which gives Chinese about as many words as English. */
enum {
    CONTEXT = 60,
    LEAST_ELIDED = 20,
    LONGEST_COINCIDENCE = 3 /* a space or an "a" between two changes is part of one change */
};

typedef enum {
    STANDS_ALONE, /* punctuation, a line break, a Chinese character, an invalid byte */
    JOINS_LETTERS,
    JOINS_SPACES,
} Joining;

/* Words [from, to) of one text. */
typedef struct {
    guint from, to;
} Range;

typedef struct {
    Range removed, added;
} Change;

typedef struct {
    const char *text;
    size_t length;
    GArray *words;
} Side;

typedef struct {
    Side before, after;
    GArray *spans;
    size_t line;
} Writer;

static Joining read_character(const char *at, const char *end, size_t *size)
{
    gunichar character = g_utf8_get_char_validated(at, end - at);
    gboolean is_valid = g_unichar_validate(character);
    *size = is_valid ? (size_t)g_unichar_to_utf8(character, NULL) : 1;
    if (character == ' ' || character == '\t')
        return JOINS_SPACES;
    gboolean is_letter = is_valid && (g_unichar_isalnum(character) || character == '_' ||
                                      g_unichar_ismark(character));
    return is_letter && !text_is_unspaced(character) ? JOINS_LETTERS : STANDS_ALONE;
}

static GArray *split_words(const char *text, size_t length)
{
    GArray *words = g_array_new(FALSE, FALSE, sizeof(AlignedWord));
    Joining previous = STANDS_ALONE;
    for (size_t at = 0, size = 0; at < length; at += size) {
        Joining joining = read_character(text + at, text + length, &size);
        if (joining == STANDS_ALONE || joining != previous) {
            AlignedWord next = {.start = text + at};
            g_array_append_val(words, next);
        }
        AlignedWord *word = &g_array_index(words, AlignedWord, words->len - 1);
        word->length += size;
        for (size_t i = 0; i < size; i++)
            word->hash = (word->hash ^ (guchar)text[at + i]) * 0x100000001b3;
        previous = joining;
    }
    return words;
}

static AlignedWord *word_at(const Side *side, guint index)
{
    return &g_array_index(side->words, AlignedWord, index);
}

static size_t offset_of(const Side *side, guint word)
{
    return word < side->words->len ? (size_t)(word_at(side, word)->start - side->text)
                                   : side->length;
}

static size_t bytes_between(const Side *side, guint from, guint to)
{
    return offset_of(side, to) - offset_of(side, from);
}

static Range unshared_from(const Side *side, guint from)
{
    guint to = from;
    while (to < side->words->len && !word_at(side, to)->is_shared)
        to++;
    return (Range){from, to};
}

static gboolean is_empty(Range range)
{
    return range.from == range.to;
}

static gboolean reads_as_one(const Side *after, const Change *first, const Change *second)
{
    size_t gap = bytes_between(after, first->added.to, second->added.from);
    return gap <= LONGEST_COINCIDENCE &&
           !memchr(after->text + offset_of(after, first->added.to), '\n', gap) &&
           !(is_empty(first->removed) && is_empty(second->removed)) &&
           !(is_empty(first->added) && is_empty(second->added));
}

/* Whole lines are added or removed with the break that ends them, not the one before them. */
static gboolean take_later_break(const Side *side, Range words)
{
    if (is_empty(words) || words.to == side->words->len ||
        *word_at(side, words.from)->start != '\n' ||
        (words.from > 0 && *word_at(side, words.from - 1)->start == '\n') ||
        *word_at(side, words.to)->start != '\n')
        return FALSE;
    word_at(side, words.from)->is_shared = TRUE;
    word_at(side, words.to)->is_shared = FALSE;
    return TRUE;
}

static Change change_at(const Side *before, guint old, const Side *after, guint new)
{
    Change change = {unshared_from(before, old), unshared_from(after, new)};
    if ((is_empty(change.removed) && take_later_break(after, change.added)) ||
        (is_empty(change.added) && take_later_break(before, change.removed)))
        return (Change){{old, old}, {new, new}};
    return change;
}

static GArray *find_changes(const Side *before, const Side *after)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(Change));
    for (guint old = 0, new = 0; old < before->words->len || new < after->words->len;) {
        Change change = change_at(before, old, after, new);
        old = change.removed.to + 1;
        new = change.added.to + 1;
        if (is_empty(change.removed) && is_empty(change.added))
            continue;
        Change *last = changes->len ? &g_array_index(changes, Change, changes->len - 1) : NULL;
        if (last && reads_as_one(after, last, &change)) {
            last->removed.to = change.removed.to;
            last->added.to = change.added.to;
        } else {
            g_array_append_val(changes, change);
        }
    }
    return changes;
}

static void add_span(Writer *writer, SpanKind kind, Range words)
{
    if (is_empty(words))
        return;
    const Side *side = kind == SPAN_REMOVED ? &writer->before : &writer->after;
    DiffSpan span = {kind, offset_of(side, words.from), bytes_between(side, words.from, words.to),
                     writer->line, NULL};
    const char *text = side->text + span.start;
    span.text =
        kind == SPAN_ELIDED
            ? g_strdup("…")
            : visible_text(text, span.length, kind == SPAN_SAME ? SPACES_PLAIN : SPACES_MARKED);
    g_array_append_val(writer->spans, span);
    for (size_t i = 0; kind != SPAN_REMOVED && i < span.length; i++)
        writer->line += text[i] == '\n';
}

static void add_unchanged(Writer *writer, Range words, gboolean precedes_change)
{
    const Side *side = &writer->after;
    gboolean follows_change = writer->spans->len > 0;
    Range far = words;
    while (follows_change && !is_empty(far) &&
           bytes_between(side, words.from, far.from + 1) <= CONTEXT)
        far.from++;
    while (precedes_change && !is_empty(far) &&
           bytes_between(side, far.to - 1, words.to) <= CONTEXT)
        far.to--;
    if (bytes_between(side, far.from, far.to) < LEAST_ELIDED)
        far.from = far.to = words.to;
    add_span(writer, SPAN_SAME, (Range){words.from, far.from});
    add_span(writer, SPAN_ELIDED, far);
    add_span(writer, SPAN_SAME, (Range){far.to, words.to});
}

static void clear_span(void *span)
{
    g_free(((DiffSpan *)span)->text);
}

static GArray *compare(const char *before, size_t before_length, const char *after,
                       size_t after_length)
{
    g_autoptr(GArray) old_words = split_words(before, before_length);
    g_autoptr(GArray) new_words = split_words(after, after_length);
    align_words(old_words, new_words);
    Writer writer = {.before = {before, before_length, old_words},
                     .after = {after, after_length, new_words},
                     .spans = g_array_new(FALSE, FALSE, sizeof(DiffSpan)),
                     .line = 1};
    g_array_set_clear_func(writer.spans, clear_span);

    g_autoptr(GArray) changes = find_changes(&writer.before, &writer.after);
    guint written = 0;
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        add_unchanged(&writer, (Range){written, change->added.from}, TRUE);
        add_span(&writer, SPAN_REMOVED, change->removed);
        add_span(&writer, SPAN_ADDED, change->added);
        written = change->added.to;
    }
    if (changes->len > 0)
        add_unchanged(&writer, (Range){written, new_words->len}, FALSE);
    return writer.spans;
}

GArray *word_diff(const char *before, const char *after)
{
    return compare(before ? before : "", before ? strlen(before) : 0, after ? after : "",
                   after ? strlen(after) : 0);
}
