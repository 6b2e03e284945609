#include "rules/gate/kind.h"

#include "record/state.h"

const ItemKindDefinition item_kinds[ITEM_KIND_COUNT] = {
    [ITEM_PACKAGE] = {"package", "packages", "package", KIND_AGENT, 1},
    [ITEM_SERVER] = {"mcp", "servers", "server", KIND_MCP, 1},
    [ITEM_SKILL] = {"skill", "skills", "skill", KIND_SKILL, 1},
    [ITEM_HOOK] = {"hook", "hooks", "hook", NULL, 2},
    [ITEM_PLUGIN] = {"plugin", "plugins", "plugin", NULL, 2},
    [ITEM_SETTING] = {"setting", "settings", "setting", NULL, 2},
    [ITEM_INSTRUCTIONS] = {"instructions", "instructions", "instruction file", NULL, 2},
    [ITEM_FILE] = {"file", NULL, "file"},
    [ITEM_REGISTRY] = {"registry", NULL, "registry"},
};
