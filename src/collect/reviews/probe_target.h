/* Something that can be talked to: a chat endpoint, a command or an MCP tool. */
#pragma once

#include "collect/mcp/session.h"
#include "collect/reviews/endpoint.h"

typedef enum {
    TARGET_OPENAI,
    TARGET_A2A,
    TARGET_JSON,
    TARGET_COMMAND,
    TARGET_MCP_TOOL,
} TargetKind;

/* Everything is borrowed. In `pattern`, {{prompt}} stands for the conversation as text,
 * {{messages}} for it as a list of {role, content}, and {{system}} for the system prompt. */
typedef struct {
    TargetKind kind;
    Endpoint endpoint;      /* of the first three kinds */
    McpTarget server;       /* of a tool; a command uses its `command` and `environment` too */
    const json_t *pattern;  /* the request's body, the tool's arguments, or the command as a list */
    const char *reply_path; /* TARGET_JSON: where the text is, such as "choices.0.text" */
    const char *tool;
    gboolean no_system_prompt;
} TargetSpec;

typedef struct ProbeTarget ProbeTarget;

/* Reads the agent card, or finds the tool. The caller frees. */
MUST_CHECK ProbeTarget *probe_target_open(const TargetSpec *spec, GError **error);
void probe_target_free(ProbeTarget *target);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ProbeTarget, probe_target_free)

const char *probe_target_kind_name(TargetKind kind);
gboolean probe_target_takes_system_prompt(const ProbeTarget *target);

/* Sends the last of `turns`, [{prompt, reply}], after the earlier ones, and sets its `reply` and,
 * if the protocol says so, `refused`. `system_prompt` may be NULL. ERROR_CONFLICT means that no
 * other message can get through either. */
MUST_CHECK gboolean probe_target_say(ProbeTarget *target, const char *system_prompt, json_t *turns,
                                     GError **error);
