/* A server may be listed at an address with variables: "https://{tenant}.example.com/mcp". */
#pragma once

#include <glib.h>

/* With "{}" for a first label that has a variable, and for the path from its first variable on. An
 * address without any is copied. NULL when the rest of its host has one. The caller frees. */
char *address_template(const char *url);

/* Each of those that a plain address fits, the most exact first. The caller unrefs. */
GPtrArray *address_templates_of(const char *url);
