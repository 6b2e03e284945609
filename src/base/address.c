#include "base/address.h"

#include <arpa/inet.h>
#include <string.h>

gboolean address_parse(const char *text, Address *address)
{
    gboolean is_v6 = strchr(text, ':') != NULL;
    *address = (Address){.length = is_v6 ? 16 : 4};
    return inet_pton(is_v6 ? AF_INET6 : AF_INET, text, address->bytes) == 1;
}

ShortText address_text(const Address *address)
{
    ShortText out = {""};
    inet_ntop(address->length == 16 ? AF_INET6 : AF_INET, address->bytes, out.text,
              sizeof out.text);
    return out;
}

gboolean address_range_parse(const char *text, AddressRange *range)
{
    const char *slash = strchr(text, '/');
    g_autofree char *first = slash ? g_strndup(text, (size_t)(slash - text)) : g_strdup(text);
    if (!address_parse(first, &range->first))
        return FALSE;
    guint64 bits = range->first.length * 8U;
    if (slash && !g_ascii_string_to_unsigned(slash + 1, 10, 0, bits, &bits, NULL))
        return FALSE;
    range->prefix_bits = (guint)bits;
    return TRUE;
}

gboolean address_range_holds(const AddressRange *range, const Address *address)
{
    guint whole = range->prefix_bits / 8, spare = range->prefix_bits % 8;
    if (range->first.length != address->length ||
        memcmp(range->first.bytes, address->bytes, whole) != 0)
        return FALSE;
    return spare == 0 || (range->first.bytes[whole] ^ address->bytes[whole]) >> (8 - spare) == 0;
}

gboolean address_ranges_hold(const GArray *ranges, const Address *address)
{
    for (guint i = 0; i < ranges->len; i++)
        if (address_range_holds(&g_array_index(ranges, AddressRange, i), address))
            return TRUE;
    return FALSE;
}
