/* A place under bubblewrap in which a stranger's program sees the system's programs and libraries,
 * a temporary folder, and nothing of the user's. */
#pragma once

#include "app/app.h"

typedef struct Enclosure Enclosure;

/* ERROR_UNAVAILABLE when bubblewrap is missing or cannot confine here. Freeing removes the folder.
 */
MUST_CHECK Enclosure *enclosure_new(const App *app, GError **error);
void enclosure_free(Enclosure *enclosure);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Enclosure, enclosure_free)

const char *enclosure_folder(const Enclosure *enclosure);

/* Lets it read one more folder. One that holds the home or the data folder is refused. */
MUST_CHECK gboolean enclosure_show(Enclosure *enclosure, const char *folder, GError **error);

/* The same for the installation that holds a program. Gives the program's real path, borrowed. */
MUST_CHECK const char *enclosure_show_program(Enclosure *enclosure, const char *program,
                                              GError **error);

/* Runs an installer that may write to the temporary folder. `variable` is "NAME=value", or NULL. */
MUST_CHECK gboolean enclosure_install(const Enclosure *enclosure, const char *const *command,
                                      const char *variable, gboolean has_network, GError **error);

/* What runs `command` with no network, nothing lasting to write to, and limits on memory, processes
 * and processor time. `environment` holds "NAME=value". The caller frees. */
GStrv enclosure_command(const Enclosure *enclosure, const char *const *command,
                        const char *const *environment);
