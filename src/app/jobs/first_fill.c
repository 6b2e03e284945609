#include "app/jobs/first_fill.h"

#include "app/jobs/runner.h"
#include "app/service.h"
#include "base/wait.h"
#include "collect/sources/github_api.h"
#include "collect/sources/source.h"
#include "store/jobs/job_tally.h"

enum {
    LOOK_EVERY_MS = 1000,
    LOOKS = 600,
    /* A few repositories that keep failing, or have just been added, make no new registry. */
    UNFINISHED_ONE_IN = 10,
};

gboolean first_fill_get(App *app, FirstFill *fill, GError **error)
{
    FirstTurns turns;
    if (!job_tally_first_turns(app->store, github_source.name, &turns, error))
        return FALSE;
    *fill = (FirstFill){FILL_OVER, turns.jobs - turns.unfinished, turns.jobs, !github_has_token()};
    if (turns.unfinished * UNFINISHED_ONE_IN <= turns.jobs)
        return TRUE;
    gboolean is_cut_off = !job_kind_can_run(job_kind_named(github_source.name), app) ||
                          (fill->done == 0 && turns.has_failed);
    fill->state = is_cut_off ? FILL_CUT_OFF : FILL_UNDER_WAY;
    return TRUE;
}

/* The jobs themselves fail quietly, so the log is told once what that means. */
static gboolean watch(App *app, GCancellable *stop, GError **error)
{
    FirstFill fill = {0};
    for (int look = 0; look < LOOKS && wait_unless_stopped(LOOK_EVERY_MS, stop); look++) {
        if (!first_fill_get(app, &fill, error))
            return FALSE;
        if (fill.state == FILL_CUT_OFF || fill.done > 0)
            break;
    }
    if (fill.state == FILL_CUT_OFF && !job_kind_can_run(job_kind_named(github_source.name), app))
        app_notice(app, "no evidence is collected while the registry is offline");
    else if (fill.state == FILL_CUT_OFF)
        app_notice(app, "no evidence can be collected, since GitHub gives no usable answer; Assay "
                        "keeps trying, and `assay status` has the cause");
    else if (fill.state == FILL_UNDER_WAY && fill.lacks_token)
        app_notice(app, "GitHub allows 60 requests an hour without GITHUB_TOKEN, so the first "
                        "figures will take hours, the best-known entries first");
    return TRUE;
}

const Service first_fill_service = {"first fill", watch};
