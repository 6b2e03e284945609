#include "web/serving/scheduling.h"

#include <linux/sched.h>
#include <linux/sched/types.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SHORTEST_TURN_NS = 100 * 1000
};

/* Only a wish, so a refusal is no error. */
static void ask_for_turns(__u64 nanoseconds)
{
    struct sched_attr wish;
    if (syscall(SYS_sched_getattr, 0, &wish, sizeof wish, 0) != 0 || wish.sched_policy != SCHED_NORMAL)
        return;
    wish.sched_runtime = nanoseconds;
    syscall(SYS_sched_setattr, 0, &wish, 0);
}

void thread_take_short_turns(void)
{
    ask_for_turns(SHORTEST_TURN_NS);
}

void thread_take_usual_turns(void)
{
    ask_for_turns(0);
}

void thread_be_nicer(int steps)
{
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + steps);
}
