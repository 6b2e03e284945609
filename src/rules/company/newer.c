#include "rules/company/newer.h"

#include "record/version.h"

typedef struct {
    PackageEcosystem ecosystem;
    const char *covered, *wanted, *known;
} Ranges;

static gboolean fits_all(const Ranges *ranges, const char *version)
{
    PackageEcosystem ecosystem = ranges->ecosystem;
    return version_is_valid(ecosystem, version) &&
           version_compare(ecosystem, version, ranges->known) > 0 &&
           version_satisfies(ecosystem, version, ranges->covered) &&
           (!*ranges->wanted || !version_range_is_valid(ecosystem, ranges->wanted) ||
            version_satisfies(ecosystem, version, ranges->wanted));
}

static gboolean fits_at_or_just_above(const Ranges *ranges, const char *bound)
{
    static const guint64 steps[][3] = {{0, 0, 0}, {0, 0, 1}, {0, 1, 0}, {1, 0, 0}};
    g_auto(GStrv) parts = g_strsplit(bound, ".", 4);
    guint64 numbers[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers) && parts[i]; i++)
        numbers[i] = g_ascii_strtoull(parts[i], NULL, 10);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        const guint64 *step = steps[i];
        g_autofree char *next = g_strdup_printf(
            "%" G_GUINT64_FORMAT ".%" G_GUINT64_FORMAT ".%" G_GUINT64_FORMAT, numbers[0] + step[0],
            step[0] ? 0 : numbers[1] + step[1], step[0] || step[1] ? 0 : numbers[2] + step[2]);
        g_autofree char *of_four_parts = g_strconcat(next, ".1", NULL);
        if (fits_all(ranges, next) || fits_all(ranges, of_four_parts))
            return TRUE;
    }
    g_autofree char *longer = g_strconcat(bound, ".1", NULL);
    return fits_all(ranges, bound) || fits_all(ranges, longer);
}

/* What ranges have in common begins at or just above a version that one of them names. */
gboolean naming_reaches_newer(const Naming *scope, const Naming *asked, const char *known)
{
    g_autoptr(Package) covered = naming_package(scope);
    g_autoptr(Package) wanted = naming_package(asked);
    if (!covered || !wanted || wanted->ecosystem == PACKAGE_IMAGE || package_exact_version(wanted))
        return FALSE;
    Ranges ranges = {wanted->ecosystem, covered->version, wanted->version, known};
    g_autofree char *all = g_strjoin(" ", known, covered->version, wanted->version, NULL);
    g_auto(GStrv) bounds = g_strsplit_set(all, " <>=~^|,", -1);
    for (char **each = bounds; *each; each++) {
        const char *bound = *each + (**each == 'v');
        if (g_ascii_isdigit(*bound) && fits_at_or_just_above(&ranges, bound))
            return TRUE;
    }
    return FALSE;
}
