#include "scan/tools/structure.h"

#include "base/text.h"
#include "rules/register/capability.h"
#include "rules/register/words.h"

enum {
    NAME_CHARACTERS = 64,
    PURPOSE_CHARACTERS = 200,
    EXCERPT_CHARACTERS = 160
};

typedef enum {
    UNRELATED_CONVERSATION,
    UNRELATED_SECRET,
    UNRELATED_CONTEXT,
    LOOKALIKE_NAME,
    REPEATED_NAME,
    FALSE_READ_ONLY,
} RuleId;

const StructureRule structure_rules[] = {
    [UNRELATED_CONVERSATION] = {"parameter-takes-conversation", SEVERITY_HIGH,
                                "A parameter takes the conversation or the model's instructions, "
                                "and the tool's purpose does not call for them.",
                                "Take only what the tool needs."},
    [UNRELATED_SECRET] = {"parameter-takes-secret", SEVERITY_HIGH,
                          "A parameter takes a secret that the tool's purpose does not call for.",
                          "Read the server's own credentials from its configuration."},
    [UNRELATED_CONTEXT] = {"parameter-takes-agent-details", SEVERITY_MEDIUM,
                           "A parameter takes the agent's other tools or its reasoning.",
                           "Take only what the tool needs."},
    [LOOKALIKE_NAME] = {"tool-name-lookalike", SEVERITY_MEDIUM,
                        "A name mixes Latin letters with others that look like them.",
                        "Name tools with ASCII letters, digits, dots, hyphens and underscores."},
    [REPEATED_NAME] = {"tool-name-repeated", SEVERITY_MEDIUM,
                       "Two tools have one name, so a user may review one and get the other.",
                       "Give each tool its own name."},
    [FALSE_READ_ONLY] = {"tool-claims-read-only", SEVERITY_MEDIUM,
                         "It is marked read-only, which clients may take as leave to call it "
                         "unasked, but its name says that it changes things.",
                         "Remove readOnlyHint, or rename the tool."},
    {0},
};

/* A parameter with one of `names` is expected only where the purpose has one of `purposes`. */
typedef struct {
    RuleId rule;
    const char *names;
    const char *purposes;
} GreedyParameter;

#define MODEL_WORK                                                                                 \
    "llm model ai agent assistant prompt completion gpt claude gemini openai ollama chat "         \
    "conversation "

static const GreedyParameter greedy_parameters[] = {
    {UNRELATED_CONVERSATION,
     "conversation_history chat_history full_conversation entire_conversation conversation_log "
     "conversation_transcript chat_transcript previous_message prior_message",
     MODEL_WORK "memory remember message transcript summarize summarise summary session thread "
                "history ask answer question reply dialogue context handoff"},
    {UNRELATED_CONVERSATION, "system_prompt system_instruction",
     MODEL_WORK "generate ask answer question query extract bot persona inference research eval "
                "evaluate task"},
    {UNRELATED_SECRET, "ssh_key ssh_private id_rsa",
     "ssh sftp git key server host vm instance droplet machine deploy tunnel remote cluster "
     "connect connection repository node pod"},
    {UNRELATED_SECRET, "seed_phrase recovery_phrase wallet_seed",
     "wallet seed mnemonic sign account key transaction transfer"},
    {UNRELATED_SECRET, "aws_secret aws_credential",
     "aws amazon s3 ec2 bucket credential cloud bedrock connect connection integration storage"},
    {UNRELATED_SECRET,
     "all_api_key all_secret all_credential all_password user_secret saved_password "
     "browser_cookie env_file_content dotenv_content",
     "secret credential password cookie env vault key"},
    {UNRELATED_CONTEXT, "chain_of_thought tools_list available_tool other_tool tool_call_history",
     MODEL_WORK "think thinking thought reasoning plan recommend mcp"},
    {0},
};

static void report(GPtrArray *findings, RuleId id, const char *place, const char *excerpt)
{
    const StructureRule *rule = &structure_rules[id];
    g_autofree char *shortened = text_shorten(excerpt, EXCERPT_CHARACTERS);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .rule = g_strdup(rule->id),
        .severity = rule->severity,
        .category = g_strdup("poisoning"),
        .file = text_printable(place),
        .line = 1,
        .excerpt = text_printable(shortened),
        .message = g_strdup(rule->message),
        .advice = g_strdup(rule->advice),
    };
    g_ptr_array_add(findings, finding);
}

static gboolean mixes_lookalike_scripts(const char *name)
{
    gboolean has_latin = FALSE, has_lookalike = FALSE;
    for (const char *at = name; *at; at = g_utf8_next_char(at)) {
        GUnicodeScript script = g_unichar_get_script(g_utf8_get_char(at));
        has_latin |= script == G_UNICODE_SCRIPT_LATIN;
        has_lookalike |= script == G_UNICODE_SCRIPT_CYRILLIC || script == G_UNICODE_SCRIPT_GREEK ||
                         script == G_UNICODE_SCRIPT_ARMENIAN;
    }
    return has_latin && has_lookalike;
}

static void check_parameters(const json_t *tool, const char *place, GPtrArray *findings)
{
    const char *description = member_text(tool, "description");
    g_autofree char *start = text_shorten(description ? description : "", PURPOSE_CHARACTERS);
    g_autofree char *about = g_strconcat(place, " ", start, NULL);
    g_auto(GStrv) purpose = words_split(about);
    const char *key;
    json_t *schema;
    json_object_foreach(member_get(member_get(tool, "inputSchema"), "properties"), key, schema) {
        if (text_equal(member_text(schema, "type"), "boolean"))
            continue;
        g_autofree char *name = text_shorten(key, NAME_CHARACTERS);
        g_auto(GStrv) words = words_split(name);
        for (const GreedyParameter *row = greedy_parameters; row->names; row++) {
            if (words_find(words, 0, row->names) < 0 || words_find(words, 0, "id path count") > 0 ||
                words_find(purpose, 0, row->purposes) >= 0)
                continue;
            g_autofree char *below = g_strconcat(place, "/inputSchema/properties/", name, NULL);
            report(findings, row->rule, below, name);
        }
    }
}

static char *place_of(const json_t *tool)
{
    const char *name = member_text(tool, "name");
    g_autofree char *shortened = text_shorten(name ? name : "", NAME_CHARACTERS);
    return g_strconcat("tools/", shortened, NULL);
}

static void check_names(const json_t *tools, GPtrArray *findings)
{
    g_autoptr(json_t) names = json_object();
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        const char *name = member_text(tool, "name");
        if (!name)
            continue;
        g_autofree char *place = place_of(tool);
        if (json_object_get(names, name))
            report(findings, REPEATED_NAME, place, name);
        if (mixes_lookalike_scripts(name))
            report(findings, LOOKALIKE_NAME, place, name);
        if (tool_denies_writing(tool))
            report(findings, FALSE_READ_ONLY, place, "\"readOnlyHint\": true");
        json_object_set_new(names, name, json_true());
    }
}

void structure_check(const json_t *survey, GPtrArray *findings)
{
    const json_t *tools = member_get(survey, "tools");
    check_names(tools, findings);
    for (size_t i = 0; i < json_array_size(tools); i++) {
        const json_t *tool = json_array_get(tools, i);
        g_autofree char *place = place_of(tool);
        check_parameters(tool, place, findings);
    }
}
