#pragma once

#include <glib.h>
#include <sys/time.h>

/* For libevent. A time that has passed is no wait. */
static inline struct timeval timeval_of(gint64 microseconds)
{
    microseconds = MAX(microseconds, 0);
    return (struct timeval){microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC};
}
