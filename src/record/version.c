#include "record/version.h"

#include "record/version_scheme.h"

#include <string.h>

enum {
    MAX_VERSION_BYTES = 256,
};

gboolean version_take_number(const char **text, gint64 *number)
{
    size_t digits = strspn(*text, G_CSET_DIGITS);
    if (digits == 0)
        return FALSE;
    gint64 read = g_ascii_strtoll(*text, NULL, 10);
    *number = MIN(read, G_MAXINT64 - 1);
    *text += digits;
    return TRUE;
}

static int compare_label(const char *a, const char *b, gboolean numbers_last)
{
    gboolean a_counts = !a[strspn(a, G_CSET_DIGITS)], b_counts = !b[strspn(b, G_CSET_DIGITS)];
    if (a_counts != b_counts)
        return a_counts == numbers_last ? 1 : -1;
    if (!a_counts)
        return strcmp(a, b);
    a += strspn(a, "0");
    b += strspn(b, "0");
    return strlen(a) != strlen(b) ? ORDER(strlen(a), strlen(b)) : strcmp(a, b);
}

static GStrv split_labels(const char *text, const char *separators)
{
    g_autofree char *list =
        g_strndup(text, strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-"));
    return g_strsplit_set(list, separators, -1);
}

int version_compare_labels(const char *a, const char *b, const char *separators,
                           gboolean numbers_last)
{
    g_auto(GStrv) ours = split_labels(a, separators);
    g_auto(GStrv) theirs = split_labels(b, separators);
    for (size_t i = 0; ours[i] && theirs[i]; i++) {
        int order = compare_label(ours[i], theirs[i], numbers_last);
        if (order != 0)
            return order;
    }
    return ORDER(g_strv_length(ours), g_strv_length(theirs));
}

static const VersionScheme *scheme_of(PackageEcosystem ecosystem)
{
    return ecosystem == PACKAGE_PYPI ? &pep440_scheme : &semver_scheme;
}

gboolean version_is_valid(PackageEcosystem ecosystem, const char *version)
{
    return version && strlen(version) <= MAX_VERSION_BYTES &&
           scheme_of(ecosystem)->is_valid(version);
}

gboolean version_is_prerelease(PackageEcosystem ecosystem, const char *version)
{
    return version_is_valid(ecosystem, version) && scheme_of(ecosystem)->is_prerelease(version);
}

int version_compare(PackageEcosystem ecosystem, const char *a, const char *b)
{
    gboolean a_is_valid = version_is_valid(ecosystem, a),
             b_is_valid = version_is_valid(ecosystem, b);
    if (a_is_valid != b_is_valid)
        return a_is_valid - b_is_valid;
    return a_is_valid ? scheme_of(ecosystem)->compare(a, b) : g_strcmp0(a, b);
}

gboolean version_range_is_valid(PackageEcosystem ecosystem, const char *range)
{
    return scheme_of(ecosystem)->fit("0.0.0", range) != RANGE_INVALID;
}

gboolean version_satisfies(PackageEcosystem ecosystem, const char *version, const char *range)
{
    return version_is_valid(ecosystem, version) &&
           scheme_of(ecosystem)->fit(version, range) == RANGE_MET;
}
