#include "rules/jobs/backoff.h"

gint64 backoff_ms(int failures, gint64 first_ms, gint64 longest_ms, double chance)
{
    gint64 wait = first_ms;
    for (int i = 1; i < failures && wait > 0 && wait < longest_ms; i++)
        wait *= 2;
    wait = MIN(wait, longest_ms);
    gint64 half = wait / 2;
    return half + (gint64)((double)(wait - half) * CLAMP(chance, 0, 1));
}
