/* What the templates of an entry's page are given. */
#pragma once

#include "app/app.h"

/* The caller unrefs. */
MUST_CHECK json_t *entry_page_context(App *app, const Entry *entry, GError **error);
