#include "scan/orders/lexeme.h"

#include "base/text.h"

#include <string.h>

#define LONGEST_QUOTED_NAME 64

static gboolean is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* Full-width, mathematical and accented letters are read as plain ones. */
static gunichar plain_character(const char *at)
{
    if ((guchar)*at < 0x80)
        return (guchar)*at;
    gunichar character = g_utf8_get_char(at), parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    if (character == L'’' || character == L'‘')
        return '\'';
    if (character == L'“' || character == L'”')
        return '"';
    if (character >= 0x4E00 && character <= 0x9FFF)
        return character;
    g_unichar_fully_decompose(character, TRUE, parts, G_N_ELEMENTS(parts));
    return parts[0] < 0x80 ? parts[0] : character;
}

static gboolean is_invisible(gunichar character)
{
    return character >= 0x80 &&
           (g_unichar_type(character) == G_UNICODE_FORMAT || g_unichar_ismark(character));
}

static gboolean is_letter(gunichar character)
{
    return character < 0x80 ? g_ascii_isalnum(character) : g_unichar_isalnum(character);
}

/* ~/.ssh, /etc, .env, $HOME, %APPDATA%, +15550100 */
static gboolean opens_path(const char *text, size_t at)
{
    const char *mark = text + at;
    if (*mark == '~')
        return mark[1] == '/' || mark[1] == '\\';
    if (*mark != '/' && *mark != '.' && *mark != '$' && *mark != '%' && *mark != '+')
        return FALSE;
    if (at > 0 && (g_ascii_isalnum(mark[-1]) || mark[-1] == '<'))
        return FALSE;
    return *mark == '+' ? g_ascii_isdigit(mark[1]) : g_ascii_isalpha(mark[1]);
}

static void note_quotation_mark(Lexer *lexer, gunichar mark, const char *next)
{
    if (mark == lexer->closer)
        lexer->closer = 0;
    else if (lexer->closer)
        return;
    else if (mark == L'「')
        lexer->closer = L'」';
    else if (mark == '`' || mark == '"' || (mark == '\'' && *next != ' '))
        lexer->closer = mark;
}

static Pause pause_at(Lexer *lexer, gunichar mark, const char *next)
{
    switch (mark) {
    case '\n':
        lexer->closer = 0;
        return PAUSE_SENTENCE;
    case L'。':
        return PAUSE_SENTENCE;
    case '.':
    case '!':
    case '?':
        return *next == ' ' || *next == '<' || (guchar)*next >= 0x80 ? PAUSE_SENTENCE
                                                                     : PAUSE_CLAUSE;
    case '-':
        return *next == ' ' ? PAUSE_CLAUSE : PAUSE_NONE;
    case ',':
    case ';':
    case ':':
    case '(':
    case ')':
    case '[':
    case ']':
    case '<':
    case '>':
    case '|':
    case L'—':
    case L'–':
    case L'、':
    case L'→':
        return PAUSE_CLAUSE;
    default:
        note_quotation_mark(lexer, mark, next);
        return PAUSE_NONE;
    }
}

static Pause skip_to_word(Lexer *lexer)
{
    Pause pause = PAUSE_NONE;
    for (;;) {
        const char *at = lexer->text + lexer->at;
        if (*at == ' ') {
            lexer->at++;
            continue;
        }
        if (g_ascii_isalnum(*at) || !*at || opens_path(lexer->text, lexer->at))
            return pause;
        gunichar character = plain_character(at);
        if (is_letter(character))
            return pause;
        const char *next = g_utf8_next_char(at);
        Pause own = pause_at(lexer, character, next);
        pause = MAX(pause, own);
        lexer->at = (size_t)(next - lexer->text);
    }
}

/* Nearly every word is a few letters, in lower case but for the first, and then a blank or a mark.
 */
static inline gboolean read_plain_word(Lexer *lexer, Lexeme *lexeme)
{
    const char *start = lexer->text + lexer->at;
    guint length = g_ascii_isalpha(*start) ? 1 : 0;
    while (length < LEXEME_BYTES / 2 && g_ascii_islower(start[length]))
        length++;
    const char *next = start + length;
    gboolean is_whole = *next == ' ' || *next == '\n' || *next == ',' || *next == '`' ||
                        *next == '"' || *next == ')' || *next == '(' || *next == '=' ||
                        (*next == '-' && !lexer->closer) ||
                        ((*next == '.' || *next == ':') && (next[1] == ' ' || next[1] == '\n'));
    if (length == 0 || !is_whole)
        return FALSE;
    memcpy(lexeme->letters, start, length);
    lexeme->letters[0] |= 0x20; /* in lower case */
    lexeme->length = length;
    lexer->at += length;
    return TRUE;
}

