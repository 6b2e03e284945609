#include "store/postgres_link.h"

#include "base/text.h"
#include "base/wait.h"
#include "store/damage.h"

#include <poll.h>
#include <string.h>
#include <sys/socket.h>

enum {
    OLDEST_SERVER_VERSION = 150000,
    CONNECT_SECONDS = 4, /* unless the URL has a connect_timeout */
    LONGEST_PATIENCE_SECONDS = 30,
    FIRST_SILENCE_MS = 500,
    LONGEST_SILENCE_MS = 4000,
    /* What is being wound up after a silence must not wait through another at each statement. */
    RECONNECT_PAUSE_MS = 1000,
};

#define DATA_CORRUPTED "XX001"
#define INDEX_CORRUPTED "XX002"

/* The URL overrides what stands before it. */
static const char *const keys[] = {"connect_timeout",
                                   "application_name",
                                   "keepalives_idle",
                                   "keepalives_interval",
                                   "keepalives_count",
                                   "tcp_user_timeout",
                                   "dbname",
                                   "client_encoding",
                                   NULL};
#define VALUES(seconds, url)                                                                       \
    ((const char *const[]){seconds, "assay", "20", "5", "4", "40000", url, "UTF8", NULL})

static gboolean server_answers(const PostgresLink *link)
{
    gint64 invested = link->busy_since_ms ? (clock_steady_ms() - link->busy_since_ms) / 1000 : 0;
    g_autofree char *seconds =
        g_strdup_printf("%d", (int)CLAMP(invested, CONNECT_SECONDS, LONGEST_PATIENCE_SECONDS));
    return PQpingParams(keys, VALUES(seconds, link->url), TRUE) != PQPING_NO_RESPONSE;
}

static gboolean is_ready(const PostgresLink *link, gboolean is_sending, int milliseconds)
{
    struct pollfd socket = {PQsocket(link->server), is_sending ? POLLIN | POLLOUT : POLLIN};
    return poll(&socket, 1, milliseconds) != 0;
}

PGresult *link_next_result(PostgresLink *link)
{
    int silence_ms = FIRST_SILENCE_MS;
    for (int unsent; PQstatus(link->server) == CONNECTION_OK &&
                     (unsent = PQflush(link->server)) >= 0 && (unsent || PQisBusy(link->server));) {
        if (!is_ready(link, unsent, silence_ms)) {
            silence_ms = MIN(silence_ms * 2, LONGEST_SILENCE_MS);
            if (server_answers(link) || is_ready(link, unsent, 0))
                continue;
            /* libpq then sees the end of the stream, and fails what is under way. */
            shutdown(PQsocket(link->server), SHUT_RDWR);
            link->fell_silent = TRUE;
            link->reconnect_at_ms = clock_steady_ms() + RECONNECT_PAUSE_MS;
        }
        if (!PQconsumeInput(link->server))
            break;
    }
    return PQgetResult(link->server);
}

PGresult *link_finish(PostgresLink *link, gboolean was_sent)
{
    PGresult *last = NULL;
    for (PGresult *result; was_sent && (result = link_next_result(link));) {
        PQclear(last);
        last = result;
        if (PQstatus(link->server) != CONNECTION_OK)
            break;
    }
    return last;
}

gboolean link_check(const PostgresLink *link, const PGresult *result, GError **error)
{
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_EMPTY_QUERY)
        return TRUE;
    const char *message = result ? PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY) : NULL;
    if (!message)
        message =
            link->fell_silent ? "the server has stopped answering" : PQerrorMessage(link->server);
    const char *state = result ? PQresultErrorField(result, PG_DIAG_SQLSTATE) : NULL;
    if (text_equal(state, DATA_CORRUPTED) || text_equal(state, INDEX_CORRUPTED)) {
        g_set_error(error, STORE_DAMAGE, 0, "the database is damaged (%s); " DAMAGE_ADVICE,
                    message);
        return FALSE;
    }
    return fail(error, ERROR_UNAVAILABLE, "PostgreSQL: %.*s", (int)strcspn(message, "\n"), message);
}

static void ignore_notice(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *message)
{
}

/* A machine that vanishes must not hold the writers' lock until the system gives up on it.
 * Statements are short, so compiling them would cost more than it saves. */
static void set_up_session(PostgresLink *link)
{
    PQsetnonblocking(link->server, TRUE);
    PQclear(link_finish(link,
                        PQsendQuery(link->server,
                                    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5;"
                                    " SET tcp_keepalives_count = 4; SET jit = off")));
}

gboolean link_open(PostgresLink *link, const char *url, GError **error)
{
    /* libpq's complaint about a malformed URL would quote it, password and all. */
    PQconninfoOption *parsed = PQconninfoParse(url, NULL);
    if (!parsed)
        return fail(error, ERROR_INPUT, "the database URL is malformed");
    PQconninfoFree(parsed);

    g_autofree char *seconds = g_strdup_printf("%d", CONNECT_SECONDS);
    *link = (PostgresLink){PQconnectdbParams(keys, VALUES(seconds, url), TRUE), g_strdup(url)};
    if (PQstatus(link->server) != CONNECTION_OK)
        return link_check(link, NULL, error);
    if (PQserverVersion(link->server) < OLDEST_SERVER_VERSION)
        return fail(error, ERROR_UNAVAILABLE,
                    "PostgreSQL 15 or later is needed, and the server is %s",
                    PQparameterStatus(link->server, "server_version"));
    PQsetNoticeProcessor(link->server, ignore_notice, NULL);
    set_up_session(link);
    return TRUE;
}

void link_close(PostgresLink *link)
{
    PQfinish(link->server);
    g_free(link->url);
}

gboolean link_reconnect_if_lost(PostgresLink *link)
{
    /* A closed socket shows only on reading: first the server's farewell, then its end. */
    int reads = 0;
    while (reads < 2 && PQconsumeInput(link->server))
        reads++;
    gint64 began_ms = reads == 2 ? 0 : clock_steady_ms();
    if (reads == 2 || began_ms < link->reconnect_at_ms)
        return FALSE;
    PQreset(link->server);
    link->fell_silent = PQstatus(link->server) != CONNECTION_OK &&
                        clock_steady_ms() - began_ms > RECONNECT_PAUSE_MS;
    if (link->fell_silent)
        link->reconnect_at_ms = clock_steady_ms() + RECONNECT_PAUSE_MS;
    set_up_session(link);
    return TRUE;
}

void link_note_transaction(PostgresLink *link, gboolean is_open)
{
    if (!is_open || !link->busy_since_ms)
        link->busy_since_ms = is_open ? clock_steady_ms() : 0;
}
