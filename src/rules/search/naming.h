/* What an entry is called, and who is known to publish it. */
#pragma once

#include "record/entry.h"

/* Without a registry's namespace: "context7" for io.github.upstash/context7. Borrowed. */
const char *entry_short_name(const Entry *entry);

/* What to call it beside its publisher: a server's title, or else the shortest name that says
 * something. A title proves nothing, so never show it alone. Borrowed. */
const char *entry_title(const Entry *entry);

/* The domain that its publisher proved, to Assay or to the MCP registry; else NULL. The caller
 * frees. */
char *entry_proven_domain(const Entry *entry);

/* The GitHub account that publishes it; else NULL. The caller frees. */
char *entry_account(const Entry *entry);

/* "notion.com" or "github.com/upstash"; NULL when neither is known. The caller frees. */
char *entry_publisher(const Entry *entry);

/* The slug of a name without the words that any server or skill might have: "brave-search" for
 * "Brave Search MCP Server". It may be empty. The caller frees. */
char *name_essence(const char *name);
