/* A package's files: their manifests, the tools that their source declares, and versions. */
#include "base/text.h"
#include "formats/releases/files.h"
#include "formats/sources/pypi_files.h"
#include "record/version.h"
#include "rules/releases/difference.h"
#include "scan/package/addresses.h"
#include "scan/package/package_scan.h"
#include "target.h"

#include <string.h>

/* What is stored of it reads back the same. */
static void check_contents(ReleaseContents *contents)
{
    json_t *json = release_contents_json(contents);
    g_autoptr(ReleaseContents) again = release_contents_from_json(json);
    g_autoptr(ReleaseDifference) difference = release_difference(contents, again);
    g_assert_cmpuint(json_array_size(difference->tool_changes) + difference->findings->len, ==, 0);
    g_assert_cmpint(g_tree_nnodes(difference->added) + g_tree_nnodes(difference->removed), ==, 0);
    check_json(json);
    release_contents_free(contents);
}

static void read_as_file(GBytes *bytes, const char *path)
{
    g_autoptr(Skill) package = skill_new();
    const SkillFile *file = skill_files_add(package->files, path, bytes);
    ReleaseContents *contents = package_scan(NULL, package, "package");
    addresses_add(contents->traits, file);
    check_contents(contents);
}

static void check_versions(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", 4);
    for (PackageEcosystem each = PACKAGE_NPM; g_strv_length(lines) > 2 && each <= PACKAGE_PYPI;
         each++) {
        int order = version_compare(each, lines[0], lines[1]),
            reverse = version_compare(each, lines[1], lines[0]);
        g_assert_true((order < 0) == (reverse > 0) &&
                      version_compare(each, lines[0], lines[0]) == 0);
        g_assert_true(!version_satisfies(each, lines[0], lines[2]) ||
                      version_range_is_valid(each, lines[2]));
    }
}

static void run(const FuzzInput *input)
{
    static const char *const paths[] = {
        "a.js", "a.ts", "a.py", "package.json", "manifest.json", "PKG-INFO", "pyproject.toml"};
    g_autoptr(GBytes) bytes = g_bytes_new_static(input->bytes, input->length);
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        read_as_file(bytes, paths[i]);
    check_contents(package_scan_archive(NULL, bytes, "archive"));
    g_ptr_array_unref(index_files_of_page(input->text, "kit"));
    check_versions(input->text);
}

const FuzzTarget package_target = {"package", run};
