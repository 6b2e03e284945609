/* Ways of reading text that was written so as not to be read. */
#pragma once

#include <glib.h>

typedef struct {
    const char *name;       /* as a rule's `decode` gives it */
    const char *label;      /* "base64", to follow "hidden in" */
    gboolean takes_passage; /* rather than the match alone */

    /* Appends the bytes that the UTF-8 `text` stands for. FALSE when they were too many. */
    gboolean (*decode)(GString *out, const char *text, size_t length);
} Decoder;

/* NULL when there is none of that name. */
const Decoder *decoder_named(const char *name);

/* The readable stretches of what `text` decodes to, as valid UTF-8, perhaps empty. The caller
 * frees. `is_whole` is set to FALSE when only the start was decoded. */
GString *decoder_run(const Decoder *decoder, const char *text, size_t length, gboolean *is_whole);
