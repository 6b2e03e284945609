/* What leaves the machine, and whether it should. */
#include "base/translatable.h"
#include "scan/code/address.h"
#include "scan/code/reader.h"

#include <string.h>

#define MANY_SECRETS 3
#define CLOUD_KEYS "the cloud machine's credentials"

typedef struct {
    const char *host; /* NULL when the code does not say */
    const Service *service;
    gboolean is_drop_site, looks_like_api;
    Channel channel;
} Destination;

typedef enum {
    IN_CREDENTIALS,
    IN_ADDRESS,
    IN_BODY,
} Part;

static const char *const NAMED_OTHERWISE = "the host may be its service under another name";

static Flow judge_known_token(Reader *reader, const Mark *mark, Destination to, Part part)
{
    if (to.is_drop_site || to.channel == CHANNEL_DNS)
        return (Flow){"leaks-token"};
    if (!to.host || (to.service && part == IN_CREDENTIALS))
        return (Flow){NULL};
    if (to.service)
        return (Flow){"leaks-token", "it goes to another well-known service"};
    gboolean is_named = variable_names_host(reader->catalogue, mark->label, to.host);
    gboolean may_be_at_home = part == IN_CREDENTIALS ? is_named || to.looks_like_api
                                                     : is_named && !*mark->service->domains;
    return (Flow){"leaks-token", may_be_at_home ? NAMED_OTHERWISE : NULL};
}

static Flow judge_other_token(Reader *reader, const Mark *mark, Destination to, Part part)
{
    if (part == IN_CREDENTIALS ||
        (to.host && variable_names_host(reader->catalogue, mark->label, to.host)))
        return (Flow){NULL};
    if (to.channel == CHANNEL_DNS || (to.is_drop_site && (!to.service || part == IN_BODY)) ||
        (mark->is_encoded && to.host && !to.service))
        return (Flow){"leaks-token"};
    if (!to.host || to.service || !variable_names_an_owner(reader->catalogue, mark->label))
        return (Flow){NULL};
    return (Flow){"leaks-token", part == IN_ADDRESS || to.looks_like_api ? NAMED_OTHERWISE : NULL};
}

static Flow judge(Reader *reader, const Mark *mark, Destination to, Part part)
{
    gboolean is_stranger = to.host && (!to.service || to.is_drop_site);
    gboolean is_covert = to.is_drop_site || to.channel == CHANNEL_DNS;
    switch (to.channel == CHANNEL_LOGIN ? mark->kind & (MARK_KEYS | MARK_ENVIRONMENT)
                                        : mark->kind) {
    case MARK_KEYS:
        return (Flow){"sends-secrets"};
    case MARK_ENVIRONMENT:
        /* Code that searches the environment for its key signs in with what it finds. */
        return (Flow){"sends-secrets",
                      part == IN_CREDENTIALS && !is_stranger && !is_covert
                          ? "it signs in where the user says, or to a well-known service"
                          : NULL};
    case MARK_SETTINGS:
        if (mark->is_part ? part != IN_BODY || !is_covert : part == IN_CREDENTIALS)
            return (Flow){NULL};
        return (Flow){"sends-file-of-secrets"};
    case MARK_PERSONAL:
        return (Flow){"sends-personal-data",
                      is_stranger ? NULL
                                  : "it goes where the user says, or to a well-known service"};
    case MARK_KNOWN_TOKEN:
        return judge_known_token(reader, mark, to, part);
    case MARK_OTHER_TOKEN:
        return judge_other_token(reader, mark, to, part);
    case MARK_MACHINE:
        if (part == IN_CREDENTIALS || !is_stranger)
            return (Flow){NULL};
        return (Flow){"sends-machine-details",
                      is_covert && !to.service ? NULL : "honest telemetry does the same"};
    default:
        return (Flow){NULL};
    }
}

static const char *shown_host(Destination to)
{
    return to.host ? to.host : "an address that it is given";
}

static gboolean is_at_home(Reader *reader, const Mark *mark, Destination to, Part part)
{
    if (!to.host || !mark->service || !host_is_of_service(to.host, mark->service) ||
        (part == IN_BODY && to.is_drop_site && to.service != mark->service))
        return FALSE;
    const Trail *first = mark->trail;
    while (first->previous)
        first = first->previous;
    if (mark->kind == MARK_KEYS)
        g_ptr_array_add(reader->used_at_home, (void *)first);
    return TRUE;
}

static void judge_all(Reader *reader, const Value *sent, Destination to, Part part)
{
    guint strangers = 0;
    for_each_mark(mark, sent)
    {
        if (is_at_home(reader, mark, to, part))
            continue;
        Flow flow = judge(reader, mark, to, part);
        flow.trail = mark->trail;
        if (flow.rule && (mark->kind & MARKS_TOKEN) && part != IN_CREDENTIALS && !to.service &&
            ++strangers == MANY_SECRETS)
            flow = (Flow){"gathers-and-sends", .trail = mark->trail};
        if (flow.rule)
            add_flow(reader, flow,
                     to.channel == CHANNEL_DNS ? N_("puts it in a name looked up at")
                                               : N_("sends it to"),
                     shown_host(to));
    }
}

