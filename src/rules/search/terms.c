#include "rules/search/terms.h"

#include "base/text.h"
#include "record/repo.h"
#include "rules/register/register.h"
#include "rules/search/naming.h"
#include "rules/skills/skill_state.h"
#include "rules/sources/packages.h"
#include "rules/submissions/domain.h"

#include <string.h>

enum {
    LACKS_OWN_SOURCE = 1,
    LACKS_INSPECTION = 2,
    IS_DEPRECATED = 4,
    STEPS_PER_TENTH = 8,
    UNMEASURED = 1001,
};

const char *without_github_namespace(const char *text)
{
    size_t length = strlen(GITHUB_NAMESPACE);
    gboolean has_it = g_ascii_strncasecmp(text, GITHUB_NAMESPACE, length) == 0 ||
                      g_ascii_strncasecmp(text, "io-github-", length) == 0;
    return has_it ? text + length : text;
}

static void add_text(json_t *list, const char *text)
{
    if (!text_is_empty(text))
        json_array_append_new(list, json_string_nocheck(text));
}

static char *npm_scope(const Entry *entry)
{
    const char *package = entry_claim(entry, "npm_package");
    gboolean counts = package && *package == '@' && entry_links_count(entry) &&
                      package_counts(entry, &ecosystems[ECOSYSTEM_NPM]);
    return counts ? g_strndup(package + 1, strcspn(package + 1, "/")) : NULL;
}

static json_t *makers_of(const Entry *entry, const char *domain)
{
    g_autofree char *account = entry_account(entry);
    g_autofree char *owner = domain ? domain_owner_name(domain) : NULL;
    g_autofree char *scope = npm_scope(entry);
    json_t *makers = json_array();
    add_text(makers, account);
    add_text(makers, owner);
    add_text(makers, scope);
    return makers;
}

static json_t *texts_of(const Entry *entry, const json_t *axis_texts)
{
    static const char *const claims[] = {"description", "category", "repo", "npm_package",
                                         "pypi_package"};
    const char *registry_name = entry_claim(entry, "registry_name");
    json_t *texts = json_array();
    add_text(texts, without_github_namespace(entry->id));
    add_text(texts, registry_name ? without_github_namespace(registry_name) : NULL);
    add_text(texts, text_equal(entry_kind(entry), KIND_MCP) ? "MCP servers" : NULL);
    add_text(texts, entry_is_skill(entry) ? "skills" : NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(claims); i++)
        if (entry_claim(entry, claims[i]))
            json_array_append(texts, member_get(entry->claims, claims[i]));
    json_array_extend(texts, member_get(entry->claims, "capabilities"));
    json_array_extend(texts, (json_t *)axis_texts);
    return texts;
}

SearchTerms *search_terms_of(const Entry *entry, const json_t *axis_texts)
{
    SearchTerms *terms = g_new(SearchTerms, 1);
    terms->names = json_array();
    add_text(terms->names, entry_short_name(entry));
    add_text(terms->names, entry_claim(entry, "title"));
    terms->domain = entry_proven_domain(entry);
    terms->site = terms->domain ? domain_site(terms->domain) : NULL;
    terms->makers = makers_of(entry, terms->domain);
    terms->texts = texts_of(entry, axis_texts);
    terms->tools = g_strdup(register_listing(entry)->details);
    return terms;
}

void search_terms_free(SearchTerms *terms)
{
    if (!terms)
        return;
    json_decref(terms->names);
    json_decref(terms->makers);
    json_decref(terms->texts);
    g_free(terms->domain);
    g_free(terms->site);
    g_free(terms->tools);
    g_free(terms);
}

gboolean search_terms_equal(const SearchTerms *a, const SearchTerms *b)
{
    return json_equal(a->names, b->names) && json_equal(a->makers, b->makers) &&
           json_equal(a->texts, b->texts) && text_equal(a->domain, b->domain) &&
           text_equal(a->tools, b->tools);
}

static gboolean has_own_source(const Entry *entry)
{
    const char *name = entry_claim(entry, "registry_name");
    if (!name)
        return entry_own_repo(entry) != NULL;
    g_autofree char *domain = entry_proven_domain(entry);
    return repo_is_in_namespace(entry_claim(entry, "repo"), name) ||
           (domain && entry_claim(entry, "endpoint") &&
            domain_shares_site(domain, entry_claim(entry, "endpoint")));
}

gint64 evidence_order(const Entry *entry, gint64 trust_order)
{
    const ListedTools *listing = register_listing(entry);
    if (listed_tools_are_poisoned(listing) || skill_has_finding(entry, SEVERITY_CRITICAL))
        return EVIDENCE_ORDERS - 1;
    gboolean is_inspected = listing->is_complete || skill_latest_scan(entry)->is_complete;
    return MIN(trust_order, UNMEASURED) * STEPS_PER_TENTH +
           (text_equal(entry_claim(entry, "registry_status"), "deprecated") ? IS_DEPRECATED : 0) +
           (is_inspected ? 0 : LACKS_INSPECTION) + (has_own_source(entry) ? 0 : LACKS_OWN_SOURCE);
}
