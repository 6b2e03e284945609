/* The document of `assay inspect`, and its form for people. */
#pragma once

#include "record/entry.h"

/* `entry` and `baseline`, a saved list, may be NULL. The caller unrefs. */
json_t *inspect_report_new(const json_t *survey, const json_t *inspection, const Entry *entry,
                           const json_t *baseline);

void inspect_report_print(const json_t *report);

/* Its parts. */
void inspect_report_print_findings(const json_t *findings, gboolean with_lines);
void inspect_report_print_release(const json_t *report);
void inspect_report_print_package(const json_t *report);
