/* The signed part of an export, as a stranger reads it: with nothing but a pinned public key. */
#pragma once

#include "app/audit/exported_denials.h"

#define SIGNED_EXPORT_FILE "data/publications.json"

typedef struct {
    json_t *manifest;        /* of the latest publication */
    json_t *ranked_manifest; /* of the last one with a Live ranking, or NULL */
    gint64 publications;
    gint64 recomputed;        /* entries whose scores were worked out again from their signals */
    gint64 withheld;          /* entries given as a digest alone, of which nothing is known */
    ExportedDenials *denials; /* NULL in an export from before there were any */
    Store *store;             /* temporary; it holds the entries, and none of the record */
} SignedExport;

void signed_export_free(SignedExport *export);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SignedExport, signed_export_free)

/* `path` is an export's folder, or its SIGNED_EXPORT_FILE; `key_paths` is a list of PEM files.
 * Checks the chain, each signature, each digest and each score. Whatever was altered is an
 * ERROR_CONFLICT that names it; any other error means that the check could not be made. */
MUST_CHECK SignedExport *signed_export_open(const char *path, const json_t *key_paths,
                                            GError **error);

/* Checks the ranking in an export's folder too, and works it out again if it is the latest
 * publication's. */
MUST_CHECK gboolean signed_export_check_ranking(const SignedExport *export, const char *folder,
                                                GError **error);
