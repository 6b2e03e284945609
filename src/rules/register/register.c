#include "rules/register/register.h"

#include "base/text.h"
#include "rules/register/tier.h"

static const json_t *declared_auth(const Entry *entry)
{
    return member_get(entry->claims, "auth");
}

/* NULL until it has been inspected. */
static const char *tier_of(const RegisterState *state, const Entry *entry)
{
    return state->is_inspected
               ? register_tier(&state->listing, &state->auth, declared_auth(entry)).name
               : NULL;
}

/* Takes the reference. */
static void replace_value(json_t **held, json_t *value)
{
    json_decref(*held);
    *held = value;
}

static void copy_member(json_t *to, const json_t *from, const char *key)
{
    member_set(to, key, json_deep_copy(member_get(from, key)));
}

static json_t *rating_of(const RegisterState *state, const json_t *declared)
{
    const json_t *listing = state->listing.stored;
    Tier tier = register_tier(&state->listing, &state->auth, declared);
    json_t *rating = json_object();
    member_set_text(rating, "reachability", state->reachability);
    member_set_text(rating, "tier", tier.name);
    member_set_text(rating, "tier_reason", tier.reason);
    member_set_message(rating, "cause", json_incref(state->cause));
    copy_member(rating, listing, "digest");
    copy_member(rating, listing, "tool_count");
    member_set_text(rating, "auth_posture", register_auth_posture(&state->auth, declared));
    member_set(rating, "auth", json_deep_copy(state->auth.stored));
    member_set(rating, "capabilities",
               listing ? json_deep_copy(member_get(listing, "capabilities")) : json_array());
    copy_member(rating, listing, "findings");
    copy_member(rating, listing, "prompt_count");
    copy_member(rating, listing, "resource_count");
    member_set(rating, "server", json_deep_copy(state->server));
    member_set_text(rating, "method_version", REGISTER_VERSION);
    return rating;
}

json_t *register_rating(const json_t *inspection, const json_t *declared)
{
    g_autoptr(json_t) cause = member_message(inspection, "cause");
    RegisterState lent = {
        .cause = cause,
        .reachability = (char *)member_text(inspection, "reachability"),
        .auth = auth_signs_read(member_get(inspection, "auth")),
        .listing = listed_tools_read(member_get(inspection, "listing")),
        .server = member_get(inspection, "server"),
    };
    return rating_of(&lent, declared);
}

const RegisterState *register_state(const Entry *entry)
{
    static const RegisterState empty;
    const RegisterState *state = entry_axis_state(entry, register_axis.name);
    return state ? state : &empty;
}

const ListedTools *register_listing(const Entry *entry)
{
    return &register_state(entry)->listing;
}

const char *register_tier_of(const Entry *entry)
{
    return tier_of(register_state(entry), entry);
}

char *register_key(const char *facet, const char *value)
{
    return g_strconcat("register:", facet, ":", value, NULL);
}

/* A server cannot shed a poisoned list by breaking off, nor lose a good one by asking for a key. */
static gboolean replaces_listing(const ListedTools *held, const ListedTools *found,
                                 const char *reachability)
{
    if (!found->stored)
        return FALSE;
    if (!held->stored || found->is_complete || listed_tools_are_poisoned(found))
        return TRUE;
    return !listed_tools_are_poisoned(held) && !text_equal(reachability, "gated");
}

static void report_drift(const char *from, const char *to, const json_t *drift, json_t *events)
{
    json_t *event;
    if (text_equal(from, to))
        event =
            events_add(events, "instructions_changed",
                       message_new(N_("[instructions_changed] The server's instructions changed")));
    else if (text_equal(member_text(drift, "from"), from))
        event = events_add(
            events, "tools_changed",
            message_new(
                N_("[tools_differ] The tool list changed: %d added, %d removed, %d altered"),
                (int)member_number(drift, "added", 0), (int)member_number(drift, "removed", 0),
                (int)member_number(drift, "changed", 0)));
    else
        event = events_add(events, "tools_changed",
                           message_new(N_("[tools_changed] The tool list changed")));
    member_set_text(event, "from", from);
    member_set_text(event, "to", to);
}

static void take_listing(RegisterState *state, const Row *row, json_t *events)
{
    const ListedTools *listing = &state->listing;
    listed_tools_hold(&state->listing, member_get(row->body, "listing"));
    replace_value(&state->server, json_incref(member_get(row->body, "server")));
    text_replace(&state->listed_from, member_text(row->body, "source"));
    state->listed_at = row->at;
    if (!listing->is_complete)
        return;
    if (state->whole.stored && !listed_tools_match(&state->whole, listing)) {
        report_drift(state->whole.digest, listing->digest, member_get(row->body, "drift"), events);
        state->changed_at = row->at;
    }
    g_autoptr(json_t) whole =
        json_pack("{s:s?, s:s?, s:s?}", "digest", listing->digest, "instructions_digest",
                  listing->instructions_digest, "details", listing->details);
    listed_tools_hold(&state->whole, whole);
}

json_t *register_change_message(const char *kind, const char *from, const char *to)
{
    gboolean is_tier = text_equal(kind, "register_tier_changed");
    const RegisterTerm *terms = is_tier ? register_tiers : register_reachabilities;
    const RegisterTerm *old = register_term(terms, from), *new = register_term(terms, to);
    return old && new &&old != new
               ? message_new(N_("[rating_changed] %s changed from %s to %s"),
                             is_tier ? N_("The register's tier") : N_("Reachability"), old->label,
                             new->label)
               : NULL;
}

static void report_change(json_t *events, const char *kind, const char *from, const char *to)
{
    json_t *summary = register_change_message(kind, from, to);
    if (!summary)
        return;
    json_t *event = events_add(events, kind, summary);
    member_set_text(event, "from", from);
    member_set_text(event, "to", to);
}

