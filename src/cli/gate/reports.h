/* The gate's report, for people and for their tools. The caller frees or unrefs each result. */
#pragma once

#include "app/gate/report.h"

typedef struct {
    gboolean has_approved, shows_all;
    const char *approve_command; /* "assay approve" with the options that this run was given */
    const char *request_command; /* likewise "assay request"; NULL without a registry to ask */
} TextOptions;

void gate_report_print(const Report *report, const TextOptions *text_options);
char *gate_report_markdown(const Report *report);

/* {verdict, facts, items, removed} */
json_t *gate_report_json(const Report *report, gboolean has_approved);

/* `folder` is the project's, as it was named. */
char *gate_report_sarif(const Report *report, const char *folder);

/* `name` is the project's or the machine's. */
json_t *gate_report_cyclonedx(const Report *report, const char *name, Instant now);

/* "passed", "failed" or "could not decide". */
const char *report_outcome(const Report *report);

/* The verdicts, and what was pinned, only scanned and not checked. */
char *report_summary(const Report *report);

/* Its places, reasons, changes and findings. Each line starts with a word of ours, so that none can
 * be a command to a CI runner. */
GPtrArray *item_lines(const Item *item, gboolean tells_all);
