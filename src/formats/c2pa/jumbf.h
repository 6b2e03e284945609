/* JUMBF (ISO 19566-5), the labelled and nested boxes that hold a manifest. */
#pragma once

#include "formats/c2pa/slice.h"

#define JUMBF_HEADER_BYTES 8

/* A "superbox". It borrows from the bytes that it was read from. */
typedef struct {
    char kind[5];      /* the four letters that start its type: "c2ma", "cbor"... */
    const char *label; /* not checked as UTF-8 */
    Slice payload;     /* all but its header, which is what C2PA hashes */
    Slice children;
} Jumbf;

/* Takes the next superbox off `boxes`, passing over boxes of other types. FALSE when there is
 * none, which leaves `boxes` empty unless they are malformed. */
gboolean jumbf_next(Slice *boxes, Jumbf *box);

/* FALSE unless exactly one child has the label. */
gboolean jumbf_find(const Jumbf *parent, const char *label, Jumbf *child);

/* The content of its CBOR box, or none. */
Slice jumbf_cbor(const Jumbf *box);

/* Appends a superbox around other boxes, or around one CBOR value. */
void jumbf_append(GByteArray *out, const char *kind, const char *label, Slice children);
void jumbf_append_cbor(GByteArray *out, const char *kind, const char *label, Slice cbor);
