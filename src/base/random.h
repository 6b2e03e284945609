/* Randomness that is fit for secrets. */
#pragma once

#include <stddef.h>

void random_bytes(void *bytes, size_t length);
