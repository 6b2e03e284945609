#include "formats/skills/skill.h"

#include "base/text.h"
#include "formats/skills/content.h"
#include "formats/skills/front_matter.h"
#include "formats/skills/member.h"
#include "formats/skills/outline.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

static void file_free(SkillFile *file)
{
    g_free(file->path);
    g_bytes_unref(file->bytes);
    g_free(file);
}

void skill_free(Skill *skill)
{
    if (!skill)
        return;
    g_free(skill->path);
    g_free(skill->encoding);
    g_free(skill->name);
    g_free(skill->title);
    g_free(skill->description);
    g_free(skill->licence);
    g_free(skill->author);
    json_decref(skill->front_matter);
    g_ptr_array_unref(skill->files);
    g_ptr_array_unref(skill->gaps);
    g_free(skill);
}

/* The file may have been swapped for a link or a pipe, or have grown, since it was listed. */
static GBytes *read_from_disk(const Member *member, GPtrArray *gaps)
{
    int descriptor = open(member->location, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    g_autofree char *bytes = g_malloc(member->size + 1);
    size_t length = 0;
    ssize_t got = descriptor < 0 ? -1 : 1;
    while (got > 0 && length <= member->size) {
        got = read(descriptor, bytes + length, member->size + 1 - length);
        length += (size_t)MAX(got, 0);
    }
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);

    if (got < 0)
        gaps_add(gaps, member->path, "it cannot be read: %s", g_strerror(cause));
    else if (length != member->size)
        gaps_add(gaps, member->path, "it changed while it was being read");
    else
        return g_bytes_new_take(g_steal_pointer(&bytes), length);
    return NULL;
}

GPtrArray *skill_files_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)file_free);
}

static SkillFile *add_of_kind(GPtrArray *files, const char *path, GBytes *bytes, ContentKind kind)
{
    SkillFile *file = g_new0(SkillFile, 1);
    file->path = g_strdup(path);
    file->kind = kind;
    file->bytes = kind == CONTENT_TEXT ? content_without_crlf(bytes) : g_bytes_ref(bytes);
    file->digest = digest_bytes(g_bytes_get_data(file->bytes, NULL), g_bytes_get_size(file->bytes));
    g_ptr_array_add(files, file);
    return file;
}

SkillFile *skill_files_add(GPtrArray *files, const char *path, GBytes *bytes)
{
    return add_of_kind(files, path, bytes,
                       content_kind(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes)));
}

static void add_file(Skill *skill, const Member *member)
{
    g_autoptr(GBytes) bytes =
        member->bytes ? g_bytes_ref(member->bytes) : read_from_disk(member, skill->gaps);
    if (!bytes)
        return;
    SkillFile *file = member->is_link ? add_of_kind(skill->files, member->path, bytes, CONTENT_LINK)
                                      : skill_files_add(skill->files, member->path, bytes);
    file->is_executable = member->is_executable;
}

static int compare_files(const void *a, const void *b)
{
    return strcmp((*(const SkillFile *const *)a)->path, (*(const SkillFile *const *)b)->path);
}

/* The input is what `sha256sum --zero` prints, but that a link has `@` before its name. */
static Digest digest_files(const GPtrArray *files)
{
    g_autoptr(Hasher) hasher = hasher_new();
    for (guint i = 0; i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        hasher_add(hasher, file->digest.hex, strlen(file->digest.hex));
        hasher_add(hasher, file->kind == CONTENT_LINK ? " @" : "  ", 2);
        hasher_add(hasher, file->path, strlen(file->path) + 1);
    }
    return hasher_finish(hasher);
}

static const SkillFile *find_manifest(const Skill *skill, const SkillSource *source)
{
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        if (file->kind == CONTENT_TEXT && (source->is_single_file || is_manifest_name(file->path)))
            return file;
    }
    return NULL;
}

/* NULL at the top of an archive, and for a lone file that is not a SKILL.md. */
static char *folder_name(const SkillSource *source)
{
    if (*source->relative_path)
        return g_path_get_basename(source->relative_path);
    if (source->archive)
        return NULL;
    g_autofree char *absolute = g_canonicalize_filename(source->path, NULL);
    g_autofree char *last = g_path_get_basename(absolute);
    if (!source->is_single_file)
        return g_steal_pointer(&last);
    g_autofree char *folder = g_path_get_dirname(absolute);
    return is_manifest_name(last) ? g_path_get_basename(folder) : NULL;
}

static char *field_text(const json_t *fields, const char *key)
{
    const char *text = member_text(fields, key);
    if (!text)
        text = member_text(member_get(fields, "metadata"), key);
    g_autofree char *trimmed = text ? text_trim(text) : NULL;
    return text_is_empty(trimmed) ? NULL : g_steal_pointer(&trimmed);
}

