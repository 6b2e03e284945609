#include "web/serving/rate_limit.h"

#include "web/serving/client_address.h"

/* Past this many in one minute, further clients share one count, which bounds the memory. */
enum {
    MAX_CLIENTS = 100000
};

struct ClientCounts {
    GMutex lock;
    gint64 per_minute;
    gint64 minute;
    json_t *counts; /* Jansson's hash is seeded, so clients cannot make keys collide */
};

ClientCounts *client_counts_new(gint64 per_minute)
{
    ClientCounts *limit = g_new0(ClientCounts, 1);
    g_mutex_init(&limit->lock);
    limit->per_minute = per_minute;
    limit->counts = json_object();
    return limit;
}

void client_counts_free(ClientCounts *limit)
{
    if (!limit)
        return;
    json_decref(limit->counts);
    g_mutex_clear(&limit->lock);
    g_free(limit);
}

gint64 client_counts_take(ClientCounts *limit, Address client, Instant now)
{
    if (limit->per_minute == 0)
        return 0;
    client = address_as_client(client);
    ShortText text = address_text(&client);
    const char *address = text.text;

    g_mutex_lock(&limit->lock);
    if (limit->minute != now / MINUTE_SECONDS)
        json_object_clear(limit->counts);
    limit->minute = now / MINUTE_SECONDS;
    if (json_object_size(limit->counts) >= MAX_CLIENTS && !member_get(limit->counts, address))
        address = "";
    gint64 count = member_integer(limit->counts, address, 0) + 1;
    member_set(limit->counts, address, json_integer(count));
    g_mutex_unlock(&limit->lock);
    return count > limit->per_minute ? MINUTE_SECONDS - now % MINUTE_SECONDS : 0;
}
