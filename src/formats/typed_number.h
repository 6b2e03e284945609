/* Numbers and flags as people and spreadsheets write them. */
#pragma once

#include "base/error.h"

typedef enum {
    READING_INVALID,
    READING_SURE,
    READING_AMBIGUOUS, /* it has two meanings, and the convention given does not choose */
} Reading;

/* A whole number that is not negative: 1234, 1,234, 1 234, 1'234, 1234.0, 1.2E+3. "1.234" depends
 * on `decimal_mark`, which is '.', ',' or 0 when it is not known. */
Reading typed_count(const char *text, char decimal_mark, gint64 *count);

/* A small number, too small for digit groups: 0.64, 0,64, 64%. */
Reading typed_decimal(const char *text, double *number);

/* The decimal mark that a number shows its writer to use, or 0. */
char typed_decimal_mark_shown(const char *text, gboolean is_count);

/* true, TRUE, yes, y, 1, and their opposites. */
Reading typed_flag(const char *text, gboolean *flag);
