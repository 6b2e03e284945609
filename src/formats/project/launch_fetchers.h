/* Readers of the words of programs that fetch packages and images. */
#pragma once

#include "formats/project/launch_reading.h"

void read_fetch(Reading *reading);
void read_npm(Reading *reading);
void read_script_runner(Reading *reading);
void read_python_tool(Reading *reading);
void read_pipx(Reading *reading);
void read_compose(Reading *reading);
void read_container(Reading *reading);
void read_deno(Reading *reading);
void read_compiler(Reading *reading);
void read_other_fetch(Reading *reading);
