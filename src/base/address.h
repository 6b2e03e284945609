/* IP addresses and ranges, as values. */
#pragma once

#include "base/instant.h"

typedef struct {
    guint8 length; /* 4 or 16 */
    guint8 bytes[16];
} Address;

typedef struct {
    Address first;
    guint prefix_bits;
} AddressRange;

/* Dotted IPv4, or IPv6 without brackets or a zone. */
MUST_CHECK gboolean address_parse(const char *text, Address *address);
ShortText address_text(const Address *address);

/* CIDR notation, or one address. */
MUST_CHECK gboolean address_range_parse(const char *text, AddressRange *range);
gboolean address_range_holds(const AddressRange *range, const Address *address);

/* Whether any AddressRange of the array does. */
gboolean address_ranges_hold(const GArray *ranges, const Address *address);
