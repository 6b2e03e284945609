/* Pages, in the language of whoever asks. */
#pragma once

#include "base/translatable.h"
#include "web/route.h"

/* See page_render(). A language chosen in the address is remembered in a cookie. */
MUST_CHECK Reply *page_reply(const Request *request, const char *template_name, const char *title,
                             json_t *context, GError **error);
