/* What an inspection found in a server's tool list, and of its authentication. Each borrows from
 * the member of TOPIC_INSPECTION that it was read from, and is all zero for NULL. */
#pragma once

#include "record/finding.h"
#include "rules/register/capability.h"

typedef struct {
    json_t *stored; /* `listing`; NULL when nothing was listed */
    gboolean is_complete;
    gboolean may_be_partial; /* it was read from a package's source */
    const char *digest, *instructions_digest;
    const char *details; /* the digest of the body that holds the text */
    gboolean can[CAPABILITY_COUNT];
    gboolean has_capabilities;
    gboolean has_findings[SEVERITY_COUNT], has_code_findings[SEVERITY_COUNT];
} ListedTools;

ListedTools listed_tools_read(json_t *listing);

gboolean listed_tools_are_poisoned(const ListedTools *tools);

/* Whether two whole lists have the same tools and instructions. */
gboolean listed_tools_match(const ListedTools *first, const ListedTools *second);

typedef struct {
    json_t *stored; /* `auth`; NULL when nothing was seen */
    gboolean is_local, answers_strangers, asks, has_oauth, is_plain_http;
} AuthSigns;

AuthSigns auth_signs_read(json_t *auth);
