#include "net/target.h"

#include "base/text.h"

#include <string.h>

#define MAX_URL_BYTES 8192
#define MAX_HOST_BYTES 254

void target_free(Target *target)
{
    curl_url_cleanup(target->parts);
    g_free(target->url);
    g_free(target->host);
    g_free(target);
}

/* NULL when the URL has no such part. */
static char *part_text(const Target *target, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(target->parts, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    char *copy = g_strdup(text);
    curl_free(text);
    return copy;
}

static gboolean read_host(Target *target)
{
    g_autofree char *host = part_text(target, CURLUPART_HOST);
    g_autofree char *zone = part_text(target, CURLUPART_ZONEID);
    if (!host || zone || !g_utf8_validate(host, -1, NULL))
        return FALSE;
    target->host = *host == '[' ? g_ascii_strdown(host + 1, (gssize)strlen(host) - 2)
                                : g_hostname_to_ascii(host);
    if (!target->host)
        return FALSE;
    target->is_literal = address_parse(target->host, &target->address);
    if (target->is_literal)
        return TRUE;
    size_t length = strspn(target->host, "abcdefghijklmnopqrstuvwxyz0123456789.-_");
    return length > 0 && length <= MAX_HOST_BYTES && !target->host[length] &&
           g_ascii_isalnum(*target->host) && !strstr(target->host, "..") &&
           curl_url_set(target->parts, CURLUPART_HOST, target->host, 0) == CURLUE_OK;
}

Target *target_parse(const char *url, const Target *base, GError **error)
{
    g_autoptr(Target) target = g_new0(Target, 1);
    target->parts = base ? curl_url_dup(base->parts) : curl_url();
    if (strlen(url) > MAX_URL_BYTES)
        return fail_null(error, ERROR_INPUT, "the URL is longer than %d bytes", MAX_URL_BYTES);
    if (curl_url_set(target->parts, CURLUPART_URL, url,
                     CURLU_URLENCODE | CURLU_ALLOW_SPACE | CURLU_NON_SUPPORT_SCHEME) != CURLUE_OK)
        return fail_null(error, ERROR_INPUT, "the URL is malformed");

    g_autofree char *scheme = part_text(target, CURLUPART_SCHEME);
    target->is_tls = text_equal(scheme, "https");
    if (!target->is_tls && !text_equal(scheme, "http"))
        return fail_null(error, ERROR_INPUT, "the URL is neither http nor https");
    g_autofree char *user = part_text(target, CURLUPART_USER);
    g_autofree char *password = part_text(target, CURLUPART_PASSWORD);
    if (user || password)
        return fail_null(error, ERROR_INPUT, "the URL holds credentials");
    if (!read_host(target))
        return fail_null(error, ERROR_INPUT, "the URL's host is not a name or an address");

    g_autofree char *port = part_text(target, CURLUPART_PORT);
    target->port = port ? (int)g_ascii_strtoll(port, NULL, 10) : 0;
    curl_url_set(target->parts, CURLUPART_FRAGMENT, NULL, 0);
    target->url = part_text(target, CURLUPART_URL);
    if (!target->url || target->port == 0)
        return fail_null(error, ERROR_INPUT, "the URL is malformed");
    return g_steal_pointer(&target);
}

gboolean target_same_origin(const Target *a, const Target *b)
{
    return a->is_tls == b->is_tls && a->port == b->port && text_equal(a->host, b->host);
}