static void take_inspection(RegisterState *state, const Row *row, const Entry *entry,
                            json_t *events)
{
    const json_t *body = row->body;
    const char *old_tier = tier_of(state, entry), *reachability = member_text(body, "reachability");
    gboolean is_remote = text_equal(member_text(body, "source"), "url");
    if (is_remote) {
        report_change(events, "reachability_changed", state->remote_reachability, reachability);
        state->was_remote = TRUE;
        text_replace(&state->remote_reachability, reachability);
        text_replace(&state->endpoint, entry_claim(entry, "endpoint"));
    }
    ListedTools found = listed_tools_read(member_get(body, "listing"));
    state->listing_is_current = replaces_listing(&state->listing, &found, reachability);
    if (state->listing_is_current)
        take_listing(state, row, events);

    /* A server that is offered both ways is judged by its remote side. */
    if (member_get(body, "auth") && (is_remote || !state->auth.stored || state->auth.is_local))
        auth_signs_hold(&state->auth, member_get(body, "auth"));
    text_replace(&state->source, member_text(body, "source"));
    text_replace(&state->reachability, reachability);
    text_replace(&state->fingerprint, member_text(body, "fingerprint"));
    replace_value(&state->cause, member_message(body, "cause"));
    state->is_inspected = TRUE;
    state->is_outdated = FALSE;
    state->inspected_at = row->at;
    report_change(events, "register_tier_changed", old_tier, tier_of(state, entry));
}

/* What was seen at the old address says nothing of the new one, but drift is still measured. */
static void forget_old_endpoint(RegisterState *state)
{
    if (text_equal(state->listed_from, "url")) {
        listed_tools_hold(&state->listing, NULL);
        replace_value(&state->server, NULL);
        text_replace(&state->listed_from, NULL);
    }
    char **const seen[] = {&state->endpoint, &state->remote_reachability, &state->reachability,
                           &state->fingerprint};
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
        text_replace(seen[i], NULL);
    auth_signs_hold(&state->auth, NULL);
    state->was_remote = state->listing_is_current = FALSE;
    state->is_outdated = TRUE;
    replace_value(&state->cause,
                  json_string(N_("the endpoint has changed since the last inspection")));
}

static void apply(void *held, const Row *row, const Entry *entry, json_t *events)
{
    RegisterState *state = held;
    if (row_is_about(row, TOPIC_INSPECTION)) {
        take_inspection(state, row, entry, events);
    } else if (row_is_about(row, TOPIC_INSPECTION_UNCHANGED) && state->fingerprint) {
        state->inspected_at = row->at;
        if (state->listing_is_current)
            state->listed_at = row->at;
    } else if (state->endpoint && !text_equal(state->endpoint, entry_claim(entry, "endpoint"))) {
        forget_old_endpoint(state);
    } else if (!state->is_kept) {
        state->is_kept = text_equal(entry_kind(entry), KIND_MCP);
    }
}

static json_t *describe(const void *held, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    const RegisterState *state = held;
    if (!state || !state->is_inspected)
        return NULL;
    const json_t *listing = state->listing.stored;
    json_t *rating = rating_of(state, declared_auth(entry));
    /* Without excerpts, since agents read this. */
    const json_t *rules = member_get(listing, "rules");
    member_set(rating, "poisoning", rules ? json_deep_copy(rules) : json_array());
    member_set(rating, "inspected_at", json_instant(state->inspected_at));
    member_set(rating, "listed_at", listing ? json_instant(state->listed_at) : NULL);
    member_set_text(rating, "listed_from", state->listed_from);
    member_set(rating, "changed_at", state->changed_at ? json_instant(state->changed_at) : NULL);
    member_set(rating, "listing_is_old", json_boolean(listing && !state->listing_is_current));
    return rating;
}

static json_t *summarise(const Row *row)
{
    if (row_is_about(row, TOPIC_INSPECTION_UNCHANGED))
        return message_new(N_("MCP inspection: no change"));
    if (!row_is_about(row, TOPIC_INSPECTION))
        return NULL;
    const json_t *listing = member_get(row->body, "listing");
    const char *reachability = member_text(row->body, "reachability");
    if (!member_is_true(listing, "complete"))
        return message_new(N_("[inspection_failed] MCP inspection: %s; %p"), reachability,
                           member_message(row->body, "cause"));
    int count = (int)member_number(listing, "tool_count", 0);
    return message_new(N_("[inspected] MCP inspection: %s, %d %s, digest %.12s"), reachability,
                       count, count == 1 ? N_("tool") : N_("tools"),
                       member_text(listing, "digest"));
}

static void add_key(json_t *keys, const char *facet, const char *value)
{
    g_autofree char *key = value ? register_key(facet, value) : NULL;
    if (key)
        json_array_append_new(keys, json_string(key));
}

static void index_terms(const void *held, const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    const RegisterState *state = held;
    if (!state->is_inspected) {
        if (text_equal(entry_kind(entry), KIND_MCP))
            add_key(keys, "tier", "none");
        return;
    }

    add_key(keys, "inspected", "yes");
    add_key(keys, "tier", tier_of(state, entry));
    add_key(keys, "reachability", state->reachability);
    for (int i = 0; i < CAPABILITY_COUNT; i++)
        if (state->listing.can[i])
            add_key(keys, "capability", capability_definitions[i].name);
    if (state->listing.digest)
        json_array_append_new(keys, json_sprintf("digest:%s", state->listing.digest));
}

const Axis register_axis = {
    .name = "register",
    .version = REGISTER_VERSION,
    .form = &register_state_form,
    .apply = apply,
    .describe = describe,
    .summarise = summarise,
    .index = index_terms,
};
