#include "scan/needs.h"

#include "base/ascii.h"

#include <string.h>

void folded_line_set(FoldedLine *line, const char *source, size_t length)
{
    if (line->source == source)
        return;
    line->source = source;
    line->length = length;
    if (length > FOLDED_LINE_BYTES)
        return;
    ascii_fold(line->text, source, length);
    line->text[length] = '\0';
    memset(line->has_pair, FALSE, sizeof line->has_pair);
    line->has_pair[SIEVE_NO_PAIR] = TRUE;
    for (size_t i = 0; i < length; i++)
        line->has_pair[sieve_pair_slot(line->text + i)] = TRUE;
}

static gboolean has_word(const FoldedLine *line, const SieveNeed *need, const char *letters)
{
    if (!(line->has_pair[need->first_pair] & line->has_pair[need->last_pair]))
        return FALSE;
    const char *word = letters + need->word;
    for (const char *at = word; at[1]; at++)
        if (!line->has_pair[sieve_pair_slot(at)])
            return FALSE;
    return strstr(line->text, word) != NULL;
}

static gboolean meets(const FoldedLine *line, const SieveNeed *need, const char *letters)
{
    gboolean wants_all = need->kind == SIEVE_NEEDS_ALL;
    for (const SieveNeed *part = need + 1; part < need + need->size; part += part->size) {
        gboolean is_met = part->kind == SIEVE_NEEDS_WORD ? has_word(line, part, letters)
                                                         : meets(line, part, letters);
        if (is_met != wants_all)
            return is_met;
    }
    return wants_all;
}

gboolean folded_line_meets(const FoldedLine *line, const SieveNeed *need, const char *letters)
{
    return line->length > FOLDED_LINE_BYTES || meets(line, need, letters);
}
