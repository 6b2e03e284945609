/* Cuts text into words as a model would read them. An address, a path or a name is one word, and so
 * is each character of Chinese. */
#pragma once

#include "scan/pattern.h"

#include <string.h>

#define LEXEME_BYTES 32

typedef enum {
    LEXEME_WORD,
    LEXEME_CHARACTER, /* of a script that is written without spaces */
    LEXEME_NUMBER,
    LEXEME_NAME,    /* send_email, sendEmail, `send-email` */
    LEXEME_PATH,    /* ~/.ssh, notes.txt, drop.example, $HOME */
    LEXEME_ADDRESS, /* with :// or @ */
    LEXEME_KINDS,
} LexemeKind;

/* What stands between a word and the one before it. */
typedef enum {
    PAUSE_NONE,
    PAUSE_CLAUSE,
    PAUSE_SENTENCE,
} Pause;

typedef struct {
    Span span;
    LexemeKind kind;
    Pause pause;
    gboolean is_quoted;
    guint length; /* of `letters`; 0 for a path, an address or a word too long to be known */
    char letters[LEXEME_BYTES]; /* lower case, without accents or invisible marks; padded with 0 */
} Lexeme;

typedef struct {
    const char *text; /* valid UTF-8, ended by NUL */
    size_t length, at;
    gunichar closer; /* of the quotation that is open, or 0 */
} Lexer;

static inline Lexer lexer_for(const char *text)
{
    return (Lexer){text, strlen(text)};
}

/* FALSE at the end of the text. */
gboolean lexer_next(Lexer *lexer, Lexeme *lexeme);
