#include "rules/submissions/domain.h"

#include "base/text.h"

#include <libpsl.h>
#include <string.h>

#define LONGEST_HOST 253
#define LONGEST_LABEL 63
#define LONGEST_SHOWN 80

static gboolean is_host_name(const char *host)
{
    g_auto(GStrv) labels = g_strsplit(host, ".", -1);
    for (char **label = labels; *label; label++) {
        size_t length = strlen(*label);
        if (length == 0 || length > LONGEST_LABEL || **label == '-' ||
            strspn(*label, "abcdefghijklmnopqrstuvwxyz0123456789-_") < length)
            return FALSE;
        /* "0x7f.1" and "2130706433" are other spellings of an address, not names. */
        if (!label[1] && g_ascii_isdigit(**label))
            return FALSE;
    }
    return *host && strlen(host) <= LONGEST_HOST;
}

static char *canonical_host(const char *given)
{
    if (g_hostname_is_ip_address(given)) {
        g_autofree char *address = g_ascii_strdown(given, -1);
        return g_strdup_printf(strchr(address, ':') ? "[%s]" : "%s", address);
    }
    g_autofree char *host = g_hostname_to_ascii(given);
    if (host && g_str_has_suffix(host, "."))
        host[strlen(host) - 1] = '\0';
    return host && is_host_name(host) ? g_steal_pointer(&host) : NULL;
}

static char *domain_of_uri(GUri *uri, int usual_port)
{
    if (!uri || !g_uri_get_host(uri) || g_uri_get_userinfo(uri) || g_uri_get_port(uri) == 0)
        return NULL;
    g_autofree char *host = canonical_host(g_uri_get_host(uri));
    int port = g_uri_get_port(uri);
    if (!host || port < 0 || port == usual_port)
        return g_steal_pointer(&host);
    return g_strdup_printf("%s:%d", host, port);
}

char *domain_of_url(const char *url)
{
    if (!url || !text_is_web_url(url))
        return NULL;
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    return domain_of_uri(uri, g_ascii_strncasecmp(url, "http:", strlen("http:")) == 0 ? 80 : 443);
}

char *domain_parse(const char *text, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *trimmed = text_trim(valid);
    g_autofree char *url = g_strconcat(strstr(trimmed, "://") ? "" : "https://", trimmed, NULL);
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL);
    gboolean is_bare = uri && strlen(g_uri_get_path(uri)) <= strlen("/") && !strpbrk(url, "?#");
    char *domain = is_bare ? domain_of_url(url) : NULL;
    if (domain)
        return domain;
    g_autofree char *shown = text_shorten(trimmed, LONGEST_SHOWN);
    return fail_null(error, ERROR_INPUT, "'%s' is not a domain such as example.com", shown);
}

static const char *port_of(const char *domain)
{
    const char *colon = strrchr(domain, ':');
    return colon && !strchr(colon, ']') ? colon : NULL;
}

gboolean domain_has_port(const char *domain)
{
    return port_of(domain) != NULL;
}

gboolean domain_covers(const char *domain, const char *url)
{
    g_autofree char *own = domain_of_url(url);
    g_autofree char *www = g_strconcat("www.", domain, NULL);
    return text_equal(own, domain) || text_equal(own, www);
}

char *domain_site(const char *domain)
{
    const char *port = port_of(domain);
    g_autofree char *host = port ? g_strndup(domain, (gsize)(port - domain)) : g_strdup(domain);
    if (*host == '[' || g_hostname_is_ip_address(host))
        return g_steal_pointer(&host);
    const char *site = psl_registrable_domain(psl_builtin(), host);
    return g_strdup(site ? site : host);
}

char *domain_owner_name(const char *domain)
{
    g_autofree char *site = domain_site(domain);
    const char *dot = strchr(site, '.');
    return dot && psl_is_public_suffix2(psl_builtin(), dot + 1, PSL_TYPE_ICANN) &&
                   !g_hostname_is_ip_address(site)
               ? g_strndup(site, (gsize)(dot - site))
               : NULL;
}

char *domain_of_namespace(const char *name)
{
    g_autofree char *space = g_ascii_strdown(name, (gssize)strcspn(name, "/"));
    g_auto(GStrv) labels = g_strsplit(space, ".", -1);
    GString *domain = g_string_new(NULL);
    for (guint i = g_strv_length(labels); i-- > 0;)
        g_string_append_printf(domain, "%s%s", labels[i], i > 0 ? "." : "");
    return g_string_free(domain, FALSE);
}

gboolean domain_shares_site(const char *domain, const char *url)
{
    g_autofree char *other = domain_of_url(url);
    if (!domain || !other || !text_equal(port_of(domain), port_of(other)))
        return FALSE;
    g_autofree char *site = domain_site(domain);
    g_autofree char *other_site = domain_site(other);
    return text_equal(site, other_site);
}
