/* The few members of a JSON-RPC line that a relay needs, read in one pass and in pieces, without
 * keeping the rest. Keys match in any letter case and through escapes, as in the laxest client. */
#pragma once

#include "base/json.h"

typedef enum {
    OUTLINE_ID,
    OUTLINE_METHOD,
    OUTLINE_NAME, /* this and the rest are members of `params` */
    OUTLINE_META,
    OUTLINE_CURSOR,
    OUTLINE_REQUEST_ID,
    OUTLINE_PART_COUNT,
} OutlinePart;

typedef enum {
    LINE_OTHER,  /* text in which no client could find a message */
    LINE_OBJECT, /* one JSON object, which may not have ended yet */
    LINE_BATCH,
    LINE_BROKEN, /* clients could disagree about what it holds */
} LineShape;

typedef struct RpcOutline RpcOutline;

RpcOutline *rpc_outline_new(void);
void rpc_outline_free(RpcOutline *outline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RpcOutline, rpc_outline_free)

/* The pieces of a line hold no line feed. */
void rpc_outline_feed(RpcOutline *outline, const char *bytes, size_t length);
void rpc_outline_end_line(RpcOutline *outline);
void rpc_outline_reset(RpcOutline *outline);

LineShape rpc_outline_shape(const RpcOutline *outline);

/* Whether its result has `tools` or `instructions`. */
gboolean rpc_outline_has_offer(const RpcOutline *outline);

/* NULL when the member is absent, overlong or not JSON. The caller unrefs. */
json_t *rpc_outline_part(const RpcOutline *outline, OutlinePart part);
