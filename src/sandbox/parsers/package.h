/* scan/package/package_scan.h, in a confined child. */
#pragma once

#include "record/release.h"
#include "sandbox/sandbox.h"

/* NULL for a reply that makes no sense. The caller frees. */
MUST_CHECK ReleaseContents *release_contents_of_reply(GVariant *reply, GError **error);

/* `scanner` may be NULL. An archive that the child fails on has that for its cause, so the only
 * error is a child that cannot start. The caller frees. */
MUST_CHECK ReleaseContents *sandbox_scan_package(Sandbox *sandbox, const Scanner *scanner,
                                                 GBytes *archive, const char *name, GError **error);
