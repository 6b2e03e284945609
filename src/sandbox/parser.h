/* Work on strangers' bytes that is done in a confined child. Requests and replies are GVariants,
 * whose reader is made for untrusted data. Each file in parsers/ holds both sides of its parsers.
 * The functions there that take a `reply` are the parent's side alone, so that it can be fuzzed. */
#pragma once

#include "formats/git_checkout.h"
#include "scan/scanner.h"

#define RATION_SECONDS 1
#define RATION_SECONDS_PER_MIB 4

/* What a child keeps from one request to the next. It is never freed. */
typedef struct {
    Scanner *scanner;
    char *scanner_recipe;
    CheckoutReader *checkouts;
} ChildMemory;

/* The scanner of that recipe, which is kept for the next request. */
const Scanner *child_scanner(ChildMemory *memory, const char *recipe);

typedef struct {
    const char *name; /* a short noun, as in "the page parser crashed" */
    const char *request_type, *reply_type;
    size_t max_reply_bytes;
    /* Runs in the child, and gives a floating reference. */
    GVariant *(*run)(GVariant *request, ChildMemory *memory);
    /* For a library that some inputs make quadratic: it gets only the processor time that an
     * honest input of that size could need, so a small one fails at once. */
    gboolean is_rationed;
} Parser;

extern const Parser *const parsers[];
