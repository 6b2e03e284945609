#include "app/jobs/freshness.h"
#include "base/translatable.h"
#include "view/page.h"

static char *text(App *app)
{
    Freshness freshness;
    if (!freshness_get(app, &freshness, NULL) || !freshness.is_stale)
        return NULL;
    g_autofree char *complaint = freshness_complaint(&freshness);
    return g_strdup_printf(N_("%s, so the evidence on this site may be stale."), complaint);
}

const PageNotice stale_notice = {text};
