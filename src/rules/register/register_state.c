#include "rules/register/register_state.h"

#include "base/message.h"

void listed_tools_hold(ListedTools *held, json_t *listing)
{
    g_autoptr(json_t) before = held->stored;
    *held = listed_tools_read(json_incref(listing));
}

void auth_signs_hold(AuthSigns *held, json_t *auth)
{
    g_autoptr(json_t) before = held->stored;
    *held = auth_signs_read(json_incref(auth));
}

static void read_state(void *into, const json_t *json)
{
    RegisterState *state = into;
    gboolean is_inspected = member_get(json, "inspected_at") != NULL;
    *state = (RegisterState){
        .is_kept = TRUE,
        .is_inspected = is_inspected,
        .inspected_at = member_instant(json, "inspected_at"),
        .source = g_strdup(member_text(json, "source")),
        .cause = member_message(json, "cause"),
        .is_outdated = is_inspected && !member_get(json, "listing_is_current"),
        .reachability = g_strdup(member_text(json, "reachability")),
        .fingerprint = g_strdup(member_text(json, "fingerprint")),
        .listing_is_current = member_is_true(json, "listing_is_current"),
        .was_remote = json_object_get(json, "endpoint") != NULL,
        .endpoint = g_strdup(member_text(json, "endpoint")),
        .remote_reachability = g_strdup(member_text(json, "remote_reachability")),
        .server = json_incref(member_get(json, "server")),
        .listed_from = g_strdup(member_text(json, "listed_from")),
        .listed_at = member_instant(json, "listed_at"),
        .changed_at = member_get(json, "changed_at") ? member_instant(json, "changed_at") : 0,
    };
    auth_signs_hold(&state->auth, member_get(json, "auth"));
    listed_tools_hold(&state->listing, member_get(json, "listing"));
    listed_tools_hold(&state->whole, member_get(json, "whole"));
}

static void write_latest(json_t *json, const RegisterState *state)
{
    member_set_text(json, "source", state->source);
    member_set_message(json, "cause", json_incref(state->cause));
    if (state->is_outdated)
        return;
    member_set_text(json, "reachability", state->reachability);
    member_set_text(json, "fingerprint", state->fingerprint);
    member_set(json, "listing_is_current", json_boolean(state->listing_is_current));
}

static void write_state(json_t *json, const void *from)
{
    const RegisterState *state = from;
    member_set(json, "inspected_at",
               state->is_inspected ? json_instant(state->inspected_at) : NULL);
    if (state->is_inspected)
        write_latest(json, state);
    if (state->was_remote) {
        member_set_text(json, "endpoint", state->endpoint);
        member_set_text(json, "remote_reachability", state->remote_reachability);
    }
    if (state->listing.stored) {
        json_object_set(json, "listing", state->listing.stored);
        member_set(json, "server", json_incref(state->server));
        member_set_text(json, "listed_from", state->listed_from);
        member_set(json, "listed_at", json_instant(state->listed_at));
    }
    if (state->auth.stored)
        json_object_set(json, "auth", state->auth.stored);
    if (state->whole.stored)
        json_object_set(json, "whole", state->whole.stored);
    if (state->changed_at)
        member_set(json, "changed_at", json_instant(state->changed_at));
}

static void clear_state(void *held)
{
    RegisterState *state = held;
    char *const texts[] = {state->source,   state->reachability,        state->fingerprint,
                           state->endpoint, state->remote_reachability, state->listed_from};
    json_t *const values[] = {state->cause, state->auth.stored, state->listing.stored,
                              state->server, state->whole.stored};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        json_decref(values[i]);
}

const StateForm register_state_form = {sizeof(RegisterState), read_state, write_state, clear_state};
