#include "collect/mcp/oauth.h"

#include "base/text.h"

#include <string.h>

#define RESOURCE_METADATA "/.well-known/oauth-protected-resource"
#define SERVER_METADATA "/.well-known/oauth-authorization-server"

enum {
    METADATA_BYTES = 64 * 1024,
    METADATA_SECONDS = 3,
    KEPT_ITEMS = 20,
    KEPT_CHARACTERS = 200,
};

/* Reads a token or a quoted string, and moves past it. */
static char *take_value(const char **at)
{
    if (**at != '"') {
        size_t length = strcspn(*at, ", \t");
        *at += length;
        return g_strndup(*at - length, length);
    }
    GString *value = g_string_new(NULL);
    for (++*at; **at && **at != '"'; ++*at) {
        *at += **at == '\\' && (*at)[1];
        g_string_append_c(value, **at);
    }
    *at += **at == '"';
    return g_string_free(value, FALSE);
}

char *challenge_parameter(const char *challenge, const char *name)
{
    for (const char *at = challenge; at && *at;) {
        const char *key = at + strspn(at, ", \t");
        size_t length = strcspn(key, "=, \t");
        at = key + length + strspn(key + length, " \t");
        if (*at != '=')
            continue;
        at += 1 + strspn(at + 1, " \t");
        g_autofree char *value = take_value(&at);
        if (length == strlen(name) && g_ascii_strncasecmp(key, name, length) == 0)
            return g_steal_pointer(&value);
    }
    return NULL;
}

static json_t *fetch_document(const McpTarget *target, const char *url)
{
    NetRequest request = {
        .policy = NET_PROBE,
        .url = url,
        .headers = (const char *const[]){"Accept: application/json", NULL},
        .timeout_seconds = MIN(METADATA_SECONDS, target->timeout_seconds),
        .max_bytes = METADATA_BYTES,
    };
    g_autoptr(NetResponse) response = net_fetch(target->net, &request);
    if (!net_response_is_success(response))
        return NULL;
    return json_parse(response->body->str, (gssize)response->body->len, NULL);
}

static json_t *short_text(const char *text)
{
    return json_short_text(text, KEPT_CHARACTERS);
}

static json_t *short_texts(const json_t *list)
{
    json_t *kept = json_array();
    for (size_t i = 0; i < MIN(json_array_size(list), KEPT_ITEMS); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (text)
            json_array_append_new(kept, short_text(text));
    }
    return kept;
}

static json_t *metadata_new(const char *url, const json_t *servers, const json_t *document)
{
    return json_pack("{s:o, s:o?, s:o?}", "metadata_url", short_text(url), "authorization_servers",
                     servers ? short_texts(servers) : NULL, "scopes",
                     document ? short_texts(member_get(document, "scopes_supported")) : NULL);
}

static json_t *resource_metadata(const McpTarget *target, const char *url)
{
    g_autoptr(json_t) document = fetch_document(target, url);
    const json_t *servers = member_get(document, "authorization_servers");
    return json_is_string(json_array_get(servers, 0)) ? metadata_new(url, servers, document) : NULL;
}

static json_t *server_metadata(const McpTarget *target, const char *url)
{
    g_autoptr(json_t) document = fetch_document(target, url);
    if (!member_text(document, "issuer") || !member_text(document, "token_endpoint"))
        return NULL;
    g_autoptr(json_t) servers = json_pack("[O]", member_get(document, "issuer"));
    return metadata_new(url, servers, document);
}

static char *well_known(GUri *uri, const char *name, const char *path)
{
    g_autofree char *whole = g_strconcat(name, path, NULL);
    return g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                      g_uri_get_port(uri), whole, NULL, NULL);
}

json_t *oauth_discover(const McpTarget *target, const char *challenge)
{
    g_autofree char *named = challenge_parameter(challenge, "resource_metadata");
    if (named && text_is_web_url(named)) {
        json_t *found = resource_metadata(target, named);
        return found ? found : metadata_new(named, NULL, NULL);
    }
    g_autoptr(GUri) uri = g_uri_parse(target->url, G_URI_FLAGS_ENCODED, NULL);
    if (!uri)
        return NULL;
    g_autofree char *for_path = well_known(uri, RESOURCE_METADATA, g_uri_get_path(uri));
    g_autofree char *for_origin = well_known(uri, RESOURCE_METADATA, "");
    g_autofree char *of_server = well_known(uri, SERVER_METADATA, "");
    json_t *found = strlen(g_uri_get_path(uri)) > 1 ? resource_metadata(target, for_path) : NULL;
    if (!found)
        found = resource_metadata(target, for_origin);
    /* A site's own sign-in says nothing of a server on it that never asks for a token. */
    return !found && challenge ? server_metadata(target, of_server) : found;
}
