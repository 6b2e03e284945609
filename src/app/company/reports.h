/* Reports of use, which only operators read. */
#pragma once

#include "app/app.h"

#define REPORTER_PROJECT "project"
#define REPORTER_MACHINE "machine"

enum {
    MOST_REPORT_ITEMS = 2000
};

/* Takes {name, reporter: project or machine, items: [{name, kind, files, purl, url, digest,
 * targets}]} in place of that reporter's last report. `targets` lists what a look-up would ask
 * about the item, the most exact first. `holder` is the name on the token, or "" at the registry
 * itself. Gives {name, reporter, items, expires_at}, which the caller unrefs. */
MUST_CHECK json_t *report_take(App *app, const char *holder, const json_t *report, GError **error);

/* The time from which reports still count. */
Instant reports_since(const App *app);
