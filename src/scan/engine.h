/* Applies the rules to one text. */
#pragma once

#include "record/behaviour.h"
#include "scan/code/code_scan.h"
#include "scan/orders/origin.h"
#include "scan/rule.h"
#include "scan/sieve.h"

/* One rule lists at most this many findings of one severity in one file. */
#define MAX_FINDINGS_OF_A_KIND 20
#define MAX_DECODING_DEPTH 4

typedef struct {
    const RuleSet *rules;
    Sieve *sieve;          /* NULL for PCRE2 alone */
    guint sieved_patterns; /* those from this number on are an operator's */
    Matcher *matcher;
    gint64 deadline; /* by g_get_monotonic_time() */
    Origin origin;
    gboolean is_about_security;
    const struct OrderSet *orders;
    const struct Likeness *likeness;
    const Catalogue *catalogue;
    SyntaxStore *trees;   /* or NULL */
    CodeScan *code;       /* or NULL */
    guint file_number;    /* in `code`, of the text that is being scanned */
    Behaviour *behaviour; /* that learns where orders send things, or NULL */
} Engine;

/* Appends to `findings`. `text` is valid UTF-8 without a NUL, and `place` is PLACE_PROSE,
 * PLACE_SCRIPT or PLACE_TOOL. Gives NULL, or the reason why it could not finish. */
const char *engine_scan(const Engine *engine, const char *file, const char *text, size_t length,
                        Place place, GPtrArray *findings);
