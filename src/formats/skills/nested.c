#include "formats/skills/nested.h"

#include "base/text.h"
#include "formats/skills/member.h"

typedef struct {
    GPtrArray *files, *gaps;
    guint archives;
    size_t bytes;
    gboolean is_full;
} Unpacking;

static char *path_within(const SkillFile *archive, const char *path)
{
    return text_equal(path, archive->path) ? g_strdup(path)
                                           : g_strconcat(archive->path, "/", path, NULL);
}

static void unpack(Unpacking *unpacking, const SkillFile *archive, guint depth)
{
    if (depth == NESTED_MAX_DEPTH || unpacking->archives++ >= NESTED_MAX_ARCHIVES ||
        unpacking->is_full) {
        gaps_add(
            unpacking->gaps, archive->path,
            "it is past the limits for archives within: %d of them, %d deep, and %zu MiB or %d "
            "files in all",
            NESTED_MAX_ARCHIVES, NESTED_MAX_DEPTH, SKILL_MAX_BYTES / MEBIBYTE, SKILL_MAX_FILES);
        return;
    }
    g_autoptr(SkillSearch) search = nested_search_archive(archive->bytes, archive->path);
    const SkillSource *source = search->sources->pdata[0];
    unpacking->bytes += source->bytes;
    unpacking->is_full = unpacking->bytes > SKILL_MAX_BYTES ||
                         unpacking->files->len + source->members->len > SKILL_MAX_FILES;
    if (unpacking->is_full) {
        unpack(unpacking, archive, depth);
        return;
    }

    g_autoptr(Skill) contents = skill_read_files(source);
    for (guint i = 0; i < contents->gaps->len; i++) {
        const Gap *gap = contents->gaps->pdata[i];
        g_autofree char *path = path_within(archive, gap->file);
        gaps_add(unpacking->gaps, path, "%s", gap->reason);
    }
    guint first = unpacking->files->len, count = contents->files->len;
    g_ptr_array_extend_and_steal(unpacking->files, g_steal_pointer(&contents->files));
    contents->files = skill_files_new();
    for (guint i = first; i < first + count; i++) {
        SkillFile *file = unpacking->files->pdata[i];
        g_autofree char *inner = file->path;
        file->path = g_strconcat(archive->path, "/", inner, NULL);
        if (file->kind == CONTENT_ARCHIVE)
            unpack(unpacking, file, depth + 1);
    }
}

GPtrArray *nested_files(const GPtrArray *files, GPtrArray *gaps)
{
    Unpacking unpacking = {skill_files_new(), gaps};
    for (guint i = 0; i < files->len; i++)
        if (((const SkillFile *)files->pdata[i])->kind == CONTENT_ARCHIVE)
            unpack(&unpacking, files->pdata[i], 0);
    return unpacking.files;
}
