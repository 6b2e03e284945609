/* A server's method for declaring tools, kept under another name: `add = s.registerTool.bind(s)`,
 * or `expose = mcp.tool`. */
#pragma once

#include "formats/outline/value.h"

typedef struct ToolAliases ToolAliases;

/* Finds those in what is outlined, and outlines the code that names them. The caller frees. */
ToolAliases *tool_aliases_find(Outline *outline);
void tool_aliases_free(ToolAliases *aliases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ToolAliases, tool_aliases_free)

/* Room for a site that is rewritten. */
typedef struct {
    Expr site, decorator;
    Function function;
} PlainSite;

/* The site's expression as it would be written without an alias; itself if it uses none. */
const Expr *tool_aliases_undo(ToolAliases *aliases, Evaluator *evaluator, const Site *site,
                              PlainSite *room);

/* Whether there is one whose use was never undone, so that tools may have been missed. */
gboolean tool_aliases_have_unfollowed(const ToolAliases *aliases);
