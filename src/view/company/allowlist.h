/* The managed settings of agents' clients, from the company's decisions. */
#pragma once

#include "app/app.h"

typedef struct {
    json_t *settings;
    char *text; /* the file: those settings as JSON, or for Codex as TOML */
    const char *content_type;
    json_t *notes; /* a line for each thing that is left out, with why */
} Allowlist;

void allowlist_clear(Allowlist *allowlist);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Allowlist, allowlist_clear)

/* `client` is claude, copilot, codex or gemini. With `is_guarded`, a local server is admitted only
 * behind `assay guard`. */
MUST_CHECK gboolean allowlist_write(App *app, const char *client, gboolean is_guarded,
                                    Allowlist *allowlist, GError **error);
