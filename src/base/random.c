#include "base/random.h"

#include <glib.h>
#include <openssl/rand.h>

void random_bytes(void *bytes, size_t length)
{
    if (RAND_bytes(bytes, (int)length) != 1)
        g_error("OpenSSL has no source of randomness");
}
