/* What the guard has withheld, for the person who must decide on it. */
#pragma once

#include "app/guard/approval.h"

/* {id, program, at, source, origin, file, changes, findings, undeclared}, where `changes` is as
 * inspection_difference() gives it and `file` holds the offered list. `undeclared` names the tools
 * that are not as the source of an allowed release declares them. The caller unrefs. */
MUST_CHECK json_t *guard_review(const App *app, const char *id, GError **error);

/* Makes the offered list the remembered one. Only a list that nobody else approved can be replaced
 * so, and what is poisoned stays withheld. */
MUST_CHECK gboolean guard_accept(const App *app, const char *id, GError **error);
