/* Gives a launch in a client's file an exact version, and changes nothing else in the text. */
#pragma once

#include "formats/project/declarations.h"
#include "record/package.h"

/* `version` is an image's digest. Only the declaration with `label`, which may be NULL, is
 * changed. Gives whether any launch was. */
gboolean declared_version_write(GString *text, const ClientFile *row, const char *path,
                                const char *label, const Package *asked, const char *version);
