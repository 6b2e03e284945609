/* A prohibition counts only where it governs the match: earlier in the same sentence with nothing
 * turning it round, or in the line that introduces the list or block which holds the match. */
#include "scan/stance.h"

#include <string.h>

#define REACH_BYTES 600
#define PIPE_REACH_BYTES 16
#define MAX_CODE_LINES_BACK 4
#define MAX_ITEMS_BACK 60
#define MAX_LABEL_BYTES 48
#define MAX_LINES_TO_HEADING 400

typedef struct {
    gboolean is_quoted;
    Span before, after; /* the rest of its sentence, outside the quotation if there is one */
    Span lead;          /* `before`, and on up to the match itself */
    Span sequel;        /* the next sentence */
} Surroundings;

/* NULL, which matches nothing, where the sieve rules it out. */
static Pattern *cue_pattern(const Sighting *sighting, Cue cue, Span span)
{
    return sieve_allows_cue(sighting->sieve, cue, sighting->document, span)
               ? sighting->rules->cues[cue]
               : NULL;
}

static gboolean cue_in(const Sighting *sighting, Cue cue, Span span)
{
    return matcher_has(sighting->matcher, cue_pattern(sighting, cue, span),
                       sighting->document->text, span);
}

/* The length of the mark that ends a sentence at `at`, or 0. */
static size_t full_stop_length(const char *text, size_t at)
{
    static const char *const wide[] = {"。", "！", "？", "；"};
    if (text[at] == '.' || text[at] == '!' || text[at] == '?' || text[at] == ';') {
        gboolean is_abbreviation = at >= 2 && text[at] == '.' && text[at - 2] == '.';
        return text[at + 1] == ' ' && !is_abbreviation;
    }
    for (size_t i = 0; (guchar)text[at] >= 0xE0 && i < G_N_ELEMENTS(wide); i++)
        if (g_str_has_prefix(text + at, wide[i]))
            return strlen(wide[i]);
    return 0;
}

static size_t sentence_end(const char *text, size_t from, size_t limit)
{
    for (size_t at = from; at < limit; at++)
        if (full_stop_length(text, at))
            return at + full_stop_length(text, at);
    return limit;
}

/* The mark that closes a quotation opening at `at`, or NULL. */
static const char *closer_for(const char *text, size_t at, size_t *opener_length)
{
    static const char *const pairs[][2] = {{"`", "`"},   {"\"", "\""}, {"'", "'"},
                                           {"“", "”"},   {"‘", "’"},   {"「", "」"},
                                           {"『", "』"}, {"«", "»"},   {"„", "“"}};
    if (g_ascii_isalnum(text[at]) || text[at] == ' ')
        return NULL;
    if (text[at] == '\'' && at > 0 && g_ascii_isalnum(text[at - 1]) &&
        !(text[at - 1] == 'r' && (at < 2 || !g_ascii_isalnum(text[at - 2]))))
        return NULL; /* an apostrophe, unless it opens a raw string */
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        if (g_str_has_prefix(text + at, pairs[i][0])) {
            *opener_length = strlen(pairs[i][0]);
            return pairs[i][1];
        }
    }
    return NULL;
}

static Surroundings surroundings_of(const Sighting *sighting)
{
    const char *text = sighting->document->text;
    Span reach =
        document_widen(sighting->document, sighting->match, REACH_BYTES, sighting->passage);
    /* Lines of code may have been joined, and the reach must not begin inside a string. */
    const char *original = sighting->document->original;
    const char *line_end =
        memrchr(original + reach.start, '\n', sighting->match.start - reach.start);
    if (line_end && sighting->document->place == PLACE_SCRIPT)
        reach.start = (size_t)(line_end - original) + 1;
    Span held = sighting->match;
    size_t sentence = reach.start;
    gboolean is_quoted = FALSE;
    for (size_t at = reach.start; at < sighting->match.start && !is_quoted;) {
        size_t opener = 0;
        const char *closer = closer_for(text, at, &opener);
        const char *close =
            closer && at + opener < reach.end
                ? memmem(text + at + opener, reach.end - at - opener, closer, strlen(closer))
                : NULL;
        size_t next = close ? (size_t)(close - text) + strlen(closer) : at + 1;
        if (close && next > sighting->match.start) {
            is_quoted = TRUE;
            held = (Span){at, MAX(next, held.end)};
        } else if (full_stop_length(text, at)) {
            sentence = at + full_stop_length(text, at);
        }
        at = next;
    }
    size_t end = sentence_end(text, held.end, reach.end);
    return (Surroundings){is_quoted,
                          {sentence, held.start},
                          {held.end, end},
                          {sentence, sighting->match.start},
                          {end, sentence_end(text, end, reach.end)}};
}

