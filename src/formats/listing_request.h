/* The body of an issue that was made with .github/ISSUE_TEMPLATE/listing-request.yml. */
#pragma once

#include "base/json.h"

/* Its answers as claims. ERROR_NOT_FOUND when the issue was not made with that form, and
 * ERROR_INPUT when an answer is wrong. The caller unrefs. */
MUST_CHECK json_t *listing_request_read(const char *body, GError **error);
