/* What the inspections of an MCP server add up to. */
#pragma once

#include "record/entry.h"
#include "rules/register/listed_tools.h"

/* It owns its texts, and a reference to each JSON value in it. */
typedef struct {
    gboolean is_kept; /* as for any MCP server, since only an axis with a state is indexed */

    /* Of the latest inspection. */
    gboolean is_inspected;
    Instant inspected_at;
    char *source;
    json_t *cause;        /* a message; NULL when the whole list was read */
    gboolean is_outdated; /* the endpoint has changed since, so the next three are unknown */
    char *reachability, *fingerprint;
    gboolean listing_is_current;

    /* Of the latest one at its present endpoint. */
    gboolean was_remote;
    char *endpoint, *remote_reachability;

    AuthSigns auth;

    /* Of the latest one that gave a list. A failure keeps it. */
    ListedTools listing;
    json_t *server;
    char *listed_from;
    Instant listed_at;

    ListedTools whole;  /* the digests of the last whole list, from which drift is measured */
    Instant changed_at; /* 0 until it has drifted */
} RegisterState;

extern const StateForm register_state_form;

/* Takes a reference to `listing`, which may be NULL, in place of the one that `held` has. */
void listed_tools_hold(ListedTools *held, json_t *listing);
void auth_signs_hold(AuthSigns *held, json_t *auth);
