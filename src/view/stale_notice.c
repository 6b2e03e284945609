#include "app/jobs/freshness.h"
#include "base/message.h"
#include "view/page.h"

static json_t *notice(App *app)
{
    Freshness freshness;
    if (!freshness_get(app, &freshness, NULL) || !freshness.is_stale)
        return NULL;

    return message_new(N_("[site_stale] %p, so the evidence on this site may be stale."),
                       freshness_complaint(&freshness));
}

const PageNotice stale_notice = {notice};
