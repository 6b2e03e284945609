/* Readers of the words of interpreters, shells and other programs that run what they are given. */
#pragma once

#include "formats/project/launch_reading.h"

void read_interpreter(Reading *reading);
void read_shell(Reading *reading);
void read_powershell(Reading *reading);
void read_hook_runner(Reading *reading);
void read_folder_runner(Reading *reading);
void read_joined(Reading *reading);
void read_wrapper(Reading *reading);
void read_task_runner(Reading *reading);
void read_find(Reading *reading);
void read_filter(Reading *reading);
