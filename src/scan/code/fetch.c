/* The command lines of curl, wget and their like. The catalogue says which option does what. */
#include "scan/code/address.h"
#include "scan/code/reader.h"

#include <string.h>

typedef struct {
    Sending sending;
    Table addresses;
    Value *output;
} Fetch;

/* `-d @file`, `-F name=@file` and `-d @-` send what they name. */
static Value *body_of(Reader *reader, Value *given)
{
    const char *text = text_of(given) ? given->text : "";
    const char *mark = text + strcspn(text, "=@ ");
    mark += *mark == '=';
    if (*mark != '@' && *mark != '<')
        return given;
    if (mark[1] == '-' || g_str_has_prefix(mark + 1, "/dev/stdin"))
        return reader->frame->input;
    const char *path = arena_text(&reader->arena, mark + 1, strcspn(mark + 1, ";"));
    Value *from = strpbrk(path, HOLES) ? given : NULL;
    return source_read(reader, string_made(reader, path, from));
}

static const char *role_of(const Api *program, const char *option)
{
    static const char *const roles[] = {"body", "file", "header", "output", "address", "other"};
    for (size_t i = 0; i < G_N_ELEMENTS(roles); i++)
        if (api_lists(program, roles[i], option))
            return roles[i];
    return NULL;
}

static void take(Reader *reader, Fetch *fetch, const char *role, Value *given)
{
    Arena *arena = &reader->arena;
    Sending *sending = &fetch->sending;
    if (g_str_equal(role, "body"))
        sending->body = value_mix(arena, sending->body, body_of(reader, given));
    else if (g_str_equal(role, "file"))
        sending->body = value_mix(arena, sending->body,
                                  g_strcmp0(text_of(given), "-") == 0 ? reader->frame->input
                                                                      : source_read(reader, given));
    else if (g_str_equal(role, "header"))
        sending->credentials = value_mix(arena, sending->credentials, given);
    else if (g_str_equal(role, "output"))
        fetch->output = given ? given : value_of_text(arena, HOLE);
    else if (g_str_equal(role, "address"))
        table_add(arena, &fetch->addresses, NULL, given);
}

/* The role of an option that takes a value, and the value if it is in the same word. */
static const char *read_option(const Api *program, const char *word, const char **attached)
{
    if (word[1] == '-') {
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        *attached = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
        return role_of(program, name);
    }
    for (const char *letter = word + 1; *letter; letter++) {
        const char *role = role_of(program, (char[]){'-', *letter, '\0'});
        *attached = letter[1] ? letter + 1 : NULL;
        if (role)
            return role;
    }
    return NULL;
}

static Fetch read_words(Reader *reader, const Api *program, const Slot *words, guint count)
{
    Fetch fetch = {{CHANNEL_WEB}};
    for (guint i = 1; i < count; i++) {
        Value *word = words[i].value;
        const char *text = text_of(word), *attached = NULL, *role = NULL;
        if (text && *text == '-')
            role = read_option(program, text, &attached);
        else
            take(reader, &fetch,
                 !text || *host_of(text, TRUE).name || strpbrk(text, HOLES) ? "address" : "body",
                 word);
        if (role && attached)
            take(reader, &fetch, role, string_made(reader, attached, word));
        else if (role && ++i < count)
            take(reader, &fetch, role, words[i].value);
    }
    return fetch;
}

Value *run_fetch(Reader *reader, const Api *program, const Slot *words, guint count)
{
    Arena *arena = &reader->arena;
    Fetch fetch = read_words(reader, program, words, count);
    if (program->detail)
        fetch.sending.body = value_mix(arena, fetch.sending.body, reader->frame->input);
    gboolean has_host = FALSE;
    for (guint i = 0; i < fetch.addresses.count; i++)
        has_host |= *host_of(text_of(fetch.addresses.slots[i].value), TRUE).name != '\0';

    Value *reply = NULL;
    for (guint i = 0; i < fetch.addresses.count; i++) {
        Value *address = fetch.sending.address = fetch.addresses.slots[i].value;
        /* Beside a known address, a word that is not known is most likely an option. */
        if (has_host && !text_of(address) && !(kinds_of(address) & MARK_ADDRESS))
            continue;
        reply = value_mix(arena, reply, sink_send(reader, fetch.sending));
        /* It may be told to keep the file under its own name, as wget does unasked. */
        if (!fetch.output && text_of(address) && strchr(address->text, '/'))
            sink_write(reader,
                       value_of_text(
                           arena, arena_printf(arena, "./%.*s",
                                               (int)strcspn(strrchr(address->text, '/') + 1, "?"),
                                               strrchr(address->text, '/') + 1)),
                       reply, FALSE);
    }
    if (!fetch.output || g_strcmp0(text_of(fetch.output), "-") == 0)
        return reply;
    sink_write(reader, fetch.output, reply, FALSE);
    return NULL;
}
