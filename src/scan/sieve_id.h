/* The id of a word in the sieve's database: which pattern it is from, and which of that pattern's
 * two lists it is in. A passage is worth trying once it has a word from each. */
#pragma once

enum {
    SIEVE_FIRST = 1,
    SIEVE_SECOND = 2,
    SIEVE_BOTH = SIEVE_FIRST | SIEVE_SECOND
};

#define SIEVE_ID(pattern, lists) ((pattern) << 2 | (lists))
#define SIEVE_PATTERN(id) ((id) >> 2)
#define SIEVE_LISTS(id) ((id)&SIEVE_BOTH)

/* A word that is just a run of this many base64 letters stays out of the database. Seeking it would
 * double Vectorscan's time, and a loop that skips ahead finds it in much less. */
#define SIEVE_RUN_BYTES 20
