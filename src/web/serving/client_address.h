/* Who is asking. */
#pragma once

#include "base/address.h"
#include "settings/settings.h"

struct sockaddr;

/* With IPv4 as itself, even over IPv6. */
Address address_of_socket(const struct sockaddr *socket_address);

/* What limits count as one client: an IPv4 address, or the /64 that one IPv6 subscriber holds. */
Address address_as_client(Address address);

/* A GCompareDataFunc, for trees, in which strangers cannot make keys collide. */
int address_compare(gconstpointer a, gconstpointer b, gpointer unused);

/* The AddressRange of server.trusted_proxies. The caller unrefs. */
GArray *proxies_from(const Settings *settings);

/* Follows X-Forwarded-For, which may be NULL, back from the peer for as long as trusted proxies
 * wrote it. What stands before that is the client's own claim. */
Address proxies_find_client(const GArray *proxies, Address peer, const char *forwarded_for);
