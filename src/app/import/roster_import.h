/* The importer of last resort. */
#pragma once

#include "app/importer.h"

MUST_CHECK gboolean import_roster(Import *import, const ImportSource *source, GError **error);
