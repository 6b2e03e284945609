/* The MCP tools that a package's source declares, read without running it. */
#pragma once

#include "formats/skills/skill.h"
#include "formats/syntax/store.h"

#define DECLARED_MAX_TOOLS 2000

typedef struct {
    json_t *tools;      /* as tools/list would give them */
    char *instructions; /* or NULL */
    GPtrArray *doubts;  /* of text: why the list may be partial */
} DeclaredTools;

/* `files` holds SkillFile. The caller frees. */
DeclaredTools *declared_tools_read(const GPtrArray *files, SyntaxStore *trees);
void declared_tools_free(DeclaredTools *declared);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DeclaredTools, declared_tools_free)
