/* Put before the shell's scanner. At each character of a here-document it asks whether the column
 * is 0, and Debian 12's library answers by reading the line again from its start. So it is given a
 * lexer that remembers the last character. */
#pragma once

#include <tree_sitter/parser.h>

typedef struct {
    TSLexer given;
    TSLexer *real;
    int32_t last; /* 0 before the first step */
} Remembering;

static void remembering_advance(TSLexer *given, bool skip)
{
    Remembering *lexer = (Remembering *)given;
    lexer->last = given->lookahead;
    lexer->real->advance(lexer->real, skip);
    given->lookahead = lexer->real->lookahead;
}

static void remembering_mark_end(TSLexer *given)
{
    TSLexer *real = ((Remembering *)given)->real;
    real->mark_end(real);
}

static uint32_t remembering_column(TSLexer *given)
{
    const Remembering *lexer = (Remembering *)given;
    return lexer->last ? lexer->last != '\n' : lexer->real->get_column(lexer->real);
}

static bool remembering_eof(const TSLexer *given)
{
    const TSLexer *real = ((const Remembering *)given)->real;
    return real->eof(real);
}

static bool makers_scan(void *payload, TSLexer *lexer, const bool *valid_symbols);

bool tree_sitter_bash_external_scanner_scan(void *payload, TSLexer *real, const bool *valid_symbols)
{
    Remembering lexer = {{real->lookahead, real->result_symbol, remembering_advance,
                          remembering_mark_end, remembering_column, .eof = remembering_eof},
                         real};
    bool is_found = makers_scan(payload, &lexer.given, valid_symbols);
    real->result_symbol = lexer.given.result_symbol;
    return is_found;
}

#define tree_sitter_bash_external_scanner_scan makers_scan
