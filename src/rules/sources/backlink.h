/* Whether what a stranger names points back at the domain that they proved: to us by a submission,
 * or to an MCP registry by a server's namespace. */
#pragma once

#include "record/entry.h"

/* That domain, or NULL. The caller frees. */
char *backlink_domain(const Entry *entry);

/* The repository that a registry's server has or cites, where its namespace does not prove it. */
const char *backlink_unproven_repo(const Entry *entry);

/* Whether a host, or any of a list of them, is that domain or its "www". */
gboolean backlink_is(const Entry *entry, const char *host);
gboolean backlink_among(const Entry *entry, const json_t *hosts);

/* Whether an operator's decision about the link is in force, which no observation overrules. */
gboolean backlink_is_decided(const Entry *entry);

/* Whether an operator stands behind the entry's claims. A search term or a fingerprint cannot point
 * back at anything, so without this it could borrow another project's fame. */
gboolean entry_is_vouched_for(const Entry *entry);
