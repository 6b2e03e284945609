#include "net/guard.h"

/* IANA's two special-purpose registries, and multicast. */
static const char *const reserved_ranges[] = {
    "0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12",
    "192.0.0.0/24", "192.0.2.0/24", "192.31.196.0/24", "192.52.193.0/24", "192.88.99.0/24",
    "192.168.0.0/16", "192.175.48.0/24", "198.18.0.0/15", "198.51.100.0/24", "203.0.113.0/24",
    "224.0.0.0/4", "240.0.0.0/4",
    /* All of IPv6 outside 2000::/3, which takes in every way of embedding IPv4 but the next two. */
    "::/3", "4000::/2", "8000::/1",
    /* Teredo and 6to4. */
    "2001::/23", "2002::/16",
    /* Documentation and AS112. */
    "2001:db8::/32", "3fff::/20", "2620:4f:8000::/48", NULL};

struct Guard {
    GArray *reserved, *allowed; /* of AddressRange */
    gboolean offline;
};

static GArray *parse_ranges(const char *const *texts)
{
    GArray *ranges = g_array_new(FALSE, FALSE, sizeof(AddressRange));
    for (; *texts; texts++) {
        AddressRange range;
        if (address_range_parse(*texts, &range))
            g_array_append_val(ranges, range);
    }
    return ranges;
}

Guard *guard_new(const char *const *allowed, gboolean offline)
{
    Guard *guard = g_new(Guard, 1);
    *guard = (Guard){parse_ranges(reserved_ranges), parse_ranges(allowed), offline};
    return guard;
}

void guard_free(Guard *guard)
{
    g_array_unref(guard->reserved);
    g_array_unref(guard->allowed);
    g_free(guard);
}

gboolean guard_is_public(const Guard *guard, const Address *address)
{
    return !address_ranges_hold(guard->reserved, address);
}

GuardVerdict guard_judge(const Guard *guard, const Address *address)
{
    if (address_ranges_hold(guard->allowed, address))
        return GUARD_OPEN;
    if (!guard_is_public(guard, address))
        return GUARD_RESERVED;
    return guard->offline ? GUARD_OFFLINE : GUARD_OPEN;
}
