#include "formats/sources/pypi_files.h"

#include "base/text.h"
#include "record/package_name.h"
#include "record/version.h"

#include <string.h>

enum {
    SHA256_DIGITS = 64
};

static void file_free(gpointer data)
{
    IndexFile *file = data;
    g_free(file->name);
    g_free(file->version);
    g_free(file->url);
    g_free(file->sha256);
    g_free(file);
}

/* NAME-VERSION-TAGS.whl, or NAME-VERSION.tar.gz, where an old NAME may have hyphens of its own. */
static char *version_in_name(const char *name, const char *project)
{
    const char *ending = g_str_has_suffix(name, ".tar.gz") ? ".tar.gz"
                         : g_str_has_suffix(name, ".zip")  ? ".zip"
                                                           : ".whl";
    if (!g_str_has_suffix(name, ending) || strlen(name) > NAME_MAX)
        return NULL;
    g_autofree char *stem = g_strndup(name, strlen(name) - strlen(ending));
    char *dash = text_equal(ending, ".whl") ? strchr(stem, '-') : strrchr(stem, '-');
    if (!dash)
        return NULL;
    *dash++ = '\0';
    g_autofree char *named = pypi_normal_name(stem), *version = g_strndup(dash, strcspn(dash, "-"));
    return text_equal(named, project) && version_is_valid(PACKAGE_PYPI, version)
               ? g_steal_pointer(&version)
               : NULL;
}

static IndexFile *add_file(GPtrArray *files, const char *project, const char *name, const char *url,
                           const char *sha256)
{
    char *version = name && url ? version_in_name(name, project) : NULL;
    if (!version)
        return NULL;
    gboolean is_hash = sha256 && strspn(sha256, "0123456789abcdefABCDEF") == SHA256_DIGITS;
    IndexFile file = {g_strdup(name), version, g_strndup(url, strcspn(url, "#")),
                      is_hash ? g_ascii_strdown(sha256, SHA256_DIGITS) : NULL,
                      .uploaded_at = INSTANT_UNKNOWN};
    g_ptr_array_add(files, g_memdup2(&file, sizeof file));
    return files->pdata[files->len - 1];
}

static void add_listed(GPtrArray *files, const char *project, const json_t *list)
{
    size_t i;
    const json_t *item;
    json_array_foreach(list, i, item) {
        const json_t *hashes = member_get(item, member_get(item, "hashes") ? "hashes" : "digests"),
                     *yanked = member_get(item, "yanked");
        IndexFile *file = add_file(files, project, member_text(item, "filename"),
                                   member_text(item, "url"), member_text(hashes, "sha256"));
        if (!file)
            continue;
        file->is_yanked = json_is_true(yanked) || json_is_string(yanked);
        file->uploaded_at = member_instant(
            item, member_get(item, "upload-time") ? "upload-time" : "upload_time_iso_8601");
    }
}

GPtrArray *index_files_of_json(const json_t *listing, const char *project)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(file_free);
    add_listed(files, project, member_get(listing, "files"));
    const char *version;
    json_t *list;
    json_object_foreach(member_get(listing, "releases"), version, list)
        add_listed(files, project, list);
    if (files->len == 0)
        add_listed(files, project, member_get(listing, "urls"));
    return files;
}

GPtrArray *index_files_of_page(const char *page, const char *project)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(file_free);
    g_autoptr(GRegex) link =
        g_regex_new("<a\\s[^<]{0,4000}?href=[\"']([^\"'<]{1,2000})[^<]{0,4000}",
                    G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(link, page, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *whole = g_match_info_fetch(match, 0),
                        *written = g_match_info_fetch(match, 1);
        g_autoptr(GString) url = g_string_new(written);
        g_string_replace(url, "&amp;", "&", 0);
        g_autofree char *path =
            g_uri_unescape_segment(url->str, url->str + strcspn(url->str, "?#"), NULL);
        g_autofree char *name =
            path && g_utf8_validate(path, -1, NULL) ? g_path_get_basename(path) : NULL;
        const char *hash = strstr(url->str, "#sha256=");
        IndexFile *file =
            add_file(files, project, name, url->str, hash ? hash + strlen("#sha256=") : NULL);
        if (file)
            file->is_yanked = strstr(whole, "data-yanked") != NULL;
    }
    return files;
}
