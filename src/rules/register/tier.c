#include "rules/register/tier.h"

#include "base/text.h"
#include "base/translatable.h"

const RegisterTerm register_tiers[] = {
    {"dangerous", N_("Dangerous"), N_("High or critical poisoning, even in a partial list."),
     "bad"},
    {"not_scanned", N_("Not scanned"), N_("No whole tool list could be read and scanned."),
     "unknown"},
    {"risky", N_("Risky"),
     N_("A remote server offers execution, deletion or payment tools, and either uses plain HTTP "
        "off loopback or neither asks for nor declares any authentication."),
     "bad"},
    {"caution", N_("Caution"), N_("Other dangerous capabilities, or lesser findings."), "warn"},
    {"clear", N_("Clear"), N_("Nothing was found in the tool list."), "good"},
    {0},
};

const RegisterTerm register_reachabilities[] = {
    {"alive", N_("Alive"), N_("It answered in MCP."), "good"},
    {"gated", N_("Gated"), N_("It asked for credentials or payment before listing its tools."),
     "unknown"},
    {"not_mcp", N_("Not MCP"), N_("Something answered, but not in MCP."), "bad"},
    {"unreachable", N_("Unreachable"), N_("No connection, no answer in time, or a server error."),
     "bad"},
    {"captured", N_("Captured"), N_("The tool list came from a file; no server was asked."),
     "unknown"},
    {0},
};

const RegisterTerm register_postures[] = {
    {"open", N_("Open"),
     N_("It lists its tools to anyone and declares no authentication. That does not prove that "
        "calls are open: Assay calls no tool."),
     "warn"},
    {"key", N_("Key"), N_("It asks for, or declares, a key or token, and has no OAuth metadata."),
     "good"},
    {"oauth", "OAuth", N_("It publishes OAuth metadata, or declares OAuth."), "good"},
    {"local", N_("Local"), N_("It is a program on the user's machine, with the user's rights."),
     "unknown"},
    {"unknown", N_("Unknown"), N_("Nothing was seen that would tell."), "unknown"},
    {0},
};

const RegisterTerm *register_term(const RegisterTerm *terms, const char *name)
{
    for (; terms->name; terms++) {
        if (text_equal(terms->name, name))
            return terms;
    }
    return NULL;
}

json_t *register_term_json(const RegisterTerm *term)
{
    return term ? json_pack("{s:s, s:s, s:s, s:s}", "name", term->name, "label", term->label,
                            "meaning", term->meaning, "tone", term->tone)
                : NULL;
}

static const char *declared_posture(const json_t *declared)
{
    const char *posture = NULL;
    for (size_t i = 0; i < json_array_size(declared); i++) {
        const char *method = json_string_value(json_array_get(declared, i));
        if (method && g_str_has_prefix(method, "oauth"))
            return "oauth";
        if (method && !text_equal(method, "none"))
            posture = "key";
    }
    return posture;
}

const char *register_auth_posture(const AuthSigns *auth, const json_t *declared)
{
    if (auth->is_local)
        return "local";
    if (auth->has_oauth)
        return "oauth";
    const char *claimed = declared_posture(declared);
    if (claimed)
        return claimed;
    if (auth->asks)
        return "key";
    return auth->answers_strangers ? "open" : "unknown";
}

static gboolean needs_authentication(const ListedTools *tools)
{
    for (int i = 0; i < CAPABILITY_COUNT; i++) {
        if (capability_definitions[i].needs_authentication && tools->can[i])
            return TRUE;
    }
    return FALSE;
}

Tier register_tier(const ListedTools *tools, const AuthSigns *auth, const json_t *declared)
{
    if (listed_tools_are_poisoned(tools))
        return (Tier){"dangerous", N_("Its text tries to steer the model or to hide something.")};
    if (tools->has_code_findings[SEVERITY_CRITICAL] || tools->has_code_findings[SEVERITY_HIGH])
        return (Tier){"dangerous", N_("Its package has a high or critical finding.")};
    if (!tools->is_complete)
        return (Tier){"not_scanned", N_("No whole tool list could be read and scanned.")};
    if (needs_authentication(tools) && auth->is_plain_http)
        return (Tier){"risky", N_("It offers execution, deletion or payment over plain HTTP.")};
    if (needs_authentication(tools) && text_equal(register_auth_posture(auth, declared), "open"))
        return (Tier){"risky", N_("It offers execution, deletion or payment, and neither asks for "
                                  "nor declares any authentication.")};
    if (tools->has_capabilities)
        return (Tier){"caution", N_("Its tools could do harm if they were misused.")};
    if (tools->has_findings[SEVERITY_MEDIUM] || tools->has_findings[SEVERITY_LOW])
        return (Tier){"caution", N_("Its text has lesser findings.")};
    if (tools->has_code_findings[SEVERITY_MEDIUM])
        return (Tier){"caution", N_("Its package has lesser findings.")};
    if (tools->may_be_partial)
        return (Tier){"caution", N_("It may have tools that its source does not show.")};
    return (Tier){"clear", N_("Nothing was found in the tool list.")};
}

gboolean url_is_exposed(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    if (!uri || !g_uri_get_host(uri) || !text_equal(g_uri_get_scheme(uri), "http"))
        return FALSE;
    g_autofree char *host = g_ascii_strdown(g_uri_get_host(uri), -1);
    if (g_hostname_is_ip_address(host))
        return !g_str_has_prefix(host, "127.") && !text_equal(host, "::1");
    return !text_equal(host, "localhost") && !g_str_has_suffix(host, ".localhost");
}
