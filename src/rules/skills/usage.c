#include "rules/skills/usage.h"

#include "base/digest.h"
#include "base/text.h"
#include "base/translatable.h"

#include <arpa/inet.h>
#include <string.h>

const UsageAction usage_actions[USAGE_ACTION_COUNT + 1] = {
    {"view", "views", 1},
    {"download", "downloads", 5},
    {"copy", N_("copied commands"), 5},
    {0},
};

const UsageAction *usage_action_find(const char *name)
{
    for (const UsageAction *action = usage_actions; action->name; action++)
        if (text_equal(action->name, name))
            return action;
    return NULL;
}

gboolean usage_is_from_browser(const char *user_agent)
{
    /* Robots that pose as browsers still name themselves, or give an address to complain to. */
    static const char *const marks[] = {
        "bot",   "crawl",   "spider",     "slurp",      "headless", "phantom",   "preview",
        "fetch", "monitor", "lighthouse", "compatible", "http",     "powershell"};
    g_autofree char *lower = g_ascii_strdown(user_agent ? user_agent : "", -1);
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (strstr(lower, marks[i]))
            return FALSE;
    return g_str_has_prefix(lower, "mozilla/");
}

gint64 usage_visitor(const char *salt, const char *address)
{
    g_autoptr(Hasher) hasher = hasher_new();
    hasher_add(hasher, salt, strlen(salt));
    struct in6_addr ipv6;
    if (inet_pton(AF_INET6, address, &ipv6) == 1 && !IN6_IS_ADDR_V4MAPPED(&ipv6))
        hasher_add(hasher, &ipv6, sizeof ipv6 / 2);
    else
        hasher_add(hasher, address, strlen(address));
    Digest digest = hasher_finish(hasher);
    digest.hex[VISITOR_BITS / 4] = '\0';
    return g_ascii_strtoll(digest.hex, NULL, 16);
}
