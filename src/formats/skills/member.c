#include "formats/skills/member.h"

#include "base/text.h"

#include <string.h>

static void gap_free(Gap *gap)
{
    g_free(gap->file);
    g_free(gap->reason);
    g_free(gap);
}

GPtrArray *gaps_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)gap_free);
}

void gaps_add(GPtrArray *gaps, const char *file, const char *format, ...)
{
    if (gaps->len >= SKILL_MAX_FILES)
        return;
    Gap *gap = g_new(Gap, 1);
    gap->file = g_strdup(file);
    va_list arguments;
    va_start(arguments, format);
    gap->reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(gaps, gap);
}

void gaps_add_all(GPtrArray *gaps, const GPtrArray *more)
{
    for (guint i = 0; i < more->len; i++) {
        const Gap *gap = more->pdata[i];
        gaps_add(gaps, gap->file, "%s", gap->reason);
    }
}

void gaps_add_too_large(GPtrArray *gaps, const char *file)
{
    gaps_add(gaps, file, "it is larger than the limit of %zu MiB for a file",
             SKILL_MAX_FILE_BYTES / MEBIBYTE);
}

static void member_free(Member *member)
{
    g_free(member->path);
    g_free(member->location);
    g_bytes_unref(member->bytes);
    g_free(member);
}

static void source_free(SkillSource *source)
{
    g_free(source->path);
    g_free(source->relative_path);
    g_free(source->archive);
    g_ptr_array_unref(source->members);
    g_ptr_array_unref(source->gaps);
    g_free(source);
}

SkillSearch *skill_search_new(void)
{
    SkillSearch *search = g_new(SkillSearch, 1);
    search->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
    search->gaps = gaps_new();
    return search;
}

void skill_search_free(SkillSearch *search)
{
    if (!search)
        return;
    g_ptr_array_unref(search->sources);
    g_ptr_array_unref(search->gaps);
    g_free(search);
}

void skill_search_set_encoding(SkillSearch *search, const char *encoding)
{
    for (guint i = 0; i < search->sources->len; i++)
        ((SkillSource *)search->sources->pdata[i])->encoding = encoding;
}

static int compare_sources(const void *a, const void *b)
{
    return strcmp((*(const SkillSource *const *)a)->path, (*(const SkillSource *const *)b)->path);
}

void skill_search_sort(SkillSearch *search)
{
    g_ptr_array_sort(search->sources, compare_sources);
}

SkillSource *skill_search_add(SkillSearch *search, const char *searched, const char *relative_path)
{
    SkillSource *source = g_new0(SkillSource, 1);
    source->path = g_build_filename(searched, relative_path, NULL);
    source->relative_path = g_strdup(relative_path);
    source->members = g_ptr_array_new_with_free_func((GDestroyNotify)member_free);
    source->gaps = gaps_new();
    g_ptr_array_add(search->sources, source);
    return source;
}

gboolean is_manifest_name(const char *name)
{
    return g_ascii_strcasecmp(name, "SKILL.md") == 0;
}

gboolean is_housekeeping_name(const char *name)
{
    return text_equal(name, ".git") || text_equal(name, "__MACOSX") ||
           text_equal(name, ".DS_Store");
}

gboolean is_inert_name(const char *name)
{
    static const char *const endings[] = {".js.map",  ".mjs.map", ".cjs.map", ".ts.map", ".mts.map",
                                          ".cts.map", ".css.map", ".d.ts",    ".d.mts",  ".d.cts"};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        if (g_str_has_suffix(name, endings[i]))
            return TRUE;
    return FALSE;
}

gboolean link_leaves(const char *path, const char *target)
{
    if (*target == '/')
        return TRUE;
    int depth = 0;
    for (const char *at = path; *at; at++)
        depth += *at == '/';

    gboolean descended = FALSE;
    g_auto(GStrv) parts = g_strsplit(target, "/", -1);
    for (char **part = parts; *part; part++) {
        if (!text_equal(*part, ".."))
            descended |= **part && !text_equal(*part, ".");
        else if (descended || --depth < 0) /* the name before a ".." may itself be a link */
            return TRUE;
    }
    return FALSE;
}

const char *source_inner_path(const SkillSource *source, const char *path)
{
    size_t length = strlen(source->relative_path);
    return length ? path + length + 1 : path;
}

static gboolean admit(SkillSource *source, const Member *member)
{
    const char *whole = source->is_package ? "package" : "skill";
    guint most_files = source->is_package ? PACKAGE_MAX_FILES : SKILL_MAX_FILES;
    if (member->is_link) {
        g_autofree char *target = g_strndup(g_bytes_get_data(member->bytes, NULL), member->size);
        if (!target || link_leaves(member->path, target))
            gaps_add(source->gaps, member->path, "it is a link that points outside the %s", whole);
    }
    if (member->size > SKILL_MAX_FILE_BYTES)
        gaps_add_too_large(source->gaps, member->path);
    else if (source->members->len >= most_files)
        gaps_add(source->gaps, member->path, "the %s has more than the limit of %u files", whole,
                 most_files);
    else if (source->bytes + member->size > SKILL_MAX_BYTES)
        gaps_add(source->gaps, member->path, "the %s is larger than the limit of %zu MiB", whole,
                 SKILL_MAX_BYTES / MEBIBYTE);
    else
        return TRUE;
    return FALSE;
}

void source_add(SkillSource *source, const Member *member)
{
    if (!admit(source, member))
        return;
    Member *copy = g_memdup2(member, sizeof *member);
    copy->path = g_strdup(member->path);
    copy->location = g_strdup(member->location);
    copy->bytes = member->bytes ? g_bytes_ref(member->bytes) : NULL;
    source->bytes += member->size;
    g_ptr_array_add(source->members, copy);
}
