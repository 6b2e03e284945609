/* Starting a package under bubblewrap, to learn the tools that it really lists. Only an operator's
 * explicit command may call this. */
#pragma once

#include "app/releases/reader.h"

typedef struct {
    const Release *release; /* or else: */
    const char *path;       /* of an archive or a folder */
    const ReleaseContents *contents;
    const char *const *arguments;   /* NULL-ended, for the server */
    const char *const *environment; /* NULL-ended "NAME=value" */
} ConfinedRun;

/* Installs it with scripts off, starts it with no network and none of the user's files, and gives
 * what collect/mcp/survey.h does. If it cannot be confined it is not started, which is
 * ERROR_UNAVAILABLE. The caller unrefs. */
MUST_CHECK json_t *confined_survey(ReleaseReader *reader, const ConfinedRun *run, GError **error);
