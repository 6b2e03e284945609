#include "app/jobs/first_fill.h"
#include "base/text.h"
#include "base/translatable.h"
#include "view/page.h"

static char *text(App *app)
{
    FirstFill fill;
    if (!first_fill_get(app, &fill, NULL) || fill.state == FILL_OVER)
        return NULL;
    if (fill.state == FILL_CUT_OFF)
        return g_strdup(N_("This registry cannot reach its sources, so it shows only what it was "
                           "given. It will fill in by itself once it can."));
    return g_strdup_printf(
        fill.lacks_token
            ? N_("Evidence is coming in, the best known first: %s of %s entries so far. With a "
                 "GitHub token, stars, commits and licences would take a minute instead of hours.")
            : N_("Evidence is coming in, the best known first: %s of %s entries so far."),
        text_count(fill.done).text, text_count(fill.total).text);
}

const PageNotice first_fill_notice = {text};
