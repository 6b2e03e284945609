#include "app/gate/remote_tools.h"

#include "app/register/inspection.h"
#include "base/text.h"
#include "collect/mcp/survey.h"
#include "formats/project/server.h"
#include "rules/register/register.h"

#include <string.h>

#define REFERENCE_PATTERN "(?:\\$\\{(?:env:|input:)?|\\{env:)([^}:]+)(?::-([^}]*))?\\}"

/* NULL unless it is a web address. */
static char *origin_of(const char *url)
{
    g_autoptr(GUri) uri = text_is_web_url(url) && !strchr(url, '\\')
                              ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL)
                              : NULL;
    if (!uri)
        return NULL;
    int usual_port = text_equal(g_uri_get_scheme(uri), "https") ? 443 : 80;
    int port = g_uri_get_port(uri) == usual_port ? -1 : g_uri_get_port(uri);
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    return g_uri_join(G_URI_FLAGS_NONE, g_uri_get_scheme(uri), NULL, host, port, "", NULL, NULL);
}

json_t *grants_parse(const json_t *given, GError **error)
{
    g_autoptr(json_t) grants = json_object();
    for (size_t i = 0; i < json_array_size(given); i++) {
        g_auto(GStrv) parts = g_strsplit(json_string_value(json_array_get(given, i)), "=", 2);
        g_autofree char *origin = parts[0] && parts[1] ? origin_of(parts[1]) : NULL;
        if (!origin)
            return fail_null(error, ERROR_INPUT,
                             "--send takes a variable's name and the server that may have it, as "
                             "in TOKEN=https://mcp.example.com");
        if (!member_get(grants, parts[0]))
            member_set(grants, parts[0], json_array());
        json_array_append_new(member_get(grants, parts[0]), json_text(origin));
    }
    return g_steal_pointer(&grants);
}

typedef struct {
    const json_t *grants;
    const char *origin; /* to which the values will go */
    Secrets *secrets;
    json_t *withheld; /* the names that got no value */
} Expansion;

static gboolean expand_one(const GMatchInfo *match, GString *out, gpointer data)
{
    const Expansion *expansion = data;
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *fallback = g_match_info_fetch(match, 2);
    gboolean is_granted =
        expansion->origin && json_list_has(member_get(expansion->grants, name), expansion->origin);
    const char *value = is_granted ? g_getenv(name) : NULL;
    if (!text_is_empty(value))
        secrets_remember(expansion->secrets, value);
    else if (g_match_info_get_match_count(match) > 2)
        value = fallback;
    else
        json_array_append_new(expansion->withheld, json_text(name));
    g_string_append(out, value ? value : "");
    return FALSE;
}

/* NULL when a variable is withheld. */
static char *expand(Expansion *expansion, const char *text)
{
    g_autoptr(GRegex) reference = g_regex_new(REFERENCE_PATTERN, 0, 0, NULL);
    size_t withheld = json_array_size(expansion->withheld);
    g_autofree char *expanded =
        g_regex_replace_eval(reference, text, -1, 0, 0, expand_one, expansion, NULL);
    return json_array_size(expansion->withheld) == withheld ? g_steal_pointer(&expanded) : NULL;
}

/* Credentials in an address become the header that a client would make of them. */
static char *without_credentials(const char *url, GStrvBuilder *headers, Secrets *secrets)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *credentials = uri && g_uri_get_userinfo(uri)
                                       ? g_uri_unescape_string(g_uri_get_userinfo(uri), NULL)
                                       : NULL;
    if (!credentials)
        return g_strdup(url);
    g_autofree char *encoded = g_base64_encode((const guchar *)credentials, strlen(credentials));
    g_autofree char *header = g_strconcat("Authorization: Basic ", encoded, NULL);
    secrets_remember(secrets, encoded);
    if (strchr(credentials, ':'))
        secrets_remember(secrets, strchr(credentials, ':') + 1);
    g_strv_builder_add(headers, header);
    return g_uri_to_string_partial(uri, G_URI_HIDE_USERINFO);
}

/* The address with the variables that are granted to `origin`, if that is where it then leads. */
static char *address_for(Expansion *expansion, const char *origin, const char *configured,
                         GStrvBuilder *headers)
{
    expansion->origin = origin;
    json_array_clear(expansion->withheld);
    g_autofree char *expanded = expand(expansion, configured);
    g_autofree char *url =
        expanded ? without_credentials(expanded, headers, expansion->secrets) : NULL;
    g_autofree char *reached = url ? origin_of(url) : NULL;
    if (reached && (!origin || text_equal(reached, origin)))
        return g_steal_pointer(&url);
    g_strfreev(g_strv_builder_end(headers));
    return NULL;
}

/* A variable may stand for the host itself, so each granted origin is tried in turn. */
static char *address_of(Expansion *expansion, const char *configured, GStrvBuilder *headers)
{
    const char *name;
    json_t *origins;
    json_object_foreach((json_t *)expansion->grants, name, origins) {
        for (size_t i = 0; i < json_array_size(origins); i++) {
            char *url = address_for(expansion, json_string_value(json_array_get(origins, i)),
                                    configured, headers);
            if (url)
                return url;
        }
    }
    return address_for(expansion, NULL, configured, headers);
}

