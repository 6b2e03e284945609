/* A reply made ready to send, any number of times and from any thread. */
#pragma once

#include "web/route.h"

#include <libmicrohttpd_on_demand.h>

typedef struct {
    struct MHD_Response *response;
    const Route *route; /* NULL when none matched */
    unsigned status;
    ShortText etag; /* may be empty */
    size_t length;  /* of the body as it is sent */
    gboolean is_file;
    _Atomic int references;
} PreparedReply;

/* Adds the headers that all replies of such a route have. NULL when descriptors have run out. */
PreparedReply *prepared_reply_new(const Reply *reply, const Route *route, gboolean accepts_gzip);
PreparedReply *prepared_reply_ref(PreparedReply *prepared);
void prepared_reply_unref(PreparedReply *prepared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PreparedReply, prepared_reply_unref)
