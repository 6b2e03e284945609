/* When a publisher's changes make a listing one of something else. */
#pragma once

#include "base/json.h"

/* Whether `changes` give it another name, address, repository or package, or replace most of its
 * description. Letter case does not count. */
gboolean claims_are_rewritten(const json_t *claims, const json_t *changes);
