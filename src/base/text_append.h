#pragma once

#include <glib.h>
#include <string.h>

/* GLib's own append is a general insertion, which is slow for pieces of a few bytes. */
static inline void text_append(GString *out, const char *bytes, size_t length)
{
    if (out->len + length >= out->allocated_len) {
        g_string_append_len(out, bytes, (gssize)length);
        return;
    }
    memcpy(out->str + out->len, bytes, length);
    out->len += length;
    out->str[out->len] = '\0';
}
