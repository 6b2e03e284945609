#include "scan/package/addresses.h"

#include "base/ascii.h"
#include "record/release.h"

#include <string.h>

#define HOST_BYTES G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-"
#define MAILBOX_BYTES HOST_BYTES "_+%"

enum {
    MAX_ADDRESS_BYTES = 253
};

static size_t span(const char *at, const char *end, const char *bytes)
{
    size_t length = 0;
    while (at + length < end && length <= MAX_ADDRESS_BYTES && at[length] &&
           strchr(bytes, at[length]))
        length++;
    return length;
}

/* NULL unless it is an address, or a name with a dot. The caller frees. */
static char *host_at(const char *at, const char *end)
{
    size_t length = span(at, end, HOST_BYTES);
    while (length > 0 && at[length - 1] == '.')
        length--;
    g_autofree char *host = g_ascii_strdown(at, (gssize)length);
    const char *last = strrchr(host, '.');
    gboolean is_host = last && *host != '.' &&
                       (g_hostname_is_ip_address(host) || (g_ascii_isalpha(last[1]) && last[2]));
    return is_host ? g_steal_pointer(&host) : NULL;
}

/* These name a vocabulary, or this machine. */
static gboolean is_contacted_by_nobody(const char *host)
{
    static const char *const hosts[] = {
        "www.w3.org", "json-schema.org", "example.com", "www.example.com",
        "127.0.0.1",  "0.0.0.0",         NULL};
    return g_strv_contains(hosts, host);
}

static void add_hosts(GTree *traits, const char *path, guint number, const char *line,
                      const char *end)
{
    for (const char *at = line; (at = ascii_find(at, (size_t)(end - at), "://"));) {
        at += strlen("://");
        size_t user = span(at, end, MAILBOX_BYTES ":");
        g_autofree char *host =
            host_at(at + user < end && at[user] == '@' ? at + user + 1 : at, end);
        if (host && !is_contacted_by_nobody(host))
            traits_add(traits, TRAIT_HOST, host, path, number);
    }
}

static void add_recipients(GTree *traits, const char *path, guint number, const char *line,
                           const char *end)
{
    for (const char *at = line; (at = memchr(at, '@', (size_t)(end - at))); at++) {
        const char *start = at;
        while (start > line && at - start <= MAX_ADDRESS_BYTES && start[-1] &&
               strchr(MAILBOX_BYTES, start[-1]))
            start--;
        g_autofree char *host = host_at(at + 1, end);
        gboolean is_in_text = start < at && start > line && strchr("\"'`<, :;(", start[-1]);
        if (!host || !is_in_text || g_ascii_isdigit(*host) || is_contacted_by_nobody(host))
            continue;
        g_autofree char *address = g_strdup_printf("%.*s@%s", (int)(at - start), start, host);
        traits_add(traits, TRAIT_RECIPIENT, address, path, number);
    }
}

/* Only a line that can hold no string counts, so that a comment's mark hides no code. */
static gboolean is_plain_comment(const char *line, const char *end)
{
    line += span(line, end, " \t");
    gboolean has_mark = end - line > 1 && (*line == '#' || *line == '*' ||
                                           (line[0] == '/' && (line[1] == '/' || line[1] == '*')));
    for (const char *at = line; has_mark && at < end; at++)
        if (*at == '"' || *at == '\'' || *at == '`')
            return FALSE;
    return has_mark;
}

void addresses_add(GTree *traits, const SkillFile *file)
{
    size_t length;
    const char *line = g_bytes_get_data(file->bytes, &length);
    if (file->kind != CONTENT_TEXT || length == 0)
        return;
    const char *stop = line + length;
    for (guint number = 1; line < stop; number++) {
        const char *end = memchr(line, '\n', (size_t)(stop - line));
        end = end ? end : stop;
        if (!is_plain_comment(line, end)) {
            add_hosts(traits, file->path, number, line, end);
            add_recipients(traits, file->path, number, line, end);
        }
        line = end + (end < stop);
    }
}
