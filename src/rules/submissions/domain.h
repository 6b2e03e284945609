/* The domain that a publisher proves: "example.com", or "example.com:8443". */
#pragma once

#include "base/error.h"

#define CHALLENGE_PATH "/.well-known/cbc-challenge"
#define CLAIM_DOMAIN "domain" /* set by a proof, never by a submitter */

/* Reads a host, with or without a port, a scheme or a final slash. The result is in lower-case
 * ASCII and has no port 443. The caller frees. */
MUST_CHECK char *domain_parse(const char *text, GError **error);

/* The domain of a web address, without its scheme's usual port; NULL if it has none. The caller
 * frees. */
char *domain_of_url(const char *url);

gboolean domain_has_port(const char *domain);

/* Whether a web address is on the domain itself or on its "www". Other subdomains are often other
 * people's. */
gboolean domain_covers(const char *domain, const char *url);

/* The name that was registered, which all its subdomains share: "example.co.uk". An IP address
 * or a name without dots is its own site. The caller frees. */
char *domain_site(const char *domain);

/* The name that its owner chose and paid for: "example" for "www.example.co.uk". NULL for an
 * address, and for a name that a host hands out, such as "example.vercel.app". The caller frees. */
char *domain_owner_name(const char *domain);

/* "notion.com" for the MCP registry's "com.notion" or "com.notion/mcp". The caller frees. */
char *domain_of_namespace(const char *name);

/* Whether a web address is anywhere on the domain's site. Either may be NULL. */
gboolean domain_shares_site(const char *domain, const char *url);
