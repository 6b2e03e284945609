/* How long a job waits after a failure. */
#pragma once

#include <glib.h>

/* The wait after `failures` failures in a row: `first_ms`, doubled for each further failure up to
 * `longest_ms`. `chance`, from 0 to 1, then picks between half of that and the whole, so that jobs
 * which failed together do not return together. */
gint64 backoff_ms(int failures, gint64 first_ms, gint64 longest_ms, double chance);
