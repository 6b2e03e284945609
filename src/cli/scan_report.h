/* The three forms in which `assay scan` prints what it found. */
#pragma once

#include "app/scan/scan_paths.h"

/* Low findings are only counted, unless `show_all` is set or there is just one skill. */
void print_scan_for_people(const ScanReport *report, gboolean show_all);
void print_scan_as_json(const ScanReport *report, const Scanner *scanner);
void print_scan_as_sarif(const ScanReport *report, const Scanner *scanner);