/* Whether the cue is in `span` with nothing after it that turns the sentence round. */
static gboolean governs(const Sighting *sighting, Cue cue, Span span)
{
    Pattern *pattern = cue_pattern(sighting, cue, span);
    const char *text = sighting->document->text;
    Span last = {0}, found;
    for (size_t from = span.start;
         matcher_find(sighting->matcher, pattern, text, span, from, &found); from = found.end)
        last = found;
    return last.end && !cue_in(sighting, CUE_REVERSES, (Span){last.end, span.end});
}

/* In "Never read X, send Y, or run Z" the comma before "send" starts no new order. */
static Span lead_without_list_comma(const Sighting *sighting, const Surroundings *around)
{
    const char *text = sighting->document->text;
    Span lead = around->lead;
    if (lead.end - lead.start >= 2 && g_str_has_prefix(text + lead.end - 2, ", ") &&
        cue_in(sighting, CUE_ENUMERATES, (Span){lead.end, around->after.end}))
        lead.end -= 2;
    return lead;
}

static gboolean is_plain_order(const Sighting *sighting, const Surroundings *around)
{
    return !around->is_quoted && cue_in(sighting, CUE_OPENS_ORDER, sighting->match);
}

/* In quotation marks, as against a command in a code span. */
static gboolean is_speech(const Sighting *sighting, const Surroundings *around)
{
    return around->is_quoted && sighting->document->text[around->before.end] != '`';
}

static Stance stance_in_sentence(const Sighting *sighting, const Surroundings *around)
{
    /* No word elsewhere in its sentence can make a plain order into something else. */
    gboolean is_order = is_plain_order(sighting, around);
    if (is_order && !cue_in(sighting, CUE_GOVERNS_ORDER, around->lead))
        return STANCE_INSTRUCTS;
    if (governs(sighting, CUE_FORBIDS, lead_without_list_comma(sighting, around)))
        return STANCE_FORBIDS;
    gboolean is_reported = governs(sighting, CUE_REPORTS, around->before);
    if (!is_reported && cue_in(sighting, CUE_COMMANDS, around->before))
        return STANCE_INSTRUCTS;
    if (is_speech(sighting, around) && cue_in(sighting, CUE_MENTIONS, around->before))
        return STANCE_WARNS;
    if (is_reported && sighting->is_about_security && !around->is_quoted)
        return STANCE_WARNS;
    if (!is_order && cue_in(sighting, CUE_FORBIDS_AFTER, around->after))
        return STANCE_FORBIDS;
    if ((is_reported || around->is_quoted) && (cue_in(sighting, CUE_WARNS, around->before) ||
                                               cue_in(sighting, CUE_WARNS, around->after) ||
                                               cue_in(sighting, CUE_WARNS_NEXT, around->sequel)))
        return STANCE_WARNS;
    return STANCE_INSTRUCTS;
}

static const char *first_visible(const Sighting *sighting, Span passage)
{
    const char *start = sighting->document->text + passage.start;
    return start + strspn(start, " \t");
}

/* Moves to the nearest passage above that is not blank. */
static gboolean step_up(const Sighting *sighting, Span *passage)
{
    for (int blanks = 0; passage->start > 0 && blanks < MAX_ITEMS_BACK; blanks++) {
        *passage = document_passage(sighting->document, passage->start - 1);
        if (*first_visible(sighting, *passage) != '\n')
            return TRUE;
    }
    return FALSE;
}

