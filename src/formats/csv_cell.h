/* Cells that a spreadsheet shows as text and a terminal does not obey, and the way back.
 *
 * An apostrophe goes before = + - or @ wherever a cell could begin: at its start, and after a
 * semicolon, tab or line break, since some spreadsheets split there whatever the quoting. A control
 * character is written as _x001B_, as in Office's own files. */
#pragma once

#include <glib.h>

/* The caller frees. Reading a guarded text gives exactly the original. */
char *csv_cell_guard(const char *text);
char *csv_cell_unguard(const char *cell);

/* Guarded, and quoted as RFC 4180 asks. NULL is an empty cell. */
void csv_cell_append(GString *line, const char *text);
