#include "rules/identity.h"

#include "record/claims.h"
#include "record/package.h"
#include "record/package_name.h"
#include "rules/axis.h"
#include "rules/proposal.h"
#include "rules/submissions/domain.h"

#include <string.h>

static char *lower_case_key(const char *scheme, const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_strconcat(scheme, lower, NULL);
}

char *key_for_repo(const char *repo)
{
    return lower_case_key("repo:", repo);
}

char *key_for_npm(const char *package)
{
    return lower_case_key("npm:", package);
}

char *key_for_pypi(const char *package)
{
    g_autofree char *name = pypi_normal_name(package);
    return g_strconcat("pypi:", name, NULL);
}

char *key_for_image(const char *name)
{
    return lower_case_key("oci:", name);
}

char *key_for_url(const char *url)
{
    const char *scheme_end = strstr(url, "://");
    const char *host = scheme_end ? scheme_end + strlen("://") : url;
    size_t host_length = strcspn(host, "/?#");
    g_autofree char *lower_host = g_ascii_strdown(host, (gssize)host_length);
    if (g_str_has_suffix(lower_host, ":443") || g_str_has_suffix(lower_host, ":80"))
        *strrchr(lower_host, ':') = '\0';

    const char *path = host + host_length;
    size_t path_length = strcspn(path, "?#");
    while (path_length > 0 && path[path_length - 1] == '/')
        path_length--;
    return g_strdup_printf("url:%s%.*s", lower_host, (int)path_length, path);
}

char *key_for_identity(const char *identity)
{
    return g_strconcat("identity:", identity, NULL);
}

static void add_key(json_t *keys, char *(*make_key)(const char *), const char *text)
{
    g_autofree char *key = text ? make_key(text) : NULL;
    if (key && !json_list_has(keys, key))
        json_array_append_new(keys, json_text(key));
}

char *key_for_target(const char *target)
{
    static char *(*const makers[])(const char *) = {[PACKAGE_NPM] = key_for_npm,
                                                    [PACKAGE_PYPI] = key_for_pypi,
                                                    [PACKAGE_IMAGE] = key_for_image};
    g_autoptr(Package) package = package_from_purl(target);
    if (!package)
        return key_for_url(target);
    return makers[package->ecosystem](package->name);
}

static gboolean has_cause_for_proposal(const Entry *entry)
{
    const ProposalRule *rule = proposal_rules;
    while (rule->warning && !proposal_cause(rule, entry))
        rule++;
    return rule->warning != NULL;
}

json_t *entry_index_terms(const Entry *entry)
{
    json_t *keys = json_array();
    if (entry_links_count(entry)) {
        add_key(keys, key_for_repo, entry_claim(entry, "repo"));
        for (size_t i = 0; i < json_array_size(entry->former_repos); i++)
            add_key(keys, key_for_repo, json_string_value(json_array_get(entry->former_repos, i)));
        add_key(keys, key_for_npm, entry_claim(entry, "npm_package"));
        add_key(keys, key_for_pypi, entry_claim(entry, "pypi_package"));
    }
    add_key(keys, key_for_url, entry_claim(entry, "homepage"));
    /* A stranger must not come to answer for an endpoint that is someone else's. */
    const char *endpoint = entry_claim(entry, "endpoint");
    if (endpoint &&
        (!entry->is_submission || domain_shares_site(entry_claim(entry, "domain"), endpoint)))
        add_key(keys, key_for_url, endpoint);
    const json_t *targets = member_get(entry->claims, CLAIM_TARGETS);
    for (size_t i = 0; entry_links_count(entry) && i < json_array_size(targets); i++)
        add_key(keys, key_for_target, json_string_value(json_array_get(targets, i)));
    add_key(keys, key_for_identity, entry_claim(entry, "identity"));
    if (!entry->hidden &&
        (entry->decided_state == STATE_DISCOVERED || entry->decided_state == STATE_CANDIDATE))
        json_array_append_new(keys, json_string(KEY_AWAITS_LISTING));
    if (has_cause_for_proposal(entry))
        json_array_append_new(keys, json_string(KEY_PROPOSED));

    json_t *texts = json_array();
    for (const Axis *const *axis = axes; *axis; axis++)
        if ((*axis)->index && entry_axis_state(entry, (*axis)->name))
            (*axis)->index(entry_axis_state(entry, (*axis)->name), entry, keys, texts);
    return json_pack("{s:o, s:o}", "keys", keys, "texts", texts);
}
