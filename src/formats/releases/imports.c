#include "formats/releases/imports.h"

#include <string.h>

#define LONGEST_INTERPRETED 4096 /* bytes of a file for which machine code does not pay */

struct FileIndex {
    GTree *by_path;
};

static int compare_paths(const void *a, const void *b)
{
    return strcmp(a, b);
}

FileIndex *file_index_new(const GPtrArray *files)
{
    FileIndex *index = g_new(FileIndex, 1);
    index->by_path = g_tree_new(compare_paths);
    for (guint i = 0; i < files->len; i++)
        g_tree_insert(index->by_path, ((SkillFile *)files->pdata[i])->path, files->pdata[i]);
    return index;
}

void file_index_free(FileIndex *index)
{
    g_tree_destroy(index->by_path);
    g_free(index);
}

const SkillFile *file_index_find(const FileIndex *index, const char *path)
{
    return g_tree_lookup(index->by_path, path);
}

/* `path` is relative to the folder of the file `from`. */
static const SkillFile *find_beside(const FileIndex *index, const char *from, const char *path,
                                    const char *const *endings)
{
    g_autofree char *joined = g_strconcat("/", from, "/../", path, NULL);
    g_autofree char *plain = g_canonicalize_filename(joined, "/");
    for (; *endings; endings++) {
        g_autofree char *whole = g_strconcat(plain, *endings, NULL);
        const SkillFile *file = file_index_find(index, whole + strspn(whole, "/"));
        if (file)
            return file;
    }
    return NULL;
}

static const SkillFile *resolve_script(const FileIndex *index, const char *from,
                                       const char *specifier)
{
    static const char *const endings[] = {
        "",      ".js",       ".mjs",       ".cjs",       ".ts",       ".mts", ".tsx",
        ".json", "/index.js", "/index.mjs", "/index.cjs", "/index.ts", NULL};
    if (*specifier != '.')
        return NULL;
    const SkillFile *file = find_beside(index, from, specifier, endings);
    if (file || !g_str_has_suffix(specifier, ".js"))
        return file;
    /* TypeScript imports a file by the name that it will be compiled to. */
    g_autofree char *stem = g_strndup(specifier, strlen(specifier) - strlen(".js"));
    return find_beside(index, from, stem, endings);
}

static const SkillFile *resolve_python(const FileIndex *index, const char *from,
                                       const char *specifier)
{
    static const char *const endings[] = {"/__init__.py", ".py", NULL};
    size_t dots = strspn(specifier, ".");
    g_autoptr(GString) path = g_string_new(specifier + dots);
    g_strdelimit(path->str, ".", '/');
    for (size_t i = 1; i < MIN(dots, SEARCH_MAX_DEPTH); i++)
        g_string_prepend(path, "../");
    const char *const places[] = {from, "top", "src/top"};
    const SkillFile *file = NULL;
    for (size_t i = 0; !file && i < (dots ? 1 : G_N_ELEMENTS(places)); i++)
        file = find_beside(index, places[i], path->str, endings);
    return file;
}

const SkillFile *file_index_resolve(const FileIndex *index, const char *from, const char *specifier,
                                    gboolean is_python)
{
    return is_python ? resolve_python(index, from, specifier)
                     : resolve_script(index, from, specifier);
}

gboolean file_is_python(const SkillFile *file)
{
    return g_str_has_suffix(file->path, ".py") || g_str_has_suffix(file->path, ".pth");
}

static void add_python_imports(GPtrArray *found, const GMatchInfo *match)
{
    g_autofree char *from = g_match_info_fetch(match, 1), *list = g_match_info_fetch(match, 2);
    g_auto(GStrv) names = g_strsplit_set(list, " ,()\t\n", -1);
    if (*from)
        g_ptr_array_add(found, g_strdup(from));
    for (char **name = names; *name; name++)
        if (**name)
            g_ptr_array_add(
                found,
                g_strconcat(from, !*from || g_str_has_suffix(from, ".") ? "" : ".", *name, NULL));
}

GPtrArray *file_imports(const SkillFile *file)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    size_t length;
    const char *text = g_bytes_get_data(file->bytes, &length);
    if (file->kind != CONTENT_TEXT || length == 0)
        return found;
    g_autoptr(GRegex) regex = g_regex_new(
        file_is_python(file)
            ? "(?:\\bfrom +([\\w.]{1,200}) +|\\b)import +(\\([\\w\\s,]{1,2000}|[\\w., ]{1,400})"
            : "(?|(?:require\\(|import ?\\(?|from "
              "?)[\"'`]([@\\w][^\"'`\\s]{0,200})|[\"'`](\\.\\.?/[^\"'`\\s]{1,200}))",
        G_REGEX_RAW | (length > LONGEST_INTERPRETED ? G_REGEX_OPTIMIZE : 0), 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(regex, text, (gssize)length, 0, 0, &match, NULL);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        if (file_is_python(file))
            add_python_imports(found, match);
        else
            g_ptr_array_add(found, g_match_info_fetch(match, 1));
    }
    return found;
}
