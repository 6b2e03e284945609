/* The state has the latest inspection's members, except that a failure keeps the last `listing`
 * and `auth`. `whole` is the last whole listing, from which drift is measured. */
#include "rules/register/register.h"

#include "base/text.h"
#include "rules/register/tier.h"

static const json_t *declared_auth(const Entry *entry)
{
    return member_get(entry->claims, "auth");
}

static const char *tier_of(const json_t *state, const Entry *entry)
{
    return register_tier(member_get(state, "listing"), member_get(state, "auth"),
                         declared_auth(entry))
        .name;
}

static void copy_member(json_t *to, const json_t *from, const char *key)
{
    member_set(to, key, json_deep_copy(member_get(from, key)));
}

json_t *register_rating(const json_t *inspection, const json_t *declared)
{
    const json_t *listing = member_get(inspection, "listing");
    const json_t *auth = member_get(inspection, "auth");
    Tier tier = register_tier(listing, auth, declared);
    json_t *rating = json_object();
    copy_member(rating, inspection, "reachability");
    member_set_text(rating, "tier", tier.name);
    member_set_text(rating, "tier_reason", tier.reason);
    member_set_message(rating, "cause", member_message(inspection, "cause"));
    copy_member(rating, listing, "digest");
    copy_member(rating, listing, "tool_count");
    member_set_text(rating, "auth_posture", register_auth_posture(auth, declared));
    copy_member(rating, inspection, "auth");
    member_set(rating, "capabilities",
               listing ? json_deep_copy(member_get(listing, "capabilities")) : json_array());
    copy_member(rating, listing, "findings");
    copy_member(rating, listing, "prompt_count");
    copy_member(rating, listing, "resource_count");
    copy_member(rating, inspection, "server");
    member_set_text(rating, "method_version", REGISTER_VERSION);
    return rating;
}

gboolean listings_match(const json_t *first, const json_t *second)
{
    return text_equal(member_text(first, "digest"), member_text(second, "digest")) &&
           text_equal(member_text(first, "instructions_digest"),
                      member_text(second, "instructions_digest"));
}

const json_t *register_listing(const Entry *entry)
{
    return member_get(entry_axis_state(entry, REGISTER_AXIS), "listing");
}

char *register_key(const char *facet, const char *value)
{
    return g_strconcat("register:", facet, ":", value, NULL);
}

/* A server cannot shed a poisoned list by breaking off, nor lose a good one by asking for a key. */
static gboolean replaces_listing(const json_t *state, const json_t *body)
{
    const json_t *held = member_get(state, "listing"), *found = member_get(body, "listing");
    if (!found)
        return FALSE;
    if (!held || member_is_true(found, "complete") || listing_is_poisoned(found))
        return TRUE;
    return !listing_is_poisoned(held) && !text_equal(member_text(body, "reachability"), "gated");
}

