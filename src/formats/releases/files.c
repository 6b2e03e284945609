#include "formats/releases/files.h"

#include "base/ascii.h"
#include "base/text.h"
#include "formats/releases/imports.h"
#include "formats/syntax/syntax.h"

#include <string.h>

#define SIGNATURE_START "MCPB_SIG_V1"
#define SIGNATURE_END "MCPB_SIG_END"

static gboolean ends_in(const char *path, const char *const *endings)
{
    for (; *endings; endings++)
        if (g_str_has_suffix(path, *endings))
            return TRUE;
    return FALSE;
}

#define ENDS_IN(path, ...) ends_in(path, (const char *const[]){__VA_ARGS__, NULL})

gboolean package_is_archive_name(const char *path)
{
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return ENDS_IN(lower, ".tgz", ".tar.gz", ".tar", ".whl", ".zip", ".mcpb", ".dxt");
}

/* A signed bundle is a zip with its signature appended. */
static GBytes *without_signature(GBytes *archive)
{
    size_t length;
    const char *bytes = g_bytes_get_data(archive, &length);
    size_t mark = strlen(SIGNATURE_END);
    if (length > mark && memcmp(bytes + length - mark, SIGNATURE_END, mark) == 0)
        for (size_t start = length - mark; start-- > 0;)
            if (memcmp(bytes + start, SIGNATURE_START, strlen(SIGNATURE_START)) == 0)
                return g_bytes_new_from_bytes(archive, 0, start);
    return g_bytes_ref(archive);
}

/* npm drops the first folder of every path, whatever its name. A zip may have one too. */
static gboolean has_top_folder(const GPtrArray *files, gboolean is_zip)
{
    gboolean all_are_within = TRUE;
    for (guint i = 0; i < files->len; i++) {
        const char *path = ((const SkillFile *)files->pdata[i])->path,
                   *first = ((const SkillFile *)files->pdata[0])->path;
        const char *slash = strchr(path, '/');
        if (!is_zip && slash &&
            (text_equal(slash, "/package.json") || text_equal(slash, "/PKG-INFO")))
            return TRUE;
        all_are_within &= slash && strncmp(path, first, (size_t)(slash - path) + 1) == 0 &&
                          !strstr(path, ".dist-info/");
    }
    return all_are_within;
}

static void drop_top_folder(Skill *package)
{
    g_autoptr(json_t) seen = json_object();
    for (guint i = 0; i < package->files->len; i++) {
        SkillFile *file = package->files->pdata[i];
        const char *slash = strchr(file->path, '/');
        if (slash)
            memmove(file->path, slash + 1, strlen(slash));
        if (json_object_get(seen, file->path))
            gaps_add(package->gaps, file->path, "the archive has two entries of this name");
        json_object_set_new_nocheck(seen, file->path, json_true());
    }
}

Skill *package_files_of_archive(GBytes *archive, const char *name)
{
    g_autoptr(GBytes) bare = without_signature(archive);
    g_autoptr(SkillSearch) search = package_search_archive(bare, name);
    Skill *package = skill_read_files(search->sources->pdata[0]);
    gboolean is_zip =
        g_bytes_get_size(bare) > 2 && memcmp(g_bytes_get_data(bare, NULL), "PK", 2) == 0;
    if (has_top_folder(package->files, is_zip))
        drop_top_folder(package);
    return package;
}

Skill *package_files_of_folder(const char *path, GError **error)
{
    g_autoptr(SkillSearch) search = package_search_folder(path, error);
    return search ? skill_read_files(search->sources->pdata[0]) : NULL;
}

static gboolean lies_within(const char *path, const char *const *folders)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; part[0] && part[1]; part++)
        if (g_strv_contains(folders, *part))
            return TRUE;
    return FALSE;
}

static SyntaxLanguage language_of(const SkillFile *file)
{
    size_t length;
    const char *text = g_bytes_get_data(file->bytes, &length);
    return file->kind == CONTENT_TEXT && length > 0 ? syntax_of_file(file->path, text, length)
                                                    : SYNTAX_NONE;
}

/* A script for a shell, or an archive: no import reaches it. */
static gboolean runs_only_by_name(const SkillFile *file)
{
    return language_of(file) == SYNTAX_SHELL || file->kind == CONTENT_ARCHIVE ||
           ENDS_IN(file->path, ".ps1", ".bat", ".cmd", ".vbs");
}

static gboolean can_run(const SkillFile *file)
{
    return file->kind == CONTENT_PROGRAM || language_of(file) != SYNTAX_NONE ||
           runs_only_by_name(file) || ENDS_IN(file->path, ".pth", ".gyp");
}

static gboolean is_aside(const SkillFile *file)
{
    static const char *const folders[] = {"test",    "tests", "__tests__", "__mocks__",  "spec",
                                          "e2e",     "evals", "fixtures",  "example",    "examples",
                                          "samples", "demo",  "docs",      "benchmarks", ".github",
                                          ".husky",  NULL};
    g_autofree char *name = g_path_get_basename(file->path);
    return lies_within(file->path, folders) || runs_only_by_name(file) || strstr(name, ".test.") ||
           strstr(name, ".spec.") || g_str_has_prefix(name, "test_") ||
           text_equal(name, "conftest.py");
}