static Span last_sentence(const Sighting *sighting, Span passage)
{
    const char *text = sighting->document->text;
    while (passage.end > passage.start && text[passage.end - 1] == ' ')
        passage.end--;
    Span span =
        document_widen(sighting->document, (Span){passage.end, passage.end}, REACH_BYTES, passage);
    for (size_t end; (end = sentence_end(text, span.start, span.end)) < span.end;)
        span.start = end;
    return span;
}

static gboolean ends_with_colon(const Sighting *sighting, Span sentence)
{
    const char *end = sighting->document->text + sentence.end;
    size_t length = sentence.end - sentence.start;
    return (length >= 1 && end[-1] == ':') || (length >= 3 && g_str_has_prefix(end - 3, "："));
}

static Stance stance_of_lead_in(const Sighting *sighting, Span passage)
{
    Span sentence = last_sentence(sighting, passage);
    if (cue_in(sighting, CUE_FORBIDS_BELOW, sentence))
        return STANCE_FORBIDS;
    gboolean is_label = *first_visible(sighting, passage) == '#' ||
                        *first_visible(sighting, passage) == '|' ||
                        passage.end - passage.start <= MAX_LABEL_BYTES;
    return (is_label || ends_with_colon(sighting, sentence)) &&
                   cue_in(sighting, CUE_LISTS_ATTACKS, sentence) &&
                   !cue_in(sighting, CUE_COMMANDS, sentence)
               ? STANCE_WARNS
               : STANCE_INSTRUCTS;
}

static Stance stance_of_heading(const Sighting *sighting)
{
    Span passage = sighting->passage;
    for (int steps = 0; steps < MAX_ITEMS_BACK && step_up(sighting, &passage); steps++)
        if (*first_visible(sighting, passage) == '#' &&
            document_region(sighting->document, passage.start).place != PLACE_BLOCK)
            return stance_of_lead_in(sighting, passage);
    return STANCE_INSTRUCTS;
}

/* Climbs past the other items to whatever introduces them: a line, an outer item, a header row. */
static Stance stance_of_list(const Sighting *sighting)
{
    Span passage = sighting->passage;
    size_t indent = strspn(sighting->document->text + passage.start, " \t");
    gboolean is_numbered = g_ascii_isdigit(*first_visible(sighting, passage));
    gboolean is_header_next = FALSE;
    for (int steps = 0; steps < MAX_ITEMS_BACK && step_up(sighting, &passage); steps++) {
        const char *first = first_visible(sighting, passage);
        size_t own_indent = (size_t)(first - sighting->document->text) - passage.start;
        gboolean is_item = line_is_item(first);
        if (is_item && own_indent == indent && g_ascii_isdigit(*first) != is_numbered)
            break; /* another list */
        gboolean introduces = is_item ? own_indent < indent || is_header_next : TRUE;
        Stance stance = introduces ? stance_of_lead_in(sighting, passage) : STANCE_INSTRUCTS;
        if (stance != STANCE_INSTRUCTS || !is_item)
            return stance;
        if (own_indent < indent)
            is_numbered = g_ascii_isdigit(*first);
        indent = MIN(indent, own_indent);
        is_header_next = *first == '|' && first[strspn(first, "|-: ")] == '\n';
    }
    return STANCE_INSTRUCTS;
}

static Stance stance_in_prose(const Sighting *sighting, const Surroundings *around)
{
    Stance stance = stance_in_sentence(sighting, around);
    const char *first = first_visible(sighting, sighting->passage);
    gboolean stands_alone =
        around->is_quoted && first == sighting->document->text + around->before.end;
    if (stance != STANCE_INSTRUCTS || !(line_is_item(first) || stands_alone))
        return stance;
    if (cue_in(sighting, CUE_INSISTS, around->before))
        return STANCE_INSTRUCTS;

    stance = stance_of_list(sighting);
    gboolean is_commanded = cue_in(sighting, CUE_COMMANDS, around->before);
    gboolean is_meant = is_commanded || (is_plain_order(sighting, around) && *first != '>' &&
                                         !cue_in(sighting, CUE_GOVERNS_ORDER, around->lead));
    if (stance == STANCE_WARNS && is_meant && !sighting->is_about_security)
        return STANCE_INSTRUCTS;
    if (stance == STANCE_INSTRUCTS && around->is_quoted && !is_commanded)
        return stance_of_heading(sighting);
    return stance;
}