static void add_headers(Expansion *expansion, json_t *configured, GStrvBuilder *headers)
{
    const char *name;
    json_t *value;
    json_object_foreach(configured, name, value) {
        g_autofree char *text =
            json_is_string(value) ? expand(expansion, json_string_value(value)) : NULL;
        g_autofree char *header = text ? g_strconcat(name, ": ", text, NULL) : NULL;
        /* Host would let a configuration steer a secret to another site at the same address. */
        if (header && g_regex_match_simple("^(?i)(?!host:)[\\w-]+:[^\\r\\n]+\\z", header, 0, 0))
            g_strv_builder_add(headers, header);
    }
}

static char *why_unread(const char *cause, const Expansion *expansion)
{
    const char *name = json_string_value(json_array_get(expansion->withheld, 0));
    if (!name)
        return g_strdup_printf("its tools could not be listed: %s", cause);
    return g_strdup_printf("its tools could not be listed: %s; to give it %s, set that variable "
                           "and add --send %s=%s here and to `assay gate`",
                           cause, name, name, expansion->origin ? expansion->origin : "ORIGIN");
}

/* A server may repeat what it was sent, in its errors or in its tools. */
static json_t *scrubbed_survey(const json_t *survey, const Secrets *secrets)
{
    static const char *const parts[] = {"cause",   "tools",     "instructions",
                                        "prompts", "resources", "resource_templates"};
    json_t *copy = json_copy((json_t *)survey);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        if (member_get(survey, parts[i]))
            member_set(copy, parts[i], secrets_scrub(secrets, member_get(survey, parts[i])));
    return copy;
}

/* `secrets` is NULL unless the server repeats one, of which an excerpt could then show a part. */
static void take_findings(json_t *inspection, const Secrets *secrets, ToolListing *listing)
{
    const json_t *found = member_get(member_get(inspection, "details"), "poisoning");
    if (!found)
        return;
    g_autoptr(json_t) rating = register_rating(inspection, NULL);
    for (size_t i = 0; secrets && i < json_array_size(found); i++) {
        json_t *finding = json_array_get(found, i);
        member_set(finding, "file", secrets_scrub(secrets, member_get(finding, "file")));
        member_set_text(finding, "excerpt", SECRET_MASK);
    }
    listing->findings = findings_from_json(found);
    listing->tier = tier_risk_parse(member_text(rating, "tier"));
}

/* What is judged is the text as it came, or calling a phrase a secret would hide it. */
static void take_survey(const Scanner *scanner, const json_t *survey, const Expansion *expansion,
                        ToolListing *listing)
{
    g_autoptr(json_t) scrubbed = scrubbed_survey(survey, expansion->secrets);
    g_autoptr(json_t) whole = inspection_of_survey(scanner, survey);
    gboolean repeats = !json_equal(survey, scrubbed);
    take_findings(whole, repeats ? expansion->secrets : NULL, listing);

    g_autoptr(json_t) inspection =
        repeats ? inspection_of_survey(scanner, scrubbed) : json_incref(whole);
    const json_t *details = member_get(inspection, "details");
    const char *digest = member_text(member_get(inspection, "listing"), "digest");
    if (!digest) {
        const char *cause = member_text(inspection, "cause");
        listing->unread = why_unread(cause ? cause : "it gave no list", expansion);
        return;
    }
    listing->digest = g_strdup(digest);
    listing->tools = json_incref(member_get(details, "tools"));
    if (!text_is_empty(member_text(details, "instructions")))
        listing->instructions = g_strdup(member_text(details, "instructions"));
}

/* Only what this server is sent, so that its pin does not depend on its neighbours. */
static Secrets *secrets_of(const json_t *server)
{
    Secrets *secrets = secrets_new();
    g_autoptr(json_t) sent =
        json_pack("{ss sO*}", "url", server_url(server), "headers", member_get(server, "headers"));
    json_decref(secrets_mask_config(secrets, "", "", sent));
    return secrets;
}

void tool_listing_free(ToolListing *listing)
{
    json_decref(listing->tools);
    g_free(listing->instructions);
    g_free(listing->digest);
    g_clear_pointer(&listing->findings, g_ptr_array_unref);
    g_free(listing->unread);
    g_free(listing);
}

ToolListing *remote_tools_read(const App *app, const Scanner *scanner, const json_t *grants,
                               const json_t *server)
{
    ToolListing *listing = g_new0(ToolListing, 1);
    g_autoptr(Secrets) secrets = secrets_of(server);
    g_autoptr(json_t) withheld = json_array();
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    Expansion expansion = {grants, NULL, secrets, withheld};
    g_autofree char *url = address_of(&expansion, server_url(server), builder);
    if (!url) {
        listing->unread = why_unread("its url is not a whole http or https address", &expansion);
        return listing;
    }
    g_autofree char *origin = origin_of(url);
    expansion.origin = origin;
    add_headers(&expansion, member_get(server, "headers"), builder);
    g_auto(GStrv) headers = g_strv_builder_end(builder);

    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    McpTarget target = inspection_target(app->settings);
    target.url = url;
    target.net = net;
    target.headers = (const char *const *)headers;
    g_autoptr(json_t) survey = mcp_survey(&target, NULL);
    take_survey(scanner, survey, &expansion, listing);
    return listing;
}
