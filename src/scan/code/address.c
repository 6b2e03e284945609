#include "scan/code/address.h"

#include "scan/code/value.h"

#include <string.h>

#define HOST_LETTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-._"
#define MIN_OWNER_BYTES 3

static const char *after_scheme(const char *address)
{
    size_t length = 0;
    while (length < 12 && g_ascii_isalpha(address[length]))
        length++;
    return length > 1 && strncmp(address + length, "://", 3) == 0 ? address + length + 3 : NULL;
}

static gboolean is_host_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return g_str_equal(name, "localhost") || g_hostname_is_ip_address(name) ||
           (dot && *name != '.' && g_ascii_isalpha(dot[1]) && dot[2] && !strstr(name, ".."));
}

Host host_of(const char *address, gboolean may_be_bare)
{
    Host host = {""};
    const char *start = address ? after_scheme(address) : NULL;
    start = start || !may_be_bare ? start : address;
    if (!start)
        return host;
    const char *end = start + strcspn(start, "/?#\\ \n");
    const char *at_sign = memrchr(start, '@', (size_t)(end - start));
    start = at_sign ? at_sign + 1 : start;
    if (g_str_has_prefix(start, "[::1]"))
        return (Host){"localhost"};

    /* After a hole come the last labels; before one, a host that a path is added to. */
    const char *known = start;
    for (const char *at = start; at + 1 < end && *at != ':'; at++)
        if (strchr(HOLES, *at) && at[1 + strspn(at + 1, HOLES)] != ':' && !strchr(HOLES, at[1]))
            known = at + 1 + strcspn(at + 1, ".:/");
    size_t length = strspn(known, HOST_LETTERS);
    if (length > LONGEST_HOST || (known[length] && !strchr(HOLES ":/?#\\ \n", known[length])))
        return host;
    length -= length > 0 && known[length - 1] == '.' && !strpbrk(known, HOLES);
    char *out = known == start ? host.name : g_stpcpy(host.name, "*");
    for (size_t i = 0; i < length; i++)
        out[i] = g_ascii_tolower(known[i]);
    gboolean is_too_wide = known != start && strchr(out, '.') == strrchr(out, '.');
    return is_host_name(host.name) && !is_too_wide ? host : (Host){""};
}

static gboolean is_within(const char *host, const char *domain)
{
    size_t host_length = strlen(host), length = strlen(domain);
    return length > 0 && g_str_has_suffix(host, domain) &&
           (host_length == length || host[host_length - length - 1] == '.');
}

gboolean host_is_loopback(const char *host)
{
    return is_within(host, "localhost") || g_str_equal(host, "0.0.0.0") ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

gboolean host_is_of_service(const char *host, const Service *service)
{
    /* Nobody can register a name under .example, so there it can only stand for the service. */
    g_autofree char *stand_in = g_strconcat(service->name, ".example", NULL);
    for (char **domain = service->domains; *domain; domain++)
        if (is_within(host, *domain) || is_within(host, stand_in))
            return TRUE;
    return FALSE;
}

const Service *service_of_host(const Catalogue *catalogue, const char *host)
{
    for (guint i = 0; i < catalogue->services->len; i++) {
        const Service *service = catalogue->services->pdata[i];
        for (char **domain = service->domains; *domain; domain++)
            if (is_within(host, *domain))
                return service;
    }
    return NULL;
}

static gboolean has_word(const char *name, const char *word)
{
    for (const char *at = name; *word && (at = strcasestr(at, word)); at++)
        if ((at == name || at[-1] == '_') && !g_ascii_isalnum(at[strlen(word)]))
            return TRUE;
    return FALSE;
}

const Service *service_of_variable(const Catalogue *catalogue, const char *name)
{
    for (guint i = 0; i < catalogue->services->len; i++) {
        const Service *service = catalogue->services->pdata[i];
        for (char **word = service->variables; *word; word++)
            if (has_word(name, *word))
                return service;
    }
    return NULL;
}

/* With no host, whether there is any owner's word. */
static gboolean has_owner_in(const Catalogue *catalogue, const char *name, const char *host)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) words = g_strsplit(lower, "_", -1);
    for (char **word = words; *word; word++)
        if (strlen(*word) >= MIN_OWNER_BYTES &&
            !g_hash_table_contains(catalogue->plain_words, *word) && (!host || strstr(host, *word)))
            return TRUE;
    return FALSE;
}

gboolean variable_names_an_owner(const Catalogue *catalogue, const char *name)
{
    return has_owner_in(catalogue, name, NULL);
}

gboolean variable_names_host(const Catalogue *catalogue, const char *name, const char *host)
{
    return has_owner_in(catalogue, name, host);
}

gboolean address_is_installer(const Catalogue *catalogue, const char *address)
{
    Host host = host_of(address, TRUE);
    gboolean is_plain_http = after_scheme(address) && g_ascii_strncasecmp(address, "https", 5) != 0;
    if (!*host.name || is_plain_http || strstr(address, "..") || strpbrk(address, "%@\\{["))
        return FALSE;
    g_autofree char *dotted = g_strconcat(".", host.name, NULL);
    for (const char *domain = dotted; domain; domain = strchr(domain + 1, '.'))
        if (g_hash_table_contains(catalogue->installers, domain) ||
            g_hash_table_contains(catalogue->installers, host.name))
            return TRUE;

    /* On a host that anyone can publish to, the first part of the path says whose it is. */
    const char *path = strchr(after_scheme(address) ? after_scheme(address) : address, '/');
    g_autofree char *owner =
        path ? g_ascii_strdown(path, (gssize)strcspn(path + 1, "/") + 1) : NULL;
    gboolean is_github =
        g_str_equal(host.name, "github.com") || g_str_equal(host.name, "raw.githubusercontent.com");
    g_autofree char *place = g_strconcat(is_github ? "github" : host.name, owner, NULL);
    return g_hash_table_contains(catalogue->installers, place) &&
           !(is_github && (strstr(address, "/refs/pull/") || strstr(address, "/files/")));
}

gboolean command_fetches_installer(const Catalogue *catalogue, const char *command, size_t length)
{
    g_autofree char *line = g_strndup(command, length);
    if (strchr(line, '|') != strrchr(line, '|'))
        return FALSE; /* something on the way may change the script */
    g_auto(GStrv) words = g_strsplit_set(line, " \t\n\"'`()<>|;&,", -1);
    gboolean has_installer = FALSE;
    for (char **word = words; *word; word++) {
        gboolean is_output = word > words && g_ascii_strcasecmp(word[-1], "-o") == 0;
        gboolean is_file = **word == '/' || **word == '.' || **word == '~' || is_output ||
                           (has_installer && word > words && g_str_has_suffix(word[-1], "sh"));
        if (address_is_installer(catalogue, *word))
            has_installer = TRUE;
        else if (strstr(*word, "://") || (!is_file && *host_of(*word, TRUE).name) ||
                 (**word == '$' && (*word)[1] && !is_output))
            return FALSE;
    }
    return has_installer;
}
