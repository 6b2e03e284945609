/* What version.c needs of each ecosystem. */
#pragma once

#include <glib.h>

typedef enum {
    RANGE_INVALID,
    RANGE_MISSED,
    RANGE_MET,
} RangeFit;

/* All but `is_valid` take valid versions only. */
typedef struct {
    gboolean (*is_valid)(const char *version);
    gboolean (*is_prerelease)(const char *version);
    int (*compare)(const char *a, const char *b);
    RangeFit (*fit)(const char *version, const char *range);
} VersionScheme;

extern const VersionScheme semver_scheme, pep440_scheme;

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Reads digits and moves past them. FALSE if there are none. */
gboolean version_take_number(const char **text, gint64 *number);

/* Two lists of labels, such as "rc.1", which end at a character other than a letter, a digit or
 * one of `separators`. Numbers go by value, and before words unless `numbers_last`. */
int version_compare_labels(const char *a, const char *b, const char *separators,
                           gboolean numbers_last);
