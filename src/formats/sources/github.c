#include "formats/sources/github.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/sources/values.h"

#include <string.h>

#define FACTS_FRAGMENT                                                                             \
    "fragment Facts on Repository {\n"                                                             \
    "  databaseId nameWithOwner stargazerCount forkCount pushedAt isArchived isDisabled isEmpty\n" \
    "  isPrivate homepageUrl licenseInfo { key spdxId pseudoLicense }\n"                           \
    "  defaultBranchRef { name target { ... on Commit {\n"                                         \
    "    recent: history(first: 1, since: $since) { totalCount }\n"
#define SIGNATURES_FIELD                                                                           \
    "    latest: history(first: %d) { nodes { signature { isValid state } } }\n"

char *github_batch_query(const char *const *repos, guint count, Instant since,
                         gboolean with_signatures)
{
    g_autoptr(GString) query = g_string_new("query Batch($since: GitTimestamp!");
    json_t *variables = json_pack("{so}", "since", json_instant(since));
    for (guint i = 0; i < count; i++) {
        g_auto(GStrv) parts = g_strsplit(repos[i], "/", 2);
        g_autofree char *owner = g_strdup_printf("o%u", i);
        g_autofree char *name = g_strdup_printf("n%u", i);
        member_set_text(variables, owner, parts[0]);
        member_set_text(variables, name, parts[1]);
        g_string_append_printf(query, ", $%s: String!, $%s: String!", owner, name);
    }
    g_string_append(query, ") {\n  rateLimit { cost remaining resetAt }\n");
    for (guint i = 0; i < count; i++)
        g_string_append_printf(query, "  r%u: repository(owner: $o%u, name: $n%u) { ...Facts }\n",
                               i, i, i);
    g_string_append(query, "}\n" FACTS_FRAGMENT);
    if (with_signatures)
        g_string_append_printf(query, SIGNATURES_FIELD, GITHUB_SIGNED_COMMITS);
    g_string_append(query, "  } } }\n}\n");
    g_autoptr(json_t) body = json_pack("{ss so}", "query", query->str, "variables", variables);
    return json_write(body, JSON_STYLE_COMPACT);
}

/* What the two APIs call the same things. */
typedef struct {
    const char *id, *name, *homepage, *is_private, *disabled;
    const char *stars, *forks, *pushed_at, *archived, *license, *spdx_id;
} FieldNames;

static const FieldNames graphql_names = {
    "databaseId", "nameWithOwner", "homepageUrl", "isPrivate",   "isDisabled", "stargazerCount",
    "forkCount",  "pushedAt",      "isArchived",  "licenseInfo", "spdxId",
};
static const FieldNames rest_names = {
    "id",          "full_name", "homepage", "private", "disabled", "stargazers_count",
    "forks_count", "pushed_at", "archived", "license", "spdx_id",
};

static void offer(json_t *signals, const char *name, json_t *value)
{
    if (value)
        member_set(signals, name, value);
}

static json_t *read_push_time(const json_t *repo, const char *key)
{
    if (json_is_null(json_object_get(repo, key)))
        return json_null();
    Instant pushed_at = member_instant(repo, key);
    return pushed_at == INSTANT_UNKNOWN ? NULL : json_instant(pushed_at);
}

/* A licence that GitHub found and could not name is still a licence. */
static json_t *read_license(const json_t *license, const char *id_key)
{
    if (json_is_null(license))
        return json_string("NONE");
    if (!json_is_object(license))
        return NULL;
    const char *id = member_text(license, id_key);
    return text_is_empty(id) ? json_string("NOASSERTION") : value_short_text(id);
}

static json_t *read_facts(const json_t *repo, const FieldNames *names)
{
    g_autoptr(json_t) stars = value_count(member_get(repo, names->stars));
    if (!stars)
        return NULL;
    json_t *signals = json_pack("{sO}", "stars", stars);
    json_t *archived = member_get(repo, names->archived);
    offer(signals, "forks", value_count(member_get(repo, names->forks)));
    offer(signals, "pushed_at", read_push_time(repo, names->pushed_at));
    offer(signals, "license", read_license(json_object_get(repo, names->license), names->spdx_id));
    offer(signals, "archived", json_is_boolean(archived) ? json_incref(archived) : NULL);

    gboolean is_public =
        !member_is_true(repo, names->is_private) && !member_is_true(repo, names->disabled);
    json_t *facts = json_pack("{sb so}", "is_public", is_public, "signals", signals);
    member_set(facts, "id", value_count(member_get(repo, names->id)));
    member_set(facts, "name", value_repo(member_text(repo, names->name)));
    member_set(facts, "homepage", value_host(member_text(repo, names->homepage)));
    return facts;
}

