#include "rules/register/listed_tools.h"

#include "base/text.h"

static void read_severities(gboolean has[SEVERITY_COUNT], const json_t *counts)
{
    for (int i = 0; counts && i < SEVERITY_COUNT; i++)
        has[i] = member_number(counts, severity_name((Severity)i), 0) > 0;
}

ListedTools listed_tools_read(json_t *listing)
{
    const json_t *capabilities = member_get(listing, "capabilities");
    ListedTools tools = {
        .stored = listing,
        .is_complete = member_is_true(listing, "complete"),
        .may_be_partial = member_is_true(listing, "may_be_partial"),
        .digest = member_text(listing, "digest"),
        .instructions_digest = member_text(listing, "instructions_digest"),
        .details = member_text(listing, "details"),
        .has_capabilities = json_array_size(capabilities) > 0,
    };
    for (int i = 0; tools.has_capabilities && i < CAPABILITY_COUNT; i++)
        tools.can[i] = json_list_has(capabilities, capability_definitions[i].name);
    read_severities(tools.has_findings, member_get(listing, "findings"));
    read_severities(tools.has_code_findings, member_get(listing, "code_findings"));
    return tools;
}

gboolean listed_tools_are_poisoned(const ListedTools *tools)
{
    return tools->has_findings[SEVERITY_CRITICAL] || tools->has_findings[SEVERITY_HIGH];
}

gboolean listed_tools_match(const ListedTools *first, const ListedTools *second)
{
    return text_equal(first->digest, second->digest) &&
           text_equal(first->instructions_digest, second->instructions_digest);
}

AuthSigns auth_signs_read(json_t *auth)
{
    return (AuthSigns){
        .stored = auth,
        .is_local = member_is_true(auth, "local"),
        .answers_strangers = member_is_true(auth, "answers_strangers"),
        .asks = member_is_true(auth, "asks"),
        .has_oauth = member_get(auth, "oauth") != NULL,
        .is_plain_http = member_is_true(auth, "plain_http"),
    };
}
