/* Entity tags. They are digests of the body, so every server gives the same. */
#pragma once

#include "web/reply.h"

/* Tags a reply of status 200, unless it may not be stored. */
void etag_add(Reply *reply);

/* The tag of the same body in gzip. */
ShortText etag_for_gzip(const char *tag);

/* Whether an If-None-Match header, which may be NULL, names the tag, which may be empty. */
gboolean etag_is_named(const char *tag, const char *header);
