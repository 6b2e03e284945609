/* How every command that imports ends. */
#pragma once

#include "app/import.h"
#include "cli/command.h"

void print_import_counts(const Invocation *call, const ImportCounts *counts);
