#include "formats/agent_card.h"

#include "base/text.h"
#include "record/claims.h"
#include "record/state.h"

#define DEFAULT_BINDING "JSONRPC"

gboolean agent_card_recognise(const json_t *members)
{
    static const char *const signs[] = {"url", "supportedInterfaces", "protocolVersion",
                                        "defaultInputModes"};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (json_object_get(members, "skills") && json_object_get(members, signs[i]))
            return TRUE;
    return json_object_get(members, "defaultInputModes") != NULL;
}

static void offer_endpoint(AgentEndpoint *best, const char *url, const char *binding,
                           gboolean is_v1, const char *tenant)
{
    binding = binding ? binding : DEFAULT_BINDING;
    gboolean is_better = !best->url || (text_equal(binding, DEFAULT_BINDING) &&
                                        !text_equal(best->binding, DEFAULT_BINDING));
    if (is_better && url && text_is_web_url(url))
        *best = (AgentEndpoint){url, binding, is_v1, text_is_empty(tenant) ? NULL : tenant};
}

gboolean agent_card_endpoint(const json_t *card, AgentEndpoint *endpoint, GError **error)
{
    *endpoint = (AgentEndpoint){0};
    size_t i;
    json_t *interface;
    json_array_foreach(member_get(card, "supportedInterfaces"), i, interface) {
        const char *version = member_text(interface, "protocolVersion");
        offer_endpoint(
            endpoint, member_text(interface, "url"), member_text(interface, "protocolBinding"),
            !version || !g_str_has_prefix(version, "0."), member_text(interface, "tenant"));
    }
    /* Cards in the older shape speak 0.3, even those that give their version as 1.0. */
    offer_endpoint(endpoint, member_text(card, "url"), member_text(card, "preferredTransport"),
                   FALSE, NULL);
    json_array_foreach(member_get(card, "additionalInterfaces"), i, interface)
        offer_endpoint(endpoint, member_text(interface, "url"), member_text(interface, "transport"),
                       FALSE, NULL);
    return endpoint->url || fail(error, ERROR_INPUT,
                                 "the agent card has no http or https address in \"url\" or "
                                 "\"supportedInterfaces\"");
}

/* `member` is what the card calls it. */
static gboolean set_claim(json_t *claims, const char *name, const json_t *given, const char *member,
                          GError **error)
{
    json_t *value = claim_normalise(claim_field_find(name), given, error);
    if (!value) {
        g_prefix_error(error, "the agent card's \"%s\": ", member);
        return FALSE;
    }
    member_set(claims, name, value);
    return TRUE;
}

static json_t *skill_names(const json_t *card, GError **error)
{
    const json_t *skills = member_get(card, "skills");
    if (skills && !json_is_array(skills))
        return fail_null(error, ERROR_INPUT, "the agent card's \"skills\" must be a list");

    g_autoptr(json_t) names = json_array();
    for (size_t i = 0; i < json_array_size(skills); i++) {
        const json_t *skill = json_array_get(skills, i);
        const char *name =
            json_is_string(skill) ? json_string_value(skill) : member_text(skill, "name");
        if (text_is_empty(name))
            name = member_text(skill, "id");
        if (text_is_empty(name))
            return fail_null(error, ERROR_INPUT, "the agent card's skills[%zu] has no name or id",
                             i);
        json_array_append_new(names, json_text(name));
    }
    return g_steal_pointer(&names);
}

/* 0.3 gives a scheme's kind as its "type"; 1.0 wraps the scheme in a member named for its kind. */
static const char *auth_method(const json_t *scheme)
{
    static const struct {
        const char *type, *wrapper, *method;
    } kinds[] = {
        {"apiKey", "apiKeySecurityScheme", "api_key"},
        {"oauth2", "oauth2SecurityScheme", "oauth2"},
        {"openIdConnect", "openIdConnectSecurityScheme", "oauth2"},
        {"mutualTLS", "mtlsSecurityScheme", "mtls"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (text_equal(member_text(scheme, "type"), kinds[i].type) ||
            member_get(scheme, kinds[i].wrapper))
            return kinds[i].method;
    const json_t *http = member_get(scheme, "httpAuthSecurityScheme");
    return member_text(http ? http : scheme, "scheme");
}

static json_t *auth_methods(const json_t *card)
{
    json_t *methods = json_array();
    const char *name;
    json_t *scheme;
    json_object_foreach(member_get(card, "securitySchemes"), name, scheme)
        json_array_append_new(methods, json_text(auth_method(scheme)));
    json_array_extend(methods, member_get(member_get(card, "authentication"), "schemes"));
    return methods;
}

static char *origin_of(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    return uri ? g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                            g_uri_get_port(uri), "/", NULL, NULL)
               : NULL;
}

/* "homepage", "repository" and "pricing" are not A2A's, but directories of cards add them. */
static void offer_addresses(json_t *claims, const json_t *card, const char *endpoint)
{
    g_autofree char *origin = endpoint ? origin_of(endpoint) : NULL;
    const char *const homepages[] = {member_text(card, "homepage"),
                                     member_text(card, "documentationUrl"),
                                     member_text(member_get(card, "provider"), "url"), origin};
    for (size_t i = 0; i < G_N_ELEMENTS(homepages); i++)
        if (claims_offer(claims, "homepage", homepages[i]))
            break;

    claims_offer(claims, "endpoint", endpoint);
    claims_offer(claims, "repo", member_text(card, "repository"));
    const char *pricing = member_text(member_get(card, "pricing"), "details");
    if (pricing && text_is_web_url(pricing))
        claims_offer(claims, "pricing_url", pricing);
}

static gboolean prefers_grpc(const json_t *card)
{
    const json_t *first = json_array_get(member_get(card, "supportedInterfaces"), 0);
    return text_equal(member_text(first, "protocolBinding"), "GRPC") ||
           text_equal(member_text(card, "preferredTransport"), "GRPC");
}

json_t *agent_card_claims(const json_t *card, GError **error)
{
    g_autoptr(json_t) claims = json_pack("{s:s}", "kind", KIND_AGENT);
    g_autoptr(json_t) skills = skill_names(card, error);
    g_autoptr(json_t) auth = auth_methods(card);
    if (!skills || !set_claim(claims, "name", member_get(card, "name"), "name", error) ||
        !set_claim(claims, "description", member_get(card, "description"), "description", error) ||
        !set_claim(claims, "capabilities", skills, "skills", error) ||
        !set_claim(claims, "auth", auth, "securitySchemes", error))
        return NULL;
    if (!member_text(claims, "name"))
        return fail_null(error, ERROR_INPUT, "the agent card has no \"name\"");

    /* A gRPC address is a host and port, which no HTTP check can probe. */
    AgentEndpoint endpoint;
    gboolean has_endpoint = agent_card_endpoint(card, &endpoint, prefers_grpc(card) ? NULL : error);
    if (!has_endpoint && !prefers_grpc(card))
        return NULL;
    member_set(claims, "interfaces", json_pack("[s, s*]", "a2a", has_endpoint ? "api" : NULL));
    offer_addresses(claims, card, endpoint.url);
    return g_steal_pointer(&claims);
}
