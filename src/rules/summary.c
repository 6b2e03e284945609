#include "rules/summary.h"

gint64 summary_position(const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++)
        if (row_is_about(rows->pdata[i], TOPIC_SUMMARY))
            return ((const Row *)rows->pdata[i])->number;
    return 0;
}
