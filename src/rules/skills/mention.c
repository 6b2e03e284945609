#include "rules/skills/mention.h"

#include "base/text.h"
#include "record/repo.h"
#include "rules/skills/skill_state.h"

#include <libpsl.h>
#include <string.h>

static char *owner_source(const char *name, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(name, (gssize)length);
    return g_strconcat("owner:", lower, NULL);
}

char *mention_source_of(const char *url)
{
    static const char *const forges[] = {"github.com",
                                         "www.github.com",
                                         "gist.github.com",
                                         "raw.githubusercontent.com",
                                         "gist.githubusercontent.com",
                                         "gitlab.com",
                                         "codeberg.org",
                                         "gitee.com",
                                         "bitbucket.org"};
    g_autoptr(GUri) uri = text_is_web_url(url) ? g_uri_parse(url, G_URI_FLAGS_ENCODED, NULL) : NULL;
    if (!uri)
        return NULL;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    const char *path = g_uri_get_path(uri) + strspn(g_uri_get_path(uri), "/");
    if (text_position(host, forges, G_N_ELEMENTS(forges)) >= 0)
        return owner_source(path, strcspn(path, "/."));
    if (g_str_has_suffix(host, ".github.io") || g_str_has_suffix(host, ".gitlab.io"))
        return owner_source(host, strcspn(host, "."));

    const char *domain =
        g_hostname_is_ip_address(host) ? NULL : psl_registrable_domain(psl_builtin(), host);
    return domain ? g_strconcat("site:", domain, NULL)
                  : g_strdup_printf("site:%s:%d", host, g_uri_get_port(uri));
}

gboolean mention_is_from_owner(const char *source, const Entry *entry)
{
    const char *repo = entry_claim(entry, "repo");
    g_autofree char *url = repo ? repo_url(repo) : NULL;
    g_autofree char *owner = url ? mention_source_of(url) : NULL;
    return text_equal(source, owner);
}

/* The part of a link after its branch: "" for the repository itself, and NULL for a link to
 * something other than files, such as an issue. */
static char *linked_path(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED, NULL);
    g_auto(GStrv) parts = g_strsplit(uri ? g_uri_get_path(uri) : "", "/", -1);
    guint count = g_strv_length(parts);
    if (count > 0 && !*parts[count - 1])
        g_clear_pointer(&parts[--count], g_free);
    const guint after_repo = 3; /* "", the owner and the name come first */
    if (count <= after_repo)
        return g_strdup("");
    for (guint i = after_repo; i + 1 < count; i++)
        if (text_equal(parts[i], "tree") || text_equal(parts[i], "blob"))
            return g_strjoinv("/", parts + i + 2);
    return NULL;
}

static gboolean is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return length == 0 ||
           (strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0'));
}

MentionKind mention_kind(const char *url, const Entry *entry)
{
    g_autofree char *linked = linked_path(url);
    const char *path = skill_origin(entry)->path;
    if (!linked)
        return MENTION_NONE;
    if (path && is_within(linked, path))
        return MENTION_DIRECT;
    if (!*linked || (path && is_within(path, linked)))
        return MENTION_OF_REPOSITORY;
    if (path && !skill_origin(entry)->is_path_assumed)
        return MENTION_NONE;

    /* Its place in the repository is not certain, so a folder of its name will do. */
    g_auto(GStrv) parts = g_strsplit(linked, "/", -1);
    return g_strv_contains((const char *const *)parts, entry_name(entry)) ? MENTION_DIRECT
                                                                          : MENTION_NONE;
}