/* `part` is the member of each commit that holds the verdict, which is null when unsigned. */
static json_t *signed_ratio(const json_t *commits, const char *within, const char *part,
                            const char *verdict)
{
    if (!json_is_array(commits))
        return NULL;
    size_t count = MIN(json_array_size(commits), GITHUB_SIGNED_COMMITS);
    size_t valid = 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *commit = json_array_get(commits, i);
        commit = within ? member_get(commit, within) : commit;
        if (!json_is_object(commit))
            return NULL;
        valid += member_is_true(member_get(commit, part), verdict) ? 1 : 0;
    }
    return count > 0 ? json_real((double)valid / (double)count) : json_null();
}

static void read_history(const json_t *repo, json_t *signals)
{
    if (member_is_true(repo, "isEmpty")) {
        member_set(signals, "commits_30d", json_integer(0));
        member_set(signals, "signed_commits_ratio", NULL);
        return;
    }
    const json_t *head = member_get(member_get(repo, "defaultBranchRef"), "target");
    const json_t *latest = member_get(member_get(head, "latest"), "nodes");
    offer(signals, "commits_30d",
          value_count(member_get(member_get(head, "recent"), "totalCount")));
    offer(signals, "signed_commits_ratio", signed_ratio(latest, NULL, "signature", "isValid"));
}

static gboolean concerns(const json_t *problem, const char *alias)
{
    const json_t *path = member_get(problem, "path");
    return json_array_size(path) == 0 ||
           text_equal(json_string_value(json_array_get(path, 0)), alias);
}

const char *github_batch_message(const json_t *reply, guint position)
{
    g_autofree char *alias = g_strdup_printf("r%u", position);
    const json_t *errors = member_get(reply, "errors");
    for (size_t i = 0; i < json_array_size(errors); i++)
        if (concerns(json_array_get(errors, i), alias))
            return member_text(json_array_get(errors, i), "message");
    return NULL;
}

gboolean github_batch_timed_out(const json_t *reply)
{
    const json_t *problem = json_array_get(member_get(reply, "errors"), 0);
    const char *message = member_text(problem, "message");
    return message && !member_get(reply, "data") && !member_get(problem, "type") &&
           g_regex_match_simple("went wrong|timeout|timed ?out|in time", message, G_REGEX_CASELESS,
                                0);
}

static AliasStatus status_from_errors(const json_t *errors, const char *alias)
{
    AliasStatus worst = ALIAS_ANSWERED;
    for (size_t i = 0; i < json_array_size(errors); i++) {
        const json_t *problem = json_array_get(errors, i);
        const json_t *path = member_get(problem, "path");
        if (!concerns(problem, alias))
            continue;
        const char *type = member_text(problem, "type");
        AliasStatus status = ALIAS_FAILED;
        if (text_equal(type, "NOT_FOUND") && json_array_size(path) == 1)
            status = ALIAS_NOT_FOUND;
        else if (text_equal(type, "RESOURCE_LIMITS_EXCEEDED"))
            status = ALIAS_TOO_HEAVY;
        else if (text_equal(type, "FORBIDDEN"))
            status = ALIAS_FORBIDDEN;
        worst = MAX(worst, status);
    }
    return worst;
}

AliasStatus github_batch_read(const json_t *reply, guint position, json_t **facts)
{
    g_autofree char *alias = g_strdup_printf("r%u", position);
    AliasStatus status = status_from_errors(member_get(reply, "errors"), alias);
    if (status != ALIAS_ANSWERED)
        return status;
    const json_t *repo = member_get(member_get(reply, "data"), alias);
    *facts = read_facts(repo, &graphql_names);
    if (!*facts)
        return ALIAS_FAILED;
    read_history(repo, member_get(*facts, "signals"));
    return ALIAS_ANSWERED;
}

json_t *github_rest_facts(const json_t *body)
{
    return read_facts(body, &rest_names);
}

static gint64 last_page(const char *link_header)
{
    g_autoptr(GRegex) last =
        g_regex_new("<[^>]*[?&]page=([0-9]{1,15})(?:&[^>]*)?>\\s*;\\s*rel=\"?last\\b", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(last, link_header, 0, &match))
        return -1;
    g_autofree char *page = g_match_info_fetch(match, 1);
    return g_ascii_strtoll(page, NULL, 10);
}

gint64 github_rest_commit_count(const json_t *commits, const char *link_header)
{
    if (!json_is_array(commits))
        return -1;
    gboolean has_more = link_header && (strstr(link_header, "next") || strstr(link_header, "last"));
    return has_more ? last_page(link_header) : (gint64)json_array_size(commits);
}

json_t *github_rest_signed_ratio(const json_t *commits)
{
    return signed_ratio(commits, "commit", "verification", "verified");
}
