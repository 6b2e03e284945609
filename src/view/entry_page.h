/* What the templates of an entry's page and of a list's row are given. The caller unrefs each. */
#pragma once

#include "app/app.h"

MUST_CHECK json_t *entry_page_context(App *app, const Entry *entry, GError **error);

/* Much less than ENTRY, since a list has many. */
json_t *entry_row_context(const Entry *entry);
