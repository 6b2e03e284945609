#include "rules/server_versions.h"

static void versions_follow_semantic_precedence(void)
{
    const char *const ascending[] = {"nightly",       "0.0.59",       "1.0.0-2",
                                     "1.0.0-10",      "1.0.0-alpha",  "1.0.0-alpha.1",
                                     "1.0.0-alpha.x", "1.0.0-beta+9", "v1.0.0",
                                     "1.9.0",         "1.10.0",       "1.99999999999999999999.0"};
    for (size_t i = 0; i < G_N_ELEMENTS(ascending); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(ascending); j++)
            g_assert_cmpint(server_version_compare(ascending[i], ascending[j]) < 0, ==, i < j);
    g_assert_cmpint(server_version_compare("1.0.0+a", "1.0.0+b"), ==, 0);
    g_assert_cmpint(server_version_compare("1.2", "2026-01-01"), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/server-versions/semantic-precedence", versions_follow_semantic_precedence);
    return g_test_run();
}
