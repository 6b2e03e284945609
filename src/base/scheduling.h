/* How the calling thread, and those that it goes on to start, share a processor with others. */
#pragma once

void thread_be_nicer(int steps);
void thread_be_as_nice_as(int niceness); /* unless it is nicer already */
