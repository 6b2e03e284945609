#include "cli/cli.h"

#include "sandbox/child.h"

#include <signal.h>

int main(int argc, char **argv)
{
    child_serve_if_started(argv, parsers);
    /* A peer that hangs up, or a file that may not grow, is an error to handle where it happens. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return cli_run(argc > 0 ? argv + 1 : argv);
}
