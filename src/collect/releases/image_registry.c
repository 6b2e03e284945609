/* The OCI distribution protocol, as far as an image's digest and labels. Its layers are not read.
 */
#include "collect/releases/protocol.h"

#include "base/text.h"

#include <string.h>

#define MANIFEST_FORMS                                                                             \
    "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json, "        \
    "application/vnd.docker.distribution.manifest.list.v2+json, "                                  \
    "application/vnd.docker.distribution.manifest.v2+json"
#define SERVER_LABEL "io.modelcontextprotocol.server.name"
#define HUB "docker.io"

/* The caller frees. */
static char *challenge_value(const char *challenge, const char *name)
{
    g_autofree char *start = g_strconcat(name, "=\"", NULL);
    const char *value =
        challenge && strstr(challenge, start) ? strstr(challenge, start) + strlen(start) : NULL;
    return value ? g_strndup(value, strcspn(value, "\"")) : NULL;
}

/* Public images want a token too, which anyone is given. */
static gboolean fetch_token(RegistryLink *link, const NetResponse *refusal, GError **error)
{
    const char *challenge = net_response_header(refusal, "www-authenticate");
    g_autofree char *realm = challenge_value(challenge, "realm"),
                    *service = challenge_value(challenge, "service"),
                    *scope = challenge_value(challenge, "scope");
    if (!text_is_web_url(realm))
        return survey_fail(error, SURVEY_FAILED,
                           "the registry answered HTTP 401: it wants credentials");
    g_autoptr(GString) url = g_string_new(realm);
    url_add_parameter(url, "service", service);
    url_add_parameter(url, "scope", scope);
    g_autoptr(NetResponse) response = registry_get(link, url->str, NULL, 0, error);
    g_autoptr(json_t) grant = response ? survey_read_json(response, error) : NULL;
    const char *token = member_text(grant, member_text(grant, "token") ? "token" : "access_token");
    if (token)
        link->authorization = g_strconcat("Authorization: Bearer ", token, NULL);
    return token || (grant && survey_fail_shape(error));
}

/* `digest`, unless NULL, takes that of the bytes. A reference that is a digest must be it. */
static json_t *fetch_document(RegistryLink *link, const char *kind, const char *reference,
                              char **digest, GError **error)
{
    g_autofree char *encoded = g_uri_escape_string(reference, ":", FALSE),
                    *url = g_strjoin("/", link->url, kind, encoded, NULL);
    g_autoptr(NetResponse) first = registry_get(link, url, MANIFEST_FORMS, 0, error);
    gboolean wants_token = first && first->status == 401 && !link->authorization;
    g_autoptr(NetResponse) second = wants_token && fetch_token(link, first, error)
                                        ? registry_get(link, url, MANIFEST_FORMS, 0, error)
                                        : NULL;
    const NetResponse *response = wants_token ? second : first;
    if (response && response->status == 404)
        return fail_null(error, ERROR_NOT_FOUND, "the registry has no such image");
    g_autoptr(json_t) document = response ? survey_read_json(response, error) : NULL;
    if (!document)
        return NULL;
    g_autofree char *found =
        g_strconcat("sha256:", digest_bytes(response->body->str, response->body->len).hex, NULL);
    if (strchr(reference, ':') && !text_equal(reference, found))
        return survey_fail_null(error, SURVEY_FAILED,
                                "what the registry sent does not match its digest");
    if (digest)
        *digest = g_steal_pointer(&found);
    return g_steal_pointer(&document);
}

static const char *manifest_for_linux(const json_t *index)
{
    const json_t *manifests = member_get(index, "manifests"), *each;
    size_t i;
    json_array_foreach(manifests, i, each)
        if (text_equal(member_text(member_get(each, "platform"), "architecture"), "amd64"))
            return member_text(each, "digest");
    return member_text(json_array_get(manifests, 0), "digest");
}

/* Labels are extras, so an image whose configuration cannot be had is still resolved. */
static void read_labels(RegistryLink *link, const json_t *top, Release *release)
{
    g_autoptr(GError) error = NULL;
    const char *inner = manifest_for_linux(top);
    g_autoptr(json_t) manifest =
        inner ? fetch_document(link, "manifests", inner, NULL, &error) : json_incref((json_t *)top);
    const char *blob = member_text(member_get(manifest, "config"), "digest");
    g_autoptr(json_t) config = blob ? fetch_document(link, "blobs", blob, NULL, &error) : NULL;
    const char *name =
        member_text(member_get(member_get(config, "config"), "Labels"), SERVER_LABEL);
    release->server_name = text_shorten(name, 200);
    release->published_at = member_instant(config, "created");
}

/* Docker itself speaks plain HTTP to a registry on this machine. */
static char *repository_url(const char *name)
{
    g_autofree char *host = g_strndup(name, strcspn(name, "/"));
    gboolean is_local = g_regex_match_simple("^(localhost|127(\\.\\d+){3})(:\\d+)?$", host, 0, 0);
    return g_strconcat(is_local ? "http://" : "https://",
                       text_equal(host, HUB) ? "registry-1." : "", host, "/v2", name + strlen(host),
                       NULL);
}

Release *image_resolve(Survey *survey, const Package *package, GError **error)
{
    RegistryLink link = {survey, repository_url(package->name)};
    char *digest = NULL;
    g_autoptr(json_t) top = fetch_document(
        &link, "manifests", *package->version ? package->version : "latest", &digest, error);
    Release *release = top ? release_new(package, digest) : NULL;
    if (release) {
        release->digest = digest;
        read_labels(&link, top, release);
    }
    g_free(link.url);
    g_free(link.authorization);
    return release;
}
