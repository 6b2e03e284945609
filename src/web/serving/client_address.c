#include "web/serving/client_address.h"

#include <netinet/in.h>
#include <string.h>

static Address unmapped(Address address)
{
    static const guint8 prefix[12] = {[10] = 0xff, 0xff};
    if (address.length != 16 || memcmp(address.bytes, prefix, sizeof prefix) != 0)
        return address;
    Address plain = {.length = 4};
    memcpy(plain.bytes, address.bytes + sizeof prefix, plain.length);
    return plain;
}

Address address_of_socket(const struct sockaddr *socket_address)
{
    Address address = {.length = socket_address->sa_family == AF_INET6 ? 16 : 4};
    size_t offset = address.length == 16 ? offsetof(struct sockaddr_in6, sin6_addr)
                                         : offsetof(struct sockaddr_in, sin_addr);
    memcpy(address.bytes, (const char *)socket_address + offset, address.length);
    return unmapped(address);
}

Address address_as_client(Address address)
{
    memset(address.bytes + 8, 0, 8);
    return address;
}

int address_compare(gconstpointer a, gconstpointer b, G_GNUC_UNUSED gpointer unused)
{
    return memcmp(a, b, sizeof(Address));
}

GArray *proxies_from(const Settings *settings)
{
    GArray *proxies = g_array_new(FALSE, FALSE, sizeof(AddressRange));
    g_auto(GStrv) items = settings_list(settings, "server.trusted_proxies");
    for (char **item = items; *item; item++) {
        AddressRange range;
        if (address_range_parse(*item, &range))
            g_array_append_val(proxies, range);
    }
    return proxies;
}

/* Some proxies add the port: 192.0.2.1:80, or [2001:db8::1]:80. It changes `text`. */
static gboolean parse_hop(char *text, Address *address)
{
    g_strstrip(text);
    if (*text == '[')
        *strchrnul(++text, ']') = '\0';
    else if (strchr(text, ':') == strrchr(text, ':'))
        *strchrnul(text, ':') = '\0';
    return address_parse(text, address);
}

Address proxies_find_client(const GArray *proxies, Address peer, const char *forwarded_for)
{
    g_autofree char *hops = g_strdup(forwarded_for);
    Address client = peer;
    for (gboolean has_more = hops != NULL; has_more && address_ranges_hold(proxies, &client);) {
        char *comma = strrchr(hops, ',');
        Address hop;
        if (!parse_hop(comma ? comma + 1 : hops, &hop))
            break;
        client = unmapped(hop);
        if ((has_more = comma != NULL))
            *comma = '\0';
    }
    return client;
}
