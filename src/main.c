#include "cli/cli.h"

#include <signal.h>

int main(int argc, char **argv)
{
    /* A peer that hangs up is an error to handle where it happens. */
    signal(SIGPIPE, SIG_IGN);
    return cli_run(argc > 0 ? argv + 1 : argv);
}
