/* The command line. */
#pragma once

/* Runs the command that `words` name, and gives the exit status. */
int cli_run(char **words);
