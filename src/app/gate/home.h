/* A person's home folder, read as a project is. Only the places that clients read are listed. */
#pragma once

#include "app/gate/project.h"

typedef struct Home Home;

/* `*tree` holds the clients' files, the skills and the enabled plugins. The caller frees both. */
MUST_CHECK Home *home_read(const App *app, const char *folder, Tree **tree, GError **error);
void home_free(Home *home);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Home, home_free)

/* Once the clients' files have been read: makes each enabled plugin one thing with its folder, and
 * drops those that are switched off. */
void home_settle_plugins(const Home *home, Project *project);
