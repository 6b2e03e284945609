/* Randomness that is fit for secrets. */
#pragma once

#include <stddef.h>

void random_bytes(void *bytes, size_t length);

/* 256 bits, as lower-case hexadecimal digits. */
typedef struct {
    char hex[65];
} Secret;

Secret secret_new(void);
