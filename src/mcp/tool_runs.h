/* What each tool does. Its arguments have passed its schema. The caller unrefs each result. */
#pragma once

#include "view/lookup/answer.h"

typedef json_t *(*ToolRun)(App *app, const Policy *policy, const json_t *arguments, GError **error);

json_t *tool_check(App *app, const Policy *policy, const json_t *arguments, GError **error);
json_t *tool_search(App *app, const Policy *policy, const json_t *arguments, GError **error);
json_t *tool_compare(App *app, const Policy *policy, const json_t *arguments, GError **error);
json_t *tool_get_scorecard(App *app, const Policy *policy, const json_t *arguments, GError **error);
json_t *tool_get_history(App *app, const Policy *policy, const json_t *arguments, GError **error);
json_t *tool_check_config(App *app, const Policy *policy, const json_t *arguments, GError **error);