GBytes *skill_manifest_bytes(const Skill *skill, const SkillSource *source)
{
    const SkillFile *manifest = find_manifest(skill, source);
    return manifest ? g_bytes_ref(manifest->bytes) : g_bytes_new_static("", 0);
}

/* `end` if there is none. */
static const char *byte_from(const char *at, const char *end, char byte)
{
    const char *found = at < end ? memchr(at, byte, (size_t)(end - at)) : NULL;
    return found ? found : end;
}

/* Word processors and web pages put no-break spaces where the author typed plain ones. */
static GString *with_plain_spaces(GBytes *utf8)
{
    size_t length;
    const char *at = g_bytes_get_data(utf8, &length);
    GString *plain = g_string_sized_new(length);
    const char *end = at + length;
    /* The two bytes that such a space begins with, and where each is next. */
    const char *latin = byte_from(at, end, '\xC2'), *general = byte_from(at, end, '\xE2');
    for (const char *next; (next = MIN(latin, general)) < end;) {
        if (g_unichar_type(g_utf8_get_char(next)) == G_UNICODE_SPACE_SEPARATOR) {
            g_string_append_c(g_string_append_len(plain, at, next - at), ' ');
            at = g_utf8_next_char(next);
        }
        *(next == latin ? &latin : &general) = byte_from(next + 1, end, *next);
    }
    g_string_append_len(plain, at, end - at);
    return plain;
}

SkillManifest skill_manifest_read(GBytes *bytes, const char *encoding)
{
    g_autoptr(GBytes) utf8 = content_as_utf8(bytes, encoding, NULL);
    g_autoptr(GString) plain = with_plain_spaces(utf8);
    const char *text = plain->str;
    size_t length = plain->len;

    FrontMatter front = front_matter_read(text, length);
    SkillManifest manifest = {front.fields};
    manifest.title = outline_read(&manifest.outline, front.fields, text + front.body_offset,
                                  length - front.body_offset);
    manifest.outline.front_matter = front.state;
    return manifest;
}

void skill_take_manifest(Skill *skill, const SkillSource *source, SkillManifest manifest)
{
    skill->front_matter = manifest.fields;
    skill->title = manifest.title;
    skill->outline = manifest.outline;
    skill->name = field_text(manifest.fields, "name");
    skill->description = field_text(manifest.fields, "description");
    skill->licence = field_text(manifest.fields, "license");
    skill->author = field_text(manifest.fields, "author");

    g_autofree char *folder = folder_name(source);
    skill->outline.has_valid_name = outline_name_is_valid(skill->name, folder);
    if (!skill->name) {
        g_autofree char *last = g_path_get_basename(source->path);
        skill->name = g_utf8_make_valid(folder ? folder : last, -1);
    }
}

Skill *skill_new(void)
{
    Skill *skill = g_new0(Skill, 1);
    skill->files = skill_files_new();
    skill->gaps = gaps_new();
    return skill;
}

Skill *skill_read_files(const SkillSource *source)
{
    Skill *skill = skill_new();
    skill->path = g_strdup(source->path);
    skill->encoding = g_strdup(source->encoding);
    gaps_add_all(skill->gaps, source->gaps);
    for (guint i = 0; i < source->members->len; i++)
        add_file(skill, source->members->pdata[i]);
    g_ptr_array_sort(skill->files, compare_files);
    skill->digest = digest_files(skill->files);
    return skill;
}

Skill *skill_read(const SkillSource *source)
{
    Skill *skill = skill_read_files(source);
    g_autoptr(GBytes) bytes = skill_manifest_bytes(skill, source);
    skill_take_manifest(skill, source, skill_manifest_read(bytes, skill->encoding));
    return skill;
}

json_t *skill_files_json(const Skill *skill)
{
    json_t *list = json_array();
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        json_array_append_new(list, json_pack("{so ss sI}", "path", json_text(file->path), "digest",
                                              file->digest.hex, "bytes",
                                              (json_int_t)g_bytes_get_size(file->bytes)));
    }
    return list;
}

gboolean skill_has_licence_file(const Skill *skill)
{
    static const char *const names[] = {"LICENSE", "LICENCE", "COPYING"};
    for (guint i = 0; i < skill->files->len; i++) {
        const char *path = ((const SkillFile *)skill->files->pdata[i])->path;
        for (size_t j = 0; j < G_N_ELEMENTS(names); j++)
            if (!strchr(path, '/') && g_ascii_strncasecmp(path, names[j], strlen(names[j])) == 0)
                return TRUE;
    }
    return FALSE;
}
