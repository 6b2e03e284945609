/* The signs by which a declared authentication method can be recognised. */
#pragma once

#include "rules/battery/wording.h"

/* Whether a text, of a page or of response headers, names the method in any usual way. */
gboolean auth_method_is_named(Wording *wording, const char *method);

/* Whether OAuth metadata would be evidence of it. */
gboolean auth_method_uses_oauth(const char *method);
