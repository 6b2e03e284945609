#include "app/gate/cache_file.h"

#include "app/gate/tree.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"

#include <glib/gstdio.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_CACHE_BYTES (32 * MEBIBYTE)
#define UNUSED_SECONDS ((time_t)30 * 24 * 60 * 60)
#define KEY_LENGTH (sizeof(Digest) - 1)

/* The file is a line with its stamp, then a line for each result: its key, a space and its JSON. */
struct CacheFile {
    char *path;
    Digest stamp;
    char *text;
    GHashTable *stored; /* within `text` */
    GMutex mutex;
    GHashTable *used; /* owns its keys and values */
    gboolean has_news;
};

/* A pull request could commit a cache within the checkout, or leave one in a runner's. */
static char *trusted_folder(const char *project_root)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "assay", "gate", NULL);
    g_autofree char *checkout = checkout_top(project_root);
    const char *top = checkout ? checkout : project_root;
    if (!text_is_empty(g_getenv("CI")) || !g_path_is_absolute(folder) ||
        path_is_below(folder + 1, top + 1) || g_mkdir_with_parents(folder, 0700) != 0)
        return NULL;
    g_autofree char *real = realpath(folder, NULL);
    GStatBuf status;
    gboolean is_own = real && g_stat(real, &status) == 0 && status.st_uid == geteuid() &&
                      !(status.st_mode & (S_IRWXG | S_IRWXO));
    return is_own && !path_is_below(real + 1, top + 1) ? g_steal_pointer(&real) : NULL;
}

static void read_stored(CacheFile *cache)
{
    GBytes *bytes = file_read(cache->path, MAX_CACHE_BYTES, NULL);
    size_t length = 0;
    cache->text = bytes ? g_bytes_unref_to_data(bytes, &length) : NULL;
    if (length <= KEY_LENGTH || memcmp(cache->text, cache->stamp.hex, KEY_LENGTH) != 0)
        return;
    for (char *line = cache->text + KEY_LENGTH + 1, *end;
         (end = memchr(line, '\n', (size_t)(cache->text + length - line))); line = end + 1) {
        if ((size_t)(end - line) <= KEY_LENGTH)
            continue;
        *end = line[KEY_LENGTH] = '\0';
        g_hash_table_insert(cache->stored, line, line + KEY_LENGTH + 1);
    }
}

CacheFile *cache_file_open(const char *project_root, Digest rules)
{
    GStatBuf program;
    g_autofree char *folder =
        g_stat("/proc/self/exe", &program) == 0 ? trusted_folder(project_root) : NULL;
    if (!folder)
        return NULL;
    g_autofree char *stamp = g_strdup_printf(
        "%s %ju %jd %jd.%ld", rules.hex, (uintmax_t)program.st_ino, (intmax_t)program.st_size,
        (intmax_t)program.st_ctim.tv_sec, program.st_ctim.tv_nsec);
    CacheFile *cache = g_new(CacheFile, 1);
    *cache = (CacheFile){g_build_filename(folder, digest_text(project_root).hex, NULL),
                         digest_text(stamp), .stored = g_hash_table_new(g_str_hash, g_str_equal),
                         .used = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    g_mutex_init(&cache->mutex);
    read_stored(cache);
    return cache;
}

void cache_file_free(CacheFile *cache)
{
    if (!cache)
        return;
    g_hash_table_unref(cache->used);
    g_hash_table_unref(cache->stored);
    g_mutex_clear(&cache->mutex);
    g_free(cache->text);
    g_free(cache->path);
    g_free(cache);
}

/* Takes `text`. */
static void note_used(CacheFile *cache, Digest key, char *text, gboolean is_new)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->mutex);
    g_hash_table_insert(cache->used, g_strdup(key.hex), text);
    cache->has_news |= is_new;
}

json_t *cache_file_find(CacheFile *cache, Digest key)
{
    const char *text = g_hash_table_lookup(cache->stored, key.hex);
    json_t *value = text ? json_parse(text, -1, NULL) : NULL;
    if (value)
        note_used(cache, key, g_strdup(text), FALSE);
    return value;
}

void cache_file_add(CacheFile *cache, Digest key, const json_t *value)
{
    g_autofree char *text = json_write(value, JSON_STYLE_COMPACT);
    /* That mark may stand for bytes that JSON could not hold. */
    if (!strstr(text, "\uFFFD"))
        note_used(cache, key, g_steal_pointer(&text), TRUE);
}

static void remove_unused(const char *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0 && time(NULL) - status.st_mtime > UNUSED_SECONDS)
            g_unlink(path);
    }
}

void cache_file_save(const CacheFile *cache)
{
    if (!cache || !cache->has_news)
        return;
    g_autoptr(GString) text = g_string_append_c(g_string_new(cache->stamp.hex), '\n');
    GHashTableIter results;
    g_hash_table_iter_init(&results, cache->used);
    for (gpointer key, value; g_hash_table_iter_next(&results, &key, &value);)
        if (text->len + KEY_LENGTH + strlen(value) + strlen(" \n") <= MAX_CACHE_BYTES)
            g_string_append_printf(text, "%s %s\n", (char *)key, (char *)value);
    g_autofree char *folder = g_path_get_dirname(cache->path);
    remove_unused(folder);
    g_file_set_contents_full(cache->path, text->str, (gssize)text->len,
                             G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}
