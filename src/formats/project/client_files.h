/* The files that agents' clients read in a project. A new client is a few rows. */
#pragma once

#include <glib.h>

#define VSCODE_SETTINGS                                                                            \
    "chat.* github.copilot.* mcp mcp.* claude* amp.* cline.* roo-cline.* geminicodeassist.* "      \
    "chatgpt.* cursor.* kiro* continue.* terminal.integrated.env.* "                               \
    "terminal.integrated.profiles.* terminal.integrated.*profile.* task.allowautomatictasks "      \
    "http.proxy* chat github amp cline roo-cline geminicodeassist terminal http"

typedef enum {
    HOLDS_SERVERS,
    HOLDS_OWN_SERVERS, /* a person's, and those of their projects, among state that is not read */
    HOLDS_HOOKS,
    HOLDS_ONE_HOOK,
    HOLDS_SETTINGS,  /* with any servers, hooks and enabled plugins among them */
    HOLDS_VARIABLES, /* of which a few steer the clients that load it */
    HOLDS_EDITOR_TASKS,
    HOLDS_PLUGIN,
    HOLDS_MARKETPLACE,
    HOLDS_INSTRUCTIONS, /* which run nothing */
    HOLDS_COMMAND,      /* or a subagent: prose that can also run and permit things */
    /* The file is itself the thing. */
    HOLDS_HOOK_PROGRAM,
    HOLDS_PLUGIN_PROGRAM,
    HOLDS_PERMISSION_RULES,
} ClientFileRole;

typedef struct {
    /* In lower case, below the folder that the client opens. A star stands for any part of a name,
     * and two stand for any folders. */
    const char *pattern;
    ClientFileRole holds;
    const char *servers; /* the member that holds them, beside the usual ones; dots descend */
    const char *within;  /* the member that holds the settings, if not the whole */
    const char *only;    /* patterns of the settings that concern agents, if not all do */
    gboolean is_common;  /* other programs' files have this name too */
    gboolean is_part;    /* of a plugin, so the pattern is below the plugin's folder */
} ClientFile;

/* The row for a path, and the length of the folder before its pattern; or NULL. */
const ClientFile *client_file_of(const char *path, size_t *folder_length);

/* The same for a path below a plugin's folder. */
const ClientFile *client_part_of(const char *path);

/* Whether a folder of this name is some client's own. */
gboolean client_owns_folder(const char *name);

/* As a row's pattern matches, but with letter case. */
gboolean path_matches(const char *pattern, const char *path);