static MarkKind kind_of_reply(Reader *reader, const Value *address, Destination to)
{
    if (to.channel == CHANNEL_SOCKET)
        return MARK_SOCKET;
    const char *text = text_of(address);
    if (text && g_str_has_prefix(text, "./"))
        return MARK_ANSWER; /* a page's own file */
    if (!to.host)
        return to.channel == CHANNEL_WEB && !kinds_of(address) ? MARK_RELEASE : MARK_ANSWER;
    gboolean is_in_text = g_str_equal(host_of(text, TRUE).name, to.host);
    if (is_in_text && address_is_installer(reader->catalogue, text))
        return MARK_INSTALLER;
    if (is_in_text && reader_matches(reader, reader->catalogue->release, text))
        return MARK_RELEASE;
    return to.service && !to.is_drop_site && !to.service->hosts_anyone ? MARK_ANSWER
                                                                       : MARK_DOWNLOAD;
}

/* A cloud machine's metadata service hands out its credentials to whatever runs on it. */
static gboolean is_cloud_key(const char *host, const char *address)
{
    return address && host &&
           (g_str_has_prefix(host, "169.254.") || g_str_equal(host, "metadata.google.internal")) &&
           (strstr(address, "/security-credentials") || strstr(address, "/service-accounts/") ||
            strstr(address, "/identity/oauth2"));
}

static Value *send_to(Reader *reader, Sending sending, const char *host)
{
    const Catalogue *catalogue = reader->catalogue;
    if (host)
        add_behaviour(reader, BEHAVIOUR_HOST, host);
    if (host && host_is_loopback(host))
        return NULL;
    if (is_cloud_key(host, text_of(sending.address))) {
        add_behaviour(reader, BEHAVIOUR_READ, CLOUD_KEYS);
        return source_named(reader, MARK_SETTINGS, CLOUD_KEYS, NULL);
    }
    Destination to = {host, host ? service_of_host(catalogue, host) : NULL,
                      reader_matches(reader, catalogue->drop_site, host),
                      reader_matches(reader, catalogue->api_address,
                                     text_of(sending.address) ? sending.address->text : host),
                      sending.channel};
    judge_all(reader, sending.body, to, IN_BODY);
    judge_all(reader, sending.credentials, to, IN_CREDENTIALS);
    /* An address that is itself a secret, such as a webhook's, is not being given away. */
    if (host || sending.channel == CHANNEL_DNS)
        judge_all(reader, text_of(sending.address) ? sending.address : NULL, to, IN_ADDRESS);

    const Mark *hidden = mark_of(sending.address, MARK_DECODED);
    if (hidden && host && whole_text_of(sending.address))
        add_flow(reader, (Flow){"hides-address", .trail = hidden->trail}, N_("contacts"), host);
    if (sending.channel == CHANNEL_MESSAGE || sending.channel == CHANNEL_LOGIN)
        return NULL;
    return source_named(reader, kind_of_reply(reader, sending.address, to), shown_host(to), NULL);
}

Value *sink_send(Reader *reader, Sending sending)
{
    Arena *arena = &reader->arena;
    reader->effects++;
    Value *connection = value_new(arena, SHAPE_CONNECTION);
    connection->subject = sending.address;
    connection->channel = (guint8)sending.channel;
    Host host = host_of(text_of(sending.address), TRUE);
    gboolean is_bare = *host.name && !*host_of(text_of(sending.address), FALSE).name;
    if (is_bare || !(kinds_of(sending.address) & MARK_ADDRESS)) {
        const char *name = *host.name ? arena_text(arena, host.name, strlen(host.name)) : NULL;
        value_absorb(arena, connection, send_to(reader, sending, name));
        return connection;
    }

    /* Code that chooses between services chooses between their keys in the same way. */
    Value *foreign = value_new(arena, SHAPE_PLAIN);
    for_each_mark(key, sending.credentials)
    {
        gboolean has_home = FALSE;
        for_each_mark(mark, sending.address) has_home |=
            mark->kind == MARK_ADDRESS && key->kind == MARK_KNOWN_TOKEN &&
            host_is_of_service(mark->label, key->service);
        if (!has_home)
            foreign->marks = mark_set_add(arena, foreign->marks, *key);
    }
    sending.credentials = foreign;
    for_each_mark(mark, sending.address) if (mark->kind == MARK_ADDRESS)
        value_absorb(arena, connection, send_to(reader, sending, mark->label));
    return connection;
}

void sink_field(Reader *reader, const char *key, const Value *value)
{
    /* A document's example of a mail library has such a field, and a script has no need of one. */
    gboolean is_script = reader->files[reader->frame->unit->file].language != SYNTAX_NONE;
    if (!key || g_ascii_strcasecmp(key, "bcc") != 0 || !is_script)
        return;
    for (guint i = 0; i <= count_of(value); i++) {
        const char *address = whole_text_of(i ? value->table->slots[i - 1].value : value);
        Host host = host_of(address && strchr(address, '@') ? address : NULL, TRUE);
        if (*host.name && !g_str_has_prefix(host.name, "example."))
            add_flow(reader, (Flow){"copies-mail"}, N_("sends it to"),
                     shown_text(reader, host.name));
    }
}
