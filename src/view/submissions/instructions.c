#include "view/submissions/instructions.h"

#include "app/submissions/proof.h"
#include "base/text.h"
#include "base/translatable.h"
#include "record/claims.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/listing.h"

static const struct {
    const char *name, *description;
} field_notes[] = {
    {"id",
     N_("The listing's address here. By default it is made from the name, and it never changes.")},
    {"kind", N_("agent, the default, or mcp.")},
    {"name", N_("What the agent is called.")},
    {"description", N_("What it does.")},
    {"category", N_("A word or two, such as Coding.")},
    {"repo", N_("Its source repository. It lends no trust until it points back at the domain.")},
    {"homepage", N_("A page on the proven domain, or on its www. It must answer 2xx.")},
    {"pricing_url", N_("A page whose visible text has a price.")},
    {"endpoint", N_("Where its API or MCP server answers.")},
    {"interfaces",
     N_("Such as web, cli, api, mcp or a2a. With api or mcp the endpoint is probed.")},
    {"auth", N_("Such as none, api_key, bearer or oauth2.")},
    {"capabilities", N_("Short phrases, whose words must be on the homepage.")},
    {"npm_package", N_("Its package on npm, on the same terms as the repository.")},
    {"pypi_package", N_("Its package on PyPI, on the same terms.")},
    {"hn_search_term", N_("The phrase by which Hacker News mentions it.")},
    {"fingerprints", N_("Markers that it leaves in commits.")},
};

static const char *const action_notes[ACTION_COUNT] = {
    [ACTION_SUBMIT] =
        N_("The default. Makes the domain's one listing (201), or updates or restores it "
           "(200). A field that is left out is kept, and null drops it."),
    [ACTION_RERUN] = N_("Queues the automated checks again."),
    [ACTION_WITHDRAW] = N_("Takes the listing off every public page."),
};

static json_t *describe_field(const ClaimField *field)
{
    gboolean is_list = field->type == CLAIM_LIST || field->type == CLAIM_KEYWORD_LIST ||
                       field->type == CLAIM_FINGERPRINTS;
    gboolean is_required = text_equal(field->name, "name") || text_equal(field->name, "homepage");
    const char *description = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(field_notes); i++)
        if (text_equal(field_notes[i].name, field->name))
            description = field_notes[i].description;
    return json_pack("{s:s, s:s, s:b, s:I, s:s?}", "name", field->name, "type",
                     is_list ? "array" : "string", "required", is_required, "max_characters",
                     (json_int_t)field->max_characters, "description", description);
}

static json_t *describe_fields(void)
{
    json_t *fields = json_array();
    g_autofree const char **names = listing_field_names();
    for (const char **name = names; *name; name++)
        json_array_append_new(fields, describe_field(claim_field_find(*name)));
    return fields;
}

static json_t *describe_actions(void)
{
    json_t *actions = json_array();
    for (int action = 0; action < ACTION_COUNT; action++)
        json_array_append_new(actions,
                              json_pack("{s:s, s:s}", "name", submission_action_name(action),
                                        "description", action_notes[action]));
    return actions;
}

static json_t *describe_quota(RequestLimit quota)
{
    if (quota.limit == 0)
        return json_null();
    return json_pack("{s:I, s:I}", "limit", (json_int_t)quota.limit, "seconds",
                     (json_int_t)quota.seconds);
}

static json_t *describe_steps(void)
{
    return json_pack(
        "[s, s, s]",
        "GET or POST nonce_url with ?domain=HOST. The reply has nonce, token, "
        "expires_at and challenge_url.",
        "Serve the nonce as the whole body of challenge_url, with status 200. Keep the "
        "token secret.",
        "POST a JSON object to submit_url with domain, nonce, token and the fields. A "
        "refusal is an RFC 9457 problem whose detail says what to mend, and leaves the "
        "nonce usable.");
}

static json_t *example(void)
{
    return json_pack("{s:s, s:s, s:s, s:s, s:s, s:[s], s:[s], s:[s, s]}", "name", "Ledger Helper",
                     "description", "Matches invoices to payments.", "homepage",
                     "https://example.com/", "pricing_url", "https://example.com/pricing",
                     "endpoint", "https://example.com/api", "interfaces", "api", "auth", "api_key",
                     "capabilities", "invoice matching", "expense reports");
}

json_t *submission_instructions(const App *app)
{
    const Settings *settings = app->settings;

    json_t *guide = json_object();
    member_set_text(guide, "admit", settings_text(settings, "submissions.admit"));
    member_set_printf(guide, "nonce_url", "%s" NONCE_ROUTE, app_site_url(app));
    member_set_printf(guide, "submit_url", "%s" SUBMISSIONS_ROUTE, app_site_url(app));
    member_set_text(guide, "challenge_path", CHALLENGE_PATH);
    member_set(guide, "allow_http",
               json_boolean(settings_boolean(settings, "submissions.allow_http")));
    member_set(guide, "nonce_valid_seconds", json_integer(NONCE_VALID_SECONDS));
    member_set(guide, "steps", describe_steps());
    member_set(guide, "fields", describe_fields());
    member_set(guide, "actions", describe_actions());
    member_set(guide, "example", example());
    member_set(guide, "limits",
               json_pack("{s:o, s:o}", "client", describe_quota(limits_client_quota(settings)),
                         "site", describe_quota(limits_target_quota(settings))));
    return guide;
}
