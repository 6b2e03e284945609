/* The MCP Trust register: its list, and what it knows of one server. The caller unrefs each. */
#pragma once

#include "app/app.h"

#define REGISTER_PATH "/mcp-servers"

typedef enum {
    REGISTER_TIER,
    REGISTER_REACHABILITY,
    REGISTER_CAPABILITY, /* several, with commas between */
    REGISTER_FACETS,
} RegisterFacet;

extern const char *const register_facet_names[REGISTER_FACETS];

/* Members are NULL when they do not filter. */
typedef struct {
    const char *text;
    const char *chosen[REGISTER_FACETS];
    const char *cursor;
} RegisterFilter;

MUST_CHECK json_t *register_list_context(App *app, const RegisterFilter *filter, GError **error);

/* {id, name, endpoint, register, tier, reachability, posture, ...}: the entry's rating, with the
 * label, meaning and tone of each term in it. */
json_t *register_summary(App *app, const Entry *entry);

/* {id, register, instructions, tools, capability_evidence, poisoning, history}. ERROR_NOT_FOUND
 * for an entry that is no MCP server and was never inspected as one. */
MUST_CHECK json_t *register_server_document(App *app, const Entry *entry, GError **error);

/* The same, for its page. */
MUST_CHECK json_t *register_server_context(App *app, const Entry *entry, GError **error);

gboolean register_covers(const Entry *entry);

/* What the template `entry-releases` takes; NULL when no release has been looked at. The caller
 * unrefs this and the next two. */
json_t *releases_context(App *app, const Entry *entry);

/* What `register-change` takes, for one change of tool_list_difference(). */
json_t *register_change_row(const json_t *change);

/* A server's text with nothing in it hidden. */
json_t *register_visible(const char *text);
