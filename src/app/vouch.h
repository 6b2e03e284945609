/* What only an operator can say of an entry. Each returns the entry as it now stands, which the
 * caller frees. */
#pragma once

#include "app/app.h"

/* That they used it, with their verdict. `notes`, which are public, may be NULL. */
MUST_CHECK Entry *vouch_tested(App *app, const char *reference, const char *verdict,
                               const char *notes, GError **error);

/* Whether the repository and packages that a submission names are its publisher's own. */
MUST_CHECK Entry *vouch_link(App *app, const char *reference, gboolean confirmed,
                             const char *reason, GError **error);

/* Whether it names a repository or a package, whoever's they are. */
gboolean entry_has_links(const Entry *entry);
