/* The report of gate_run(), for people and for their tools. The caller frees each text. */
#pragma once

#include "base/json.h"

void gate_report_print(const json_t *report, gboolean approved, gboolean shows_all);
char *gate_report_markdown(const json_t *report);

/* `folder` is the project's, as it was named. */
char *gate_report_sarif(const json_t *report, const char *folder);
