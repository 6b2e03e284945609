#include "base/scheduling.h"

#include <glib.h>
#include <sys/resource.h>

void thread_be_nicer(int steps)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + steps);
}

void thread_be_as_nice_as(int niceness)
{
    thread_be_nicer(MAX(0, niceness - getpriority(PRIO_PROCESS, 0)));
}
