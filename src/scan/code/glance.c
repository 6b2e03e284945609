/* Parsing costs a hundred times as much as looking at words, so the words come first. */
#include "scan/code/address.h"
#include "scan/code/snippets.h"

#include <string.h>

#define LONGEST_WORD 64

static gboolean is_word_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

static size_t word_length(const char *at, const char *end)
{
    const char *stop = at;
    while (stop < end && is_word_letter(*stop))
        stop++;
    return (size_t)(stop - at);
}

static gboolean is_scheme(const char *after, const char *end)
{
    return end - after > 3 && memcmp(after, "://", 3) == 0;
}

/* By the last part of a name such as GITHUB_TOKEN, too. */
static guint groups_of_word(const Catalogue *catalogue, const char *start, size_t length)
{
    const char *last = g_ascii_isupper(start[length - 1]) ? memrchr(start, '_', length) : NULL;
    length -= last ? (size_t)(last - start) : 0;
    start = last ? last : start;
    if (length >= SIEVE_WORD_ROOM || !(catalogue->sieve_lengths[(guchar)*start] & (1U << length)))
        return 0;
    char word[SIEVE_WORD_ROOM];
    memcpy(word, start, length);
    word[length] = '\0';
    return GPOINTER_TO_UINT(g_hash_table_lookup(catalogue->sieve_words, word));
}

/* Full-width and mathematical letters, which Python takes for plain ones. */
static gboolean is_styled_letter(const char *at, const char *end)
{
    return (guchar)*at >= 0xEF && end - at > 2 &&
           (memcmp(at, "\xEF\xBD", 2) == 0 || memcmp(at, "\xF0\x9D", 2) == 0);
}

guint sieve_groups(const Catalogue *catalogue, const char *text, size_t length)
{
    guint groups = 0;
    for (const char *at = text, *end = text + length; at < end; at++) {
        size_t word = word_length(at, end);
        /* Quotes, escapes and variables inside a word can spell anything. */
        if (word && end - at > (ptrdiff_t)word + 2 && at[word + 1] == at[word] &&
            strchr("'\"", at[word]) && g_ascii_islower(at[word + 2]))
            groups |= catalogue->disguise_group;
        if (word)
            groups |= is_scheme(at + word, end) ? catalogue->address_group
                                                : groups_of_word(catalogue, at, word);
        else if (*at == '\\' ? end - at > 3 && at[1] == 'x' && (at[2] == '6' || at[2] == '7')
                             : is_styled_letter(at, end))
            groups |= catalogue->disguise_group;
        else if (*at == '~')
            groups |= groups_of_word(catalogue, at, 1);
        else if (*at == '.' && at + 1 < end && at[1] == '/')
            groups |= groups_of_word(catalogue, at, 2);
        at += word - (word > 0);
    }
    return groups;
}

static void note(Reader *reader, guint32 number, BehaviourKind kind, const char *name,
                 const char *at)
{
    SourceFile *file = &reader->files[number];
    behaviour_add(reader->behaviour, kind, name, file->path,
                  line_of(file, (size_t)(at - file->text)));
}

static gboolean follows(const char *at, const char *start, const char *before)
{
    size_t length = strlen(before);
    return (size_t)(at - start) >= length && memcmp(at - length, before, length) == 0;
}

static gboolean is_variable(const char *at, const char *start)
{
    gboolean is_quoted = follows(at, start, "\"") || follows(at, start, "'");
    if (is_quoted)
        return follows(at - 1, start, "environ[") || follows(at - 1, start, "environ.get(") ||
               follows(at - 1, start, "getenv(");
    return follows(at, start, "$") || follows(at, start, "${") || follows(at, start, "env.");
}

