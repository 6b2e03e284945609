/* The gzip content coding. */
#pragma once

#include "web/reply.h"

/* Whether a request with this Accept-Encoding, which may be NULL, takes gzip. */
gboolean gzip_is_accepted(const char *header);

/* The caller unrefs. */
GBytes *gzip_bytes(GBytes *plain);

/* A scratch file, or NULL when it could not be written. The caller closes. */
FILE *gzip_file(FILE *plain);
