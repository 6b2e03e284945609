#include "store/record_store.h"
#include "web/route.h"

static Reply *get_health(Request *request, GError **error)
{
    gint64 head;
    if (!record_head(request->app->store, &head, error))
        return NULL;
    g_autoptr(json_t) health = json_pack("{s:s, s:s}", "status", "ok", "version", ASSAY_VERSION);
    return reply_json(health);
}

const Route health_route = {"GET", "/healthz", "200 while the server can reach its database",
                            get_health, .is_uncached = TRUE};
