/* The listening socket. */
#pragma once

#include "base/error.h"

/* Listens on HOST:PORT, [IPV6]:PORT or :PORT (every address); port 0 takes a free one. Gives the
 * descriptor, or -1. `*url` says where it listens, and the caller frees it. */
MUST_CHECK int listener_open(const char *address, char **url, GError **error);
