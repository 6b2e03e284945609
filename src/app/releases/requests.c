#include "app/releases/requests.h"

#include "record/version.h"
#include "rules/releases/entry_packages.h"
#include "rules/releases/release_axis.h"
#include "store/release_request_store.h"

/* Anyone can look anything up, and a job's subject is public. */
static gboolean is_fit_to_ask(const Package *package, const char *asked)
{
    return *asked && strlen(asked) <= 80 &&
           (package_exact_version(package) ||
            g_regex_match_simple("^[\\w.-]{1,40}$", asked, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY,
                                 0) ||
            (package->ecosystem != PACKAGE_IMAGE &&
             version_range_is_valid(package->ecosystem, asked)));
}

gboolean release_request(App *app, const LookupMatch *match)
{
    const Package *package = match->package;
    if (!package || !match->entry || app->as_of != INSTANT_UNKNOWN ||
        !is_fit_to_ask(package, release_asked(package)) ||
        !entry_names_package(match->entry, package))
        return FALSE;
    /* One that has been looked at stays in the queue for as long as it is asked about. */
    const EntryRelease *known = entry_release(match->entry, package);
    if (known ? entry_release_is_newest(known) : match->evidence->standing != STANDING_UNCHECKED)
        return FALSE;
    g_autofree char *purl = package_purl_without_version(package);
    ReleaseRequest request = {match->entry->id, purl, release_asked(package)};
    Instant now = app_now(app), long_ago = now - RELEASE_REQUEST_DAYS * DAY_SECONDS;
    ReleaseRequestCounts counts;
    g_autoptr(GError) error = NULL;
    gboolean is_queued =
        release_requests_count(app->store, &request, now - DAY_SECONDS, long_ago, &counts,
                               &error) &&
        (counts.is_known ||
         (counts.for_entry < MAX_REQUESTS_FOR_ENTRY_A_DAY && counts.in_all < MAX_RELEASE_REQUESTS &&
          release_request_put(app->store, &request, now, long_ago, &error)));
    if (error)
        g_debug("%s", error->message);
    return is_queued;
}
