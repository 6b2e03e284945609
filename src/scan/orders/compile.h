/* From the words, shapes, translations and orders of rule files to their tables. The build runs it
 * on the built-in files, and a scan only when an operator adds more. */
#pragma once

#include "scan/sections.h"

/* Gives a block for order_tables_unpack(). Errors name the file and the line. The caller unrefs. */
MUST_CHECK GBytes *orders_compile(const RuleFile *files, guint count, GError **error);
