/* What counts as use of a skill, and by whom. */
#pragma once

#include "base/instant.h"

typedef struct {
    const char *name;
    const char *label;
    int weight;
} UsageAction;

enum {
    USAGE_ACTION_COUNT = 3
};
extern const UsageAction usage_actions[USAGE_ACTION_COUNT + 1]; /* ended by {0} */

const UsageAction *usage_action_find(const char *name);

enum {
    /* More in one day than this is a crawl, and the rest are not counted. */
    USAGE_PER_VISITOR_A_DAY = 60,
    /* So few that thousands of addresses share each number, even to one who knows the salt. */
    VISITOR_BITS = 20,
};

/* Whether a User-Agent, which may be NULL, is a person's browser. */
gboolean usage_is_from_browser(const char *user_agent);

/* The number under which an address is counted for as long as the salt lasts. An IPv6 network of
 * 64 bits is one visitor, since its owner can pick any address in it. */
gint64 usage_visitor(const char *salt, const char *address);