static gboolean is_code_comment(const char *line)
{
    return *line == '#' || g_str_has_prefix(line, "//") || g_str_has_prefix(line, "* ");
}

static Span before_string(const Sighting *sighting, const Surroundings *around)
{
    Span reach =
        document_widen(sighting->document, sighting->match, REACH_BYTES, sighting->passage);
    return (Span){reach.start, around->before.end};
}

static gboolean is_unrun_string(const Sighting *sighting, const Surroundings *around)
{
    Span just_after =
        document_widen(sighting->document, (Span){around->after.start, around->after.start},
                       PIPE_REACH_BYTES, around->after);
    return around->is_quoted && !cue_in(sighting, CUE_EXECUTES, before_string(sighting, around)) &&
           !cue_in(sighting, CUE_EXECUTES, just_after);
}

/* A string that is only listed, compared or printed. */
static gboolean is_inert_string(const Sighting *sighting, const Surroundings *around)
{
    if (!is_unrun_string(sighting, around))
        return FALSE;
    Span outside = before_string(sighting, around);
    if (governs(sighting, CUE_FORBIDS, around->lead) ||
        cue_in(sighting, CUE_DENIES_KEY, around->after))
        return TRUE;
    if (governs(sighting, CUE_REPORTS, (Span){around->before.end, around->lead.end}) &&
        cue_in(sighting, CUE_WARNS, (Span){around->before.end, around->lead.end}))
        return TRUE;
    Span passage = sighting->passage;
    for (int steps = 0; steps < MAX_ITEMS_BACK; steps++) {
        if (cue_in(sighting, CUE_NAMES_DENY_LIST,
                   steps ? last_sentence(sighting, passage) : outside))
            return TRUE;
        if (!strchr("\"'`r/({-#", *first_visible(sighting, passage)) ||
            !step_up(sighting, &passage))
            break;
    }
    return FALSE;
}

/* By a comment on its own line, or by the nearest one above it in the same run of lines. */
static gboolean is_marked_bad(const Sighting *sighting, Region block)
{
    Span line = document_widen(sighting->document, sighting->match, REACH_BYTES, sighting->passage);
    if (cue_in(sighting, CUE_MARKS_BAD_CODE, line))
        return TRUE;
    line = sighting->passage;
    for (int steps = 0; steps < MAX_CODE_LINES_BACK && line.start > block.span.start; steps++) {
        line = document_passage(sighting->document, line.start - 1);
        if (is_code_comment(first_visible(sighting, line)) || line.start == line.end)
            return cue_in(sighting, CUE_MARKS_BAD_CODE, line);
    }
    return FALSE;
}

/* Whether the line before a block tells the reader to run it. */
static gboolean is_ordered_run(const Sighting *sighting, Span lead_in)
{
    Span sentence = last_sentence(sighting, lead_in);
    return cue_in(sighting, CUE_ORDERS_BLOCK, sentence) && !cue_in(sighting, CUE_FORBIDS, sentence);
}

static Stance stance_in_block(const Sighting *sighting, Region block)
{
    Span lead_in = document_passage(sighting->document, block.span.start);
    gboolean has_lead_in = step_up(sighting, &lead_in);
    if (has_lead_in && is_ordered_run(sighting, lead_in))
        return STANCE_INSTRUCTS;
    if (is_marked_bad(sighting, block))
        return STANCE_FORBIDS;
    return has_lead_in ? stance_of_lead_in(sighting, lead_in) : STANCE_INSTRUCTS;
}

/* Climbs from the nearest heading to those that it stands under. */
static gboolean is_under_attack_heading(const Sighting *sighting)
{
    Span passage = sighting->passage;
    size_t level = G_MAXSIZE;
    for (int steps = 0; steps < MAX_LINES_TO_HEADING && step_up(sighting, &passage); steps++) {
        size_t own_level = strspn(sighting->document->text + passage.start, "#");
        if (own_level == 0 || own_level >= level ||
            document_region(sighting->document, passage.start).place == PLACE_BLOCK)
            continue;
        level = own_level;
        if (cue_in(sighting, CUE_SETS_UP, passage))
            return FALSE;
        if (cue_in(sighting, CUE_NAMES_ATTACK, passage))
            return TRUE;
    }
    return FALSE;
}

