#include "web/listener.h"

#include <errno.h>
#include <netdb.h>
#include <string.h>
#include <unistd.h>

typedef struct addrinfo AddressList;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AddressList, freeaddrinfo)

static AddressList *resolve(const char *address, GError **error)
{
    const char *colon = strrchr(address, ':');
    if (!colon || !g_ascii_string_to_unsigned(colon + 1, 10, 0, G_MAXUINT16, NULL, NULL))
        return fail_null(error, ERROR_INPUT, "'%s' is not HOST:PORT, such as 127.0.0.1:8080",
                         address);
    gboolean is_bracketed = *address == '[' && colon[-1] == ']';
    g_autofree char *host =
        g_strndup(address + is_bracketed, (gsize)(colon - address - 2 * is_bracketed));

    AddressList hints = {.ai_flags = AI_PASSIVE | AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
    AddressList *found = NULL;
    int status = getaddrinfo(*host ? host : NULL, colon + 1, &hints, &found);
    return status == 0 ? found
                       : fail_null(error, ERROR_INPUT, "cannot listen on %s: %s", address,
                                   gai_strerror(status));
}

static char *url_of(int listener)
{
    struct sockaddr_storage bound;
    socklen_t length = sizeof bound;
    char host[NI_MAXHOST] = "";
    char port[NI_MAXSERV] = "";
    if (getsockname(listener, (struct sockaddr *)&bound, &length) == 0)
        getnameinfo((struct sockaddr *)&bound, length, host, sizeof host, port, sizeof port,
                    NI_NUMERICHOST | NI_NUMERICSERV);
    return g_strdup_printf(strchr(host, ':') ? "http://[%s]:%s" : "http://%s:%s", host, port);
}

int listener_open(const char *address, char **url, GError **error)
{
    g_autoptr(AddressList) found = resolve(address, error);
    if (!found)
        return -1;
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, found->ai_addr, found->ai_addrlen) == 0 &&
        listen(listener, SOMAXCONN) == 0) {
        *url = url_of(listener);
        return listener;
    }
    g_set_error(error, ASSAY_ERROR, ERROR_UNAVAILABLE,
                "cannot listen on %s: %s; --listen chooses another address", address,
                g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}
