/* The documents that hold every entry. They are written a piece at a time, in one transaction. */
#pragma once

#include "app/app.h"

#include <stdio.h>

/* /data/latest.json: the public agents by trust, with HVTracker's member names. */
MUST_CHECK gboolean write_latest_data(App *app, FILE *out, GError **error);

/* A publication with its entries in order, each as {digest, document}. The document is null for an
 * entry that is no longer public, or that names one. ERROR_NOT_FOUND when there is no such
 * publication. */
MUST_CHECK gboolean write_publication(App *app, gint64 number, FILE *out, GError **error);

/* /data/publications.json: what signed_export_open() reads. {signers: [the keys' history],
 * publications: [all, oldest first], entries: [those of the latest]} */
MUST_CHECK gboolean write_signed_export(App *app, FILE *out, GError **error);
