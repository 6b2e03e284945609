/* Which of a server's versions is the latest. */
#pragma once

#include "record/server_version.h"

/* By the precedence of Semantic Versioning, a leading "v" aside. A version that is not semantic
 * comes before any that is, and two such are equal. */
int server_version_compare(const char *a, const char *b);

/* From a list of {version, status, published_at, is_latest}: the highest that is not deleted, or
 * the last published among equals. One that its registry said was not the latest is chosen only
 * when no other is left. Borrowed; NULL when all are deleted. */
const json_t *latest_version(const json_t *versions);
