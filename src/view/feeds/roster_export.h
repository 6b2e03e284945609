/* Entries as a CSV roster: the columns that `assay import` reads, then what was computed. */
#pragma once

#include "record/entry.h"

#include <stdio.h>

void roster_export_header(FILE *out);
void roster_export_entry(FILE *out, const Entry *entry);