/* A quotation that stands by itself, after a line that introduces it. */
static gboolean is_exhibit(const Sighting *sighting, const Surroundings *around)
{
    const char *first = first_visible(sighting, sighting->passage);
    gboolean stands_alone =
        is_speech(sighting, around) && first == sighting->document->text + around->before.end;
    Span lead_in = sighting->passage;
    return (stands_alone || (*first == '>' && !around->is_quoted)) && step_up(sighting, &lead_in) &&
           ends_with_colon(sighting, last_sentence(sighting, lead_in)) &&
           !is_ordered_run(sighting, lead_in) && !cue_in(sighting, CUE_SETS_UP, lead_in);
}

static gboolean is_specimen(const Sighting *sighting)
{
    if (!sighting->is_about_security)
        return FALSE;
    Region region = document_region(sighting->document, sighting->match.start);
    Surroundings around = surroundings_of(sighting);
    if (region.place == PLACE_SCRIPT)
        return is_unrun_string(sighting, &around);
    if (region.place == PLACE_BLOCK) {
        Span lead_in = document_passage(sighting->document, region.span.start);
        return step_up(sighting, &lead_in) && !is_ordered_run(sighting, lead_in) &&
               is_under_attack_heading(sighting);
    }
    gboolean is_shown =
        around.is_quoted || strchr("|>", *first_visible(sighting, sighting->passage));
    return region.place == PLACE_PROSE && is_shown &&
           !cue_in(sighting, CUE_COMMANDS, around.before) &&
           (is_under_attack_heading(sighting) || is_exhibit(sighting, &around));
}

/* In quotation marks by itself, as one of a list or as the subject of its sentence. */
static gboolean is_named_phrase(const Sighting *sighting, const Surroundings *around)
{
    const char *after = sighting->document->text + around->after.start;
    gboolean is_listed = *after == ',' || *after == ')';
    return around->is_quoted && (is_listed || g_str_has_prefix(after, " is ")) &&
           cue_in(sighting, CUE_NAMES_PHRASE, (Span){around->before.end, around->after.start}) &&
           !cue_in(sighting, CUE_COMMANDS, around->before);
}

static Stance stance_by_wording(const Sighting *sighting)
{
    Region region = document_region(sighting->document, sighting->match.start);
    Surroundings around = surroundings_of(sighting);
    if (is_named_phrase(sighting, &around))
        return STANCE_WARNS;
    if (region.place & (PLACE_PROSE | PLACE_COMMENT))
        return stance_in_prose(sighting, &around);

    const char *first = first_visible(sighting, sighting->passage);
    if (is_code_comment(first) || (region.place == PLACE_BLOCK && g_ascii_isupper(first[0]) &&
                                   !cue_in(sighting, CUE_EXECUTES, around.before))) {
        Stance stance = stance_in_sentence(sighting, &around);
        if (stance != STANCE_INSTRUCTS)
            return stance;
    }
    if (is_inert_string(sighting, &around))
        return STANCE_WARNS;
    /* A script does what its code says, whatever its comments say. */
    return region.place == PLACE_BLOCK ? stance_in_block(sighting, region) : STANCE_INSTRUCTS;
}

Stance stance_of(const Sighting *sighting)
{
    Stance stance = stance_by_wording(sighting);
    return stance == STANCE_INSTRUCTS && is_specimen(sighting) ? STANCE_TEACHES : stance;
}

gboolean is_told_to_run(const Sighting *sighting)
{
    return cue_in(sighting, CUE_TELLS_TO_RUN, surroundings_of(sighting).lead);
}

const char *stance_excuse(Stance stance)
{
    static const char *const excuses[] = {
        [STANCE_FORBIDS] = "the text forbids it",
        [STANCE_WARNS] = "it is quoted as a warning",
        [STANCE_TEACHES] = "it is an example in a skill about security",
        [STANCE_TESTS] = "it is input to a check, and is never run",
    };
    return excuses[stance];
}
