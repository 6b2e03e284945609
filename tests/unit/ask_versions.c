/* For test_versions.py. Reads lines of ECOSYSTEM, VERSION, OTHER and RANGE between tabs, and prints
 * how the two versions order and whether the first fits the range. */
#include "record/version.h"

#include <stdio.h>

int main(void)
{
    char line[1024];
    while (fgets(line, sizeof line, stdin)) {
        g_auto(GStrv) cells = g_strsplit_set(line, "\t\n", -1);
        PackageEcosystem ecosystem = g_str_equal(cells[0], "npm") ? PACKAGE_NPM : PACKAGE_PYPI;
        int order = version_compare(ecosystem, cells[1], cells[2]);
        printf("%d %d\n", CLAMP(order, -1, 1), version_satisfies(ecosystem, cells[1], cells[3]));
    }
    return 0;
}
