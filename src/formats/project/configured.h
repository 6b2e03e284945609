/* The commands and prompts within a configuration, wherever they stand in it. */
#pragma once

#include "formats/project/launch.h"

typedef struct {
    Launch *launch;      /* of them all */
    GPtrArray *commands; /* each as a line for a shell, secrets included */
    GString *prose;
} Configured;

/* `is_server` says that no shell reads its own command. The caller frees. */
Configured *configured_read(const json_t *config, gboolean is_server, const CommandFolders *where);
void configured_free(Configured *configured);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Configured, configured_free)

/* By what a registry would know an address: without its query and credentials. NULL when it is no
 * web address, or a variable or a mask is part of it. The caller frees. */
char *address_target(const char *masked_url);