static void report_drift(const json_t *whole, const json_t *body, json_t *events)
{
    const json_t *listing = member_get(body, "listing"), *drift = member_get(body, "drift");
    const char *from = member_text(whole, "digest"), *to = member_text(listing, "digest");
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

static void take_listing(json_t *state, const Row *row, json_t *events)
{
    const json_t *listing = member_get(row->body, "listing"), *whole = member_get(state, "whole");
    copy_member(state, row->body, "listing");
    copy_member(state, row->body, "server");
    member_set_text(state, "listed_from", member_text(row->body, "source"));
    member_set(state, "listed_at", json_instant(row->at));
    if (!member_is_true(listing, "complete"))
        return;
    if (whole && !listings_match(whole, listing)) {
        report_drift(whole, row->body, events);
        member_set(state, "changed_at", json_instant(row->at));
    }
    json_t *kept = json_object();
    copy_member(kept, listing, "digest");
    copy_member(kept, listing, "instructions_digest");
    copy_member(kept, listing, "details");
    member_set(state, "whole", kept);
}

static void report_change(json_t *events, const char *kind, const char *subject,
                          const RegisterTerm *terms, const char *from, const char *to)
{
    const RegisterTerm *old = register_term(terms, from), *new = register_term(terms, to);
    if (!old || !new || old == new)
        return;
    json_t *event = events_add(events, kind,
                               message_new(N_("[rating_changed] %s changed from %s to %s"), subject,
                                           old->label, new->label));
    member_set_text(event, "from", from);
    member_set_text(event, "to", to);
}

static void take_inspection(json_t *state, const Row *row, const Entry *entry, json_t *events)
{
    const json_t *body = row->body;
    const char *old_tier = member_get(state, "inspected_at") ? tier_of(state, entry) : NULL;
    gboolean is_remote = text_equal(member_text(body, "source"), "url");
    if (is_remote) {
        report_change(events, "reachability_changed", N_("Reachability"), register_reachabilities,
                      member_text(state, "remote_reachability"), member_text(body, "reachability"));
        member_set_text(state, "remote_reachability", member_text(body, "reachability"));
    }
    gboolean replaces = replaces_listing(state, body);
    if (replaces)
        take_listing(state, row, events);
    member_set(state, "listing_is_current", json_boolean(replaces));

    /* A server that is offered both ways is judged by its remote side. */
    const json_t *held = member_get(state, "auth");
    if (member_get(body, "auth") && (is_remote || !held || member_is_true(held, "local")))
        copy_member(state, body, "auth");
    const char *const latest[] = {"source", "reachability", "fingerprint"};
    for (size_t i = 0; i < G_N_ELEMENTS(latest); i++)
        copy_member(state, body, latest[i]);
    member_set_message(state, "cause", member_message(body, "cause"));
    if (is_remote)
        member_set_text(state, "endpoint", entry_claim(entry, "endpoint"));
    member_set(state, "inspected_at", json_instant(row->at));
    report_change(events, "register_tier_changed", N_("The register's tier"), register_tiers,
                  old_tier, tier_of(state, entry));
}

/* What was seen at the old address says nothing of the new one, but drift is still measured. */
static void forget_old_endpoint(json_t *state)
{
    if (text_equal(member_text(state, "listed_from"), "url")) {
        const char *const listed[] = {"listing", "server", "listed_at", "listed_from"};
        for (size_t i = 0; i < G_N_ELEMENTS(listed); i++)
            json_object_del(state, listed[i]);
    }
    const char *const seen[] = {"endpoint",     "auth",        "remote_reachability",
                                "reachability", "fingerprint", "listing_is_current"};
    for (size_t i = 0; i < G_N_ELEMENTS(seen); i++)
        json_object_del(state, seen[i]);
    member_set_message(state, "cause",
                       json_string(N_("the endpoint has changed since the last inspection")));
}

static void apply(json_t *state, const Row *row, const Entry *entry, json_t *events)
{
    const char *endpoint = member_text(state, "endpoint");
    if (row_is_about(row, TOPIC_INSPECTION)) {
        take_inspection(state, row, entry, events);
    } else if (row_is_about(row, TOPIC_INSPECTION_UNCHANGED) && member_get(state, "fingerprint")) {
        member_set(state, "inspected_at", json_instant(row->at));
        if (member_is_true(state, "listing_is_current"))
            member_set(state, "listed_at", json_instant(row->at));
    } else if (endpoint && !text_equal(endpoint, entry_claim(entry, "endpoint"))) {
        forget_old_endpoint(state);
    } else if (json_object_size(state) == 0 && text_equal(entry_kind(entry), KIND_MCP)) {
        /* Only an axis with a state is indexed, and the register lists these too. */
        member_set(state, "inspected_at", NULL);
    }
}

static json_t *describe(const json_t *state, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    if (!member_get(state, "inspected_at"))
        return NULL;
    json_t *rating = register_rating(state, declared_auth(entry));
    /* Without excerpts, since agents read this. */
    const json_t *rules = member_get(member_get(state, "listing"), "rules");
    member_set(rating, "poisoning", rules ? json_deep_copy(rules) : json_array());
    const char *const members[] = {"inspected_at", "listed_at", "listed_from", "changed_at"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        copy_member(rating, state, members[i]);
    member_set(
        rating, "listing_is_old",
        json_boolean(member_get(state, "listing") && !member_is_true(state, "listing_is_current")));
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

static void index_terms(const json_t *state, const Entry *entry, json_t *keys,
                        G_GNUC_UNUSED json_t *texts)
{
    if (!member_get(state, "inspected_at")) {
        if (text_equal(entry_kind(entry), KIND_MCP))
            add_key(keys, "tier", "none");
        return;
    }
    const json_t *listing = member_get(state, "listing");
    const json_t *capabilities = member_get(listing, "capabilities");
    add_key(keys, "inspected", "yes");
    add_key(keys, "tier", tier_of(state, entry));
    add_key(keys, "reachability", member_text(state, "reachability"));
    for (size_t i = 0; i < json_array_size(capabilities); i++)
        add_key(keys, "capability", json_string_value(json_array_get(capabilities, i)));
    if (member_text(listing, "digest"))
        json_array_append_new(keys, json_sprintf("digest:%s", member_text(listing, "digest")));
}

const Axis register_axis = {
    .name = REGISTER_AXIS,
    .version = REGISTER_VERSION,
    .apply = apply,
    .describe = describe,
    .summarise = summarise,
    .index = index_terms,
};
