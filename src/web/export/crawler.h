/* One thread's part of an export: it asks routes, writes their replies and follows their links. */
#pragma once

#include "web/export/kept_entries.h"
#include "web/export/site_folder.h"
#include "web/reply.h"

typedef struct Crawler Crawler;

/* It borrows all three. */
Crawler *crawler_new(App *app, SiteFolder *folder, KeptEntries *kept);
void crawler_free(Crawler *crawler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Crawler, crawler_free)

/* Each also exports what those pages lead to, unless some crawler has, or it is an entry's own. */
MUST_CHECK gboolean crawler_export_address(Crawler *crawler, const char *address, GError **error);
MUST_CHECK gboolean crawler_export_entry(Crawler *crawler, const Entry *entry, GError **error);

/* Writes a reply in place of the route's own at `address`, and in every language if it is a page.
 * Its links wait for the next call that follows links. */
MUST_CHECK gboolean crawler_put(Crawler *crawler, const char *address, const Reply *reply,
                                GError **error);
MUST_CHECK gboolean crawler_follow_links(Crawler *crawler, GError **error);

MUST_CHECK gboolean crawler_write_file(Crawler *crawler, const char *name, const Reply *reply,
                                       GError **error);
