#include "scan/orders/lexeme.h"

#include "base/text.h"

#include <string.h>

#define LONGEST_QUOTED_NAME 64
#define PLAIN_WORD_BYTES 16

static gboolean is_among(char byte, const char *bytes)
{
    return byte && strchr(bytes, byte);
}

/* A branch that is seldom taken is quicker than waiting for GLib's table. */
static const char *after_character(const char *at)
{
    return G_LIKELY((guchar)*at < 0x80) ? at + 1 : g_utf8_next_char(at);
}

/* Full-width, mathematical and accented letters are read as plain ones. */
static inline gunichar plain_character(const char *at)
{
    if ((guchar)*at < 0x80)
        return (guchar)*at;
    gunichar character = g_utf8_get_char(at), parts[G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
    if (character == L'’' || character == L'‘')
        return '\'';
    if (character == L'“' || character == L'”')
        return '"';
    /* Han, and the lines and marks of diagrams, are many and have no plainer form. */
    if ((character >= 0x4E00 && character <= 0x9FFF) ||
        (character >= 0x2500 && character <= 0x27BF))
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
static inline gboolean opens_path(const char *text, size_t at)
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

/* What an ASCII byte does between words, where that is the same in any company. */
enum {
    PLAIN_MARK = 1 << 0,  /* it is passed over */
    CLAUSE_MARK = 1 << 1, /* and begins a clause */
    ENDS_WORD = 1 << 2,
    ENDS_CLAUSE = PLAIN_MARK | CLAUSE_MARK | ENDS_WORD,
    INERT = PLAIN_MARK | ENDS_WORD,
};

static const guint8 roles[256] = {
    [' '] = INERT,
    ['\t'] = INERT,
    ['*'] = INERT,
    ['#'] = INERT,
    ['='] = INERT,
    ['{'] = INERT,
    ['}'] = INERT,
    ['&'] = INERT,
    [','] = ENDS_CLAUSE,
    [';'] = ENDS_CLAUSE,
    ['('] = ENDS_CLAUSE,
    [')'] = ENDS_CLAUSE,
    ['['] = ENDS_CLAUSE,
    [']'] = ENDS_CLAUSE,
    ['<'] = ENDS_CLAUSE,
    ['>'] = ENDS_CLAUSE,
    ['|'] = ENDS_CLAUSE,
    ['\n'] = ENDS_WORD,
    ['`'] = ENDS_WORD,
    ['"'] = ENDS_WORD,
    ['?'] = ENDS_WORD,
    ['!'] = ENDS_WORD,
    [':'] = PLAIN_MARK | CLAUSE_MARK,
};

static gboolean is_ascii_letter(char byte)
{
    return (guchar)((byte | 0x20) - 'a') < 26;
}

static Pause skip_to_word(Lexer *lexer)
{
    Pause pause = PAUSE_NONE;
    for (const char *at = lexer->text + lexer->at;;) {
        guint passed = 0;
        for (; roles[(guchar)*at] & PLAIN_MARK; at++)
            passed |= roles[(guchar)*at];
        pause = MAX(pause, passed & CLAUSE_MARK ? PAUSE_CLAUSE : PAUSE_NONE);
        lexer->at = (size_t)(at - lexer->text);
        if (g_ascii_isalnum(*at) || !*at || opens_path(lexer->text, lexer->at))
            return pause;
        gunichar character = plain_character(at);
        if (is_letter(character))
            return pause;
        at = after_character(at);
        Pause own = pause_at(lexer, character, at);
        pause = MAX(pause, own);
    }
}

/* How many of PLAIN_WORD_BYTES bytes are small letters before the first that is not. It looks at
 * them all, since a loop that stops at the word's end is mispredicted for every word. */
static guint count_small_letters(const char *text)
{
    guint8 is_other[PLAIN_WORD_BYTES];
    for (guint i = 0; i < PLAIN_WORD_BYTES; i++)
        is_other[i] = (guchar)(text[i] - 'a') >= 26;
    guint64 halves[2];
    memcpy(halves, is_other, sizeof halves);
    guint64 last = (guint64)1 << 56; /* the longest are left to read_letters() */
    guint early = (guint)__builtin_ctzll(GUINT64_FROM_LE(halves[0]) | last << 7) / 8;
    guint late = (guint)__builtin_ctzll(GUINT64_FROM_LE(halves[1]) | last) / 8 + 1;
    return early + (halves[0] == 0) * late;
}

/* Nearly every word is a few letters, in lower case but for the first, and then a blank or a mark.
 */
static inline gboolean read_plain_word(Lexer *lexer, Lexeme *lexeme)
{
    static const char keeps[2 * PLAIN_WORD_BYTES] = "\177\177\177\177\177\177\177\177"
                                                    "\177\177\177\177\177\177\177\177";
    const char *start = lexer->text + lexer->at;
    if (!is_ascii_letter(*start) || lexer->length - lexer->at <= PLAIN_WORD_BYTES)
        return FALSE;
    guint length = 1 + count_small_letters(start + 1);
    const char *next = start + length;
    if (!(roles[(guchar)*next] & ENDS_WORD) && !(*next == '-' && !lexer->closer) &&
        !((*next == '.' || *next == ':') && (roles[(guchar)next[1]] & ENDS_WORD)))
        return FALSE;
    char letters[PLAIN_WORD_BYTES];
    const char *keep = keeps + PLAIN_WORD_BYTES - length;
    for (guint i = 0; i < PLAIN_WORD_BYTES; i++)
        letters[i] = (char)((start[i] | 0x20) & keep[i]);
    memcpy(lexeme->letters, letters, sizeof letters);
    lexeme->length = length;
    lexer->at += length;
    return TRUE;
}

static inline void add_letter(Lexeme *lexeme, gunichar character)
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
    for (; *at; at = after_character(at)) {
        if (g_ascii_isalnum(*at)) {
            lexeme->kind =
                g_ascii_isupper(*at) && g_ascii_islower(*start) ? LEXEME_NAME : lexeme->kind;
            add_letter(lexeme, (gunichar)*at);
            continue;
        }
        gunichar character = plain_character(at);
        const char *next = after_character(at);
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
        if (joins)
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
    Pause pause = is_ascii_letter(lexer->text[lexer->at]) ? PAUSE_NONE : skip_to_word(lexer);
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
