#include "app/jobs/first_fill.h"
#include "base/message.h"
#include "base/text.h"
#include "view/page.h"

static json_t *notice(App *app)
{
    FirstFill fill;
    if (!first_fill_get(app, &fill, NULL) || fill.state == FILL_OVER)
        return NULL;
    if (fill.state == FILL_CUT_OFF)
        return json_string(
            N_("This registry cannot reach its sources, so it shows only what it was "
               "given. It will fill in by itself once it can."));
    return message_new(
        fill.lacks_token
            ? N_("[filling_slowly] Evidence is coming in, the best known first: %s of %s entries "
                 "so far. With a "
                 "GitHub token, stars, commits and licences would take a minute instead of hours.")
            : N_("[filling] Evidence is coming in, the best known first: %s of %s entries so far."),
        text_count(fill.done).text, text_count(fill.total).text);
}

const PageNotice first_fill_notice = {notice};
