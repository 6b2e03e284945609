/* A reply's headers and body as one compressed block, for the cache. */
#pragma once

#include "web/reply.h"

/* Of a reply with status 200 and a body in memory. The caller unrefs. */
GBytes *reply_pack(const Reply *reply);

/* The caller frees. */
Reply *reply_unpack(const void *packed, size_t length);