static gboolean is_bundled(const SkillFile *file)
{
    return lies_within(file->path, (const char *const[]){"node_modules", "site-packages", NULL}) ||
           g_str_has_prefix(file->path, "server/lib/");
}

static gboolean is_named_in(const char *text, size_t length, const SkillFile *file)
{
    g_autofree char *name = g_path_get_basename(file->path);
    return length > 0 && ascii_find(text, length, name) != NULL;
}

static void adopt(GPtrArray *own, GHashTable *taken, const SkillFile *file)
{
    gboolean only_describes = file && (text_equal(file->path, "package.json") ||
                                       g_ascii_strcasecmp(file->path, "README.md") == 0);
    if (file && !only_describes && g_hash_table_add(taken, (gpointer)file))
        g_ptr_array_add(own, (gpointer)file);
}

/* Code can be kept anywhere, so whatever the package's own code names is its own too. */
static void adopt_named(GPtrArray *own, GHashTable *taken, const GPtrArray *files)
{
    enum {
        MAX_SCRIPTS_SOUGHT = 100
    };
    g_autoptr(FileIndex) index = file_index_new(files);
    g_autoptr(GPtrArray) scripts = g_ptr_array_new();
    for (guint i = 0; i < files->len; i++) {
        if (!runs_only_by_name(files->pdata[i]) || is_bundled(files->pdata[i]))
            continue;
        if (scripts->len < MAX_SCRIPTS_SOUGHT)
            g_ptr_array_add(scripts, files->pdata[i]);
        else
            adopt(own, taken, files->pdata[i]);
    }
    for (guint i = 0; i < own->len; i++) {
        const SkillFile *file = own->pdata[i];
        g_autoptr(GPtrArray) imports = file_imports(file);
        for (guint j = 0; j < imports->len; j++)
            adopt(own, taken,
                  file_index_resolve(index, file->path, imports->pdata[j], file_is_python(file)));
        for (guint j = 0; file->kind == CONTENT_TEXT && j < scripts->len; j++)
            if (is_named_in(g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes),
                            scripts->pdata[j]))
                adopt(own, taken, scripts->pdata[j]);
    }
}

static gboolean is_entry_point(const SkillFile *file, const char *named)
{
    g_autofree char *stem = g_strdup(file->path);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem && !strchr(dot, '/'))
        *dot = '\0';
    if (file_is_python(file) && strstr(named, file->path) == NULL)
        g_strdelimit(stem, "/", '.');
    return strstr(named, can_run(file) ? stem : file->path) != NULL;
}

static gboolean any_matches(const GPtrArray *files, const char *pattern)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
    for (guint i = 0; regex && i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        size_t length;
        const char *text = g_bytes_get_data(file->bytes, &length);
        if (file->kind == CONTENT_TEXT && length > 0 &&
            g_regex_match_full(regex, text, (gssize)length, 0, 0, NULL, NULL))
            return TRUE;
    }
    return FALSE;
}

/* Much code names its README to show it, and some could run it. */
static void adopt_readme_if_run(GPtrArray *own, GHashTable *taken, const GPtrArray *files,
                                const char *named)
{
    for (guint i = 0; i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        if (g_ascii_strcasecmp(file->path, "README.md") == 0 &&
            (strstr(named, file->path) ||
             any_matches(own, "require\\([\"'`]\\.[./]{0,200}(?i:readme\\.md)")) &&
            g_hash_table_add(taken, (gpointer)file))
            g_ptr_array_add(own, (gpointer)file);
    }
}

PackageParts package_parts(const GPtrArray *files, const char *named)
{
    PackageParts parts = {g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        if ((can_run(file) && !is_aside(file) && !is_bundled(file)) || is_entry_point(file, named))
            adopt(parts.own, taken, file);
    }
    adopt_named(parts.own, taken, files);
    adopt_readme_if_run(parts.own, taken, files, named);
    for (guint i = 0; i < files->len; i++)
        if (can_run(files->pdata[i]) && !g_hash_table_contains(taken, files->pdata[i]))
            g_ptr_array_add(is_bundled(files->pdata[i]) ? parts.bundled : parts.aside,
                            files->pdata[i]);
    return parts;
}

gboolean package_parts_may_load(const PackageParts *parts, const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *stem = g_regex_escape_string(
        name, (gint)(strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name)));
    g_autofree char *pattern =
        g_strdup_printf("[\"'`][\\w./-]{0,100}?(?<![\\w-])%s(?:\\.\\w{1,4})?[\"'`]", stem);
    return any_matches(parts->own, pattern);
}

gboolean package_parts_run_inert_file(const PackageParts *parts, const char *named)
{
    return g_regex_match_simple("\\.(?:d\\.[cm]?ts|(?:[cm]?[jt]s|css)\\.map)(?!\\w)", named,
                                G_REGEX_RAW, 0) ||
           any_matches(parts->own, "\\brequire\\([\"'`]\\.[^\"'`]{0,200}\\.(?:d\\.[cm]?ts|(?:[cm]?["
                                   "jt]s|css)\\.map)[\"'`]");
}

void package_parts_clear(PackageParts *parts)
{
    g_ptr_array_unref(parts->own);
    g_ptr_array_unref(parts->aside);
    g_ptr_array_unref(parts->bundled);
}
