#include "base/random.h"

#include "base/digest.h"
#include <openssl/rand.h>

void random_bytes(void *bytes, size_t length)
{
    if (RAND_bytes(bytes, (int)length) != 1)
        g_error("OpenSSL has no source of randomness");
}

Secret secret_new(void)
{
    Secret secret;
    guchar bytes[sizeof secret.hex / 2];
    random_bytes(bytes, sizeof bytes);
    hex_encode(bytes, sizeof bytes, secret.hex);
    return secret;
}
