/* Dates and times as people and spreadsheets write them. */
#pragma once

#include "base/error.h"
#include "base/instant.h"
#include "formats/typed_number.h"

typedef enum {
    ORDER_UNKNOWN,
    ORDER_DAY_FIRST,
    ORDER_MONTH_FIRST,
} DateOrder;

/* Reads RFC 3339, 2026/5/26, 26.05.2026, 5/26/26, 26 May 2026, May 26th, 2026, 2026年5月26日 and
 * 20260526, each with an optional time and zone; also Unix times and spreadsheets' day numbers.
 * Without a zone it is UTC. `order` settles 03/04/2026. */
Reading typed_date(const char *text, DateOrder order, Instant *instant);

/* The order that a date such as 26/05/2026 shows its writer to use. */
DateOrder typed_date_order_shown(const char *text);

/* The first instant at which a waiver or a decision no longer holds. A date holds through its last
 * second, in UTC. The error continues a sentence that begins with the name of the value. */
MUST_CHECK gboolean typed_expiry(const char *value, Instant *expires_at, GError **error);
