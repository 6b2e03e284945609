#include "rules/search/naming.h"

#include "base/text.h"
#include "record/repo.h"
#include "rules/submissions/domain.h"

#include <string.h>

const char *entry_short_name(const Entry *entry)
{
    const char *name = entry_name(entry), *slash = strchr(name, '/');
    return slash && text_equal(name, entry_claim(entry, "registry_name")) ? slash + 1 : name;
}

char *name_essence(const char *name)
{
    static const char *const generic[] = {"mcp",   "official", "server", "servers",
                                          "skill", "skills",   NULL};
    g_autofree char *slug = text_slug(name);
    GString *essence = g_string_new(NULL);
    char *rest = NULL;
    for (char *word = strtok_r(slug, "-", &rest); word; word = strtok_r(NULL, "-", &rest))
        if (!g_strv_contains(generic, word))
            g_string_append(g_string_append(essence, essence->len > 0 ? "-" : ""), word);
    return g_string_free(essence, FALSE);
}

const char *entry_title(const Entry *entry)
{
    const char *name = entry_short_name(entry), *title = entry_claim(entry, "title");
    if (name == entry_name(entry))
        return name;
    g_autofree char *essence = name_essence(title ? title : name);
    return !*essence ? entry_name(entry) : title ? title : name;
}

/* The caller frees. */
static char *registry_namespace(const Entry *entry)
{
    const char *name = entry_claim(entry, "registry_name");
    return name ? g_ascii_strdown(name, (gssize)strcspn(name, "/")) : NULL;
}

char *entry_proven_domain(const Entry *entry)
{
    g_autofree char *space = registry_namespace(entry);
    if (!space || g_str_has_prefix(space, GITHUB_NAMESPACE))
        return g_strdup(entry_claim(entry, CLAIM_DOMAIN));
    return domain_of_namespace(space);
}

char *entry_account(const Entry *entry)
{
    /* The registry proves a namespace, but not the repository that a server names. */
    g_autofree char *space = registry_namespace(entry);
    if (space)
        return g_str_has_prefix(space, GITHUB_NAMESPACE)
                   ? g_strdup(space + strlen(GITHUB_NAMESPACE))
                   : NULL;
    const char *repo = entry_own_repo(entry);
    return repo && repo_is_on_github(repo) ? g_strndup(repo, strcspn(repo, "/")) : NULL;
}

char *entry_publisher(const Entry *entry)
{
    char *domain = entry_proven_domain(entry);
    g_autofree char *account = domain ? NULL : entry_account(entry);
    return account ? g_strconcat("github.com/", account, NULL) : domain;
}