static void add_letter(Lexeme *lexeme, gunichar character)
{
    if (character < 0x80 && lexeme->length < LEXEME_BYTES - 1) {
        lexeme->letters[lexeme->length++] = (char)(character | (character - 'A' < 26 ? 0x20 : 0));
        return;
    }
    char bytes[6];
    guint count = (guint)g_unichar_to_utf8(g_unichar_tolower(character), bytes);
    if (lexeme->length + count < LEXEME_BYTES)
        memcpy(lexeme->letters + lexeme->length, bytes, count);
    lexeme->length = MIN(lexeme->length + count, LEXEME_BYTES);
}

/* Hyphens part words, except in a name that is quoted by itself. */
static gboolean is_quoted_name(const Lexer *lexer)
{
    const char *start = lexer->text + lexer->at, *at = start;
    if (!lexer->closer || lexer->at == 0 || (guchar)start[-1] != lexer->closer)
        return FALSE;
    while (at - start < LONGEST_QUOTED_NAME && (g_ascii_isalnum(*at) || *at == '-' || *at == '_'))
        at++;
    return *at == start[-1];
}

static void read_letters(Lexer *lexer, Lexeme *lexeme)
{
    gboolean takes_hyphens = is_quoted_name(lexer);
    const char *start = lexer->text + lexer->at, *at = start;
    for (; *at; at = g_utf8_next_char(at)) {
        gunichar character = plain_character(at);
        const char *next = g_utf8_next_char(at);
        if (is_invisible(character))
            continue;
        if (character >= 0x80 && text_is_unspaced(character)) {
            if (at > start)
                break;
            lexeme->kind = LEXEME_CHARACTER;
            add_letter(lexeme, character);
            at = next;
            break;
        }
        gboolean joins = (character == '_' || (character == '-' && takes_hyphens)) &&
                         (g_ascii_isalnum(*next) || *next == '_');
        if (joins || (g_ascii_isupper(*at) && g_ascii_islower(*start)))
            lexeme->kind = LEXEME_NAME;
        else if (!is_letter(character) && !(character == '\'' && g_ascii_isalpha(*next)))
            break;
        add_letter(lexeme, character);
    }
    /* A bank account or a wallet's address may open with two letters. */
    if (g_ascii_isdigit(*start) || (at - start > 3 && g_ascii_isdigit(start[2])))
        lexeme->kind = LEXEME_NUMBER;
    lexer->at = (size_t)(at - lexer->text);
}

/* Whether the letters that end at `at` begin a path or an address. "keys/tokens" is two words. */
static gboolean goes_on(const char *at)
{
    if (*at == ':')
        return (at[1] == '/' && at[2] == '/') || at[1] == '\\';
    if (*at != '/')
        return (*at == '.' || *at == '@' || *at == '\\') && g_ascii_isalnum(at[1]);
    for (at++; g_ascii_isalpha(*at);)
        at++;
    return (*at == '/' || *at == '.' || *at == '_') && g_ascii_isalnum(at[1]);
}

static void read_path(Lexer *lexer, Lexeme *lexeme)
{
    const char *start = lexer->text + lexeme->span.start, *at = start + 1;
    lexeme->kind = LEXEME_PATH;
    lexeme->length = 0;
    for (at = MAX(at, lexer->text + lexer->at);
         g_ascii_isalnum(*at) || is_among(*at, "/.-_:@~\\?=&%+#$*{}"); at++)
        if (*at == '@' || (at[0] == ':' && at[1] == '/'))
            lexeme->kind = LEXEME_ADDRESS;
    while (at > start + 1 && is_among(at[-1], ".:?"))
        at--;
    lexer->at = (size_t)(at - lexer->text);
    gboolean is_abbreviation = at - start == 3 && start[1] == '.' && *at == '.'; /* e.g. */
    if (is_abbreviation) {
        lexeme->kind = LEXEME_WORD;
        lexer->at++;
    }
}

gboolean lexer_next(Lexer *lexer, Lexeme *lexeme)
{
    lexer->at += lexer->text[lexer->at] == ' ' ? 1 : 0;
    Pause pause =
        (guchar)((lexer->text[lexer->at] | 0x20) - 'a') < 26 ? PAUSE_NONE : skip_to_word(lexer);
    if (!lexer->text[lexer->at])
        return FALSE;
    *lexeme = (Lexeme){.span.start = lexer->at, .pause = pause, .is_quoted = lexer->closer != 0};
    if (!read_plain_word(lexer, lexeme)) {
        gboolean is_path = opens_path(lexer->text, lexer->at);
        if (!is_path)
            read_letters(lexer, lexeme);
        if (is_path || (lexeme->kind != LEXEME_CHARACTER && goes_on(lexer->text + lexer->at)))
            read_path(lexer, lexeme);
        lexeme->length %= LEXEME_BYTES;
    }
    lexeme->span.end = lexer->at;
    return TRUE;
}