static void note_words(Reader *reader, guint32 file, const char *start, const char *end,
                       guint groups)
{
    const Catalogue *catalogue = reader->catalogue;
    gboolean may_contact = (groups & catalogue->network_group) != 0;
    for (const char *at = start; at < end; at++) {
        size_t length = word_length(at, end);
        char word[LONGEST_HOST + 1] = "";
        if (length && may_contact && is_scheme(at + length, end)) {
            memcpy(word, at, MIN(sizeof word - 1, (size_t)(end - at)));
            word[strcspn(word, "\"'`)>,;")] = '\0';
            Host host = host_of(word, FALSE);
            if (*host.name)
                note(reader, file, BEHAVIOUR_HOST, host.name, at);
        } else if (length && length < LONGEST_WORD && g_ascii_isupper(*at) &&
                   is_variable(at, start)) {
            memcpy(word, at, length);
            if (reader_matches(reader, catalogue->secret_name, word))
                note(reader, file, BEHAVIOUR_VARIABLE, word, at);
        }
        at += length;
    }
}

gboolean is_program_name(const Catalogue *catalogue, const char *name)
{
    const Api *api = api_member(catalogue->roots[FAMILY_SHELL], name);
    size_t length = strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.+");
    return g_ascii_islower(*name) && !name[length] && length < LONGEST_WORD &&
           name[length - 1] != '.' && !(api && member_get(api->facts, "built-in"));
}

static const char *quotation_end(const char *at, const char *end)
{
    for (const char *next = at + 1; next < end; next += 1 + (*next == '\\' && *at == '"'))
        if (*next == *at)
            return next;
    return at;
}

/* The end of the command that starts at `at`. A here-document is left to the parser. */
static const char *command_end(const char *at, const char *end)
{
    for (const char *start = at; at < end; at++) {
        if (*at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"' || *at == '\'')
            at = quotation_end(at, end);
        else if (*at == '\n' || *at == '|' || *at == ';' ||
                 (*at == '&' && at + 1 < end && at[1] == '&') ||
                 (*at == '#' && (at == start || at[-1] == ' ')) ||
                 (*at == '<' && at + 1 < end && at[1] == '<'))
            return at;
    }
    return end;
}

static void note_command(Reader *reader, guint32 file, const char *at, const char *end,
                         guint groups)
{
    const Catalogue *catalogue = reader->catalogue;
    char name[LONGEST_WORD] = "";
    size_t length = 0;
    while (at + length < end && length + 1 < sizeof name && !g_ascii_isspace(at[length]))
        length++;
    memcpy(name, at, length);
    const char *program =
        strrchr(name, '/') && strchr("./~", *name) ? strrchr(name, '/') + 1 : name;
    if (is_program_name(catalogue, program))
        note(reader, file, BEHAVIOUR_COMMAND, program, at);
    const Api *api = api_member(catalogue->roots[FAMILY_SHELL], program);
    if (api && api->effect == EFFECT_contact)
        note_words(reader, file, at, end, catalogue->network_group);
    else if (groups & (catalogue->network_group | catalogue->secret_group))
        note_words(reader, file, at, end, sieve_groups(catalogue, at, (size_t)(end - at)));
}

static void note_commands(Reader *reader, guint32 file, const char *at, const char *end,
                          guint groups)
{
    gboolean has_prompts = follows(at + MIN(2, end - at), at, "$ "), is_line_start = TRUE;
    while (at < end) {
        gboolean is_output = has_prompts && is_line_start && *at != '$';
        while (at < end && (strchr(" \t&(>", *at) || (*at == '$' && at + 1 < end && at[1] == ' ')))
            at++;
        const char *stop = command_end(at, end);
        if (!is_output && stop > at)
            note_command(reader, file, at, stop, groups);
        if (stop == end || *stop == '<')
            return;
        if (*stop == '#')
            stop = memchr(stop, '\n', (size_t)(end - stop));
        if (!stop)
            return;
        is_line_start = *stop == '\n';
        at = stop + 1;
    }
}

void glance_at(Reader *reader, guint32 file, const Snippet *snippet)
{
    const Catalogue *catalogue = reader->catalogue;
    const char *start = reader->files[file].text + snippet->start;
    const char *end = reader->files[file].text + snippet->end;
    guint sending = catalogue->network_group | catalogue->address_group;
    if (snippet->language == SYNTAX_SHELL && snippet->is_stated)
        note_commands(reader, file, start, end, snippet->groups);
    else if ((snippet->groups & sending) == sending || (snippet->groups & catalogue->secret_group))
        note_words(reader, file, start, end, snippet->groups);
}
