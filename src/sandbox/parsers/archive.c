#include "sandbox/parsers/archive.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/skills/member.h"
#include "sandbox/parsers/gaps.h"
#include "sandbox/values.h"

#define MAX_ARCHIVE_REPLY_BYTES (128 * MEBIBYTE)

/* A file that lies in several skills, one within another, is sent once and named by its number. */
#define MEMBER "(ayubb)"
#define SOURCE "(aya" MEMBER GAPS_TYPE ")"

typedef struct {
    GVariantBuilder list;
    GHashTable *numbers; /* by GBytes, from 1 */
} Contents;

static guint32 content_number(Contents *contents, GBytes *bytes)
{
    if (!g_hash_table_contains(contents->numbers, bytes)) {
        g_variant_builder_add_value(&contents->list, variant_of_gbytes(bytes));
        g_hash_table_insert(contents->numbers, bytes,
                            GUINT_TO_POINTER(g_hash_table_size(contents->numbers) + 1));
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(contents->numbers, bytes)) - 1;
}

static GVariant *variant_of_source(const SkillSource *source, Contents *contents)
{
    GVariantBuilder members;
    g_variant_builder_init(&members, G_VARIANT_TYPE("a" MEMBER));
    for (guint i = 0; i < source->members->len; i++) {
        const Member *member = source->members->pdata[i];
        g_variant_builder_add(&members, "(@ayubb)", variant_of_path(member->path),
                              content_number(contents, member->bytes), member->is_link,
                              member->is_executable);
    }
    return g_variant_new("(@aya" MEMBER "@" GAPS_TYPE ")", variant_of_path(source->relative_path),
                         &members, variant_of_gaps(source->gaps));
}

static GVariant *run(GVariant *request, ChildMemory *memory G_GNUC_UNUSED)
{
    g_autoptr(GBytes) archive = variant_bytes_at(request, 0);
    g_autofree char *name = variant_path_at(request, 1);
    g_autoptr(SkillSearch) search = skill_search_archive(archive, name);

    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Contents contents = {.numbers = numbers};
    g_variant_builder_init(&contents.list, G_VARIANT_TYPE("aay"));
    GVariantBuilder sources;
    g_variant_builder_init(&sources, G_VARIANT_TYPE("a" SOURCE));
    for (guint i = 0; i < search->sources->len; i++)
        g_variant_builder_add_value(&sources,
                                    variant_of_source(search->sources->pdata[i], &contents));
    return g_variant_new("(aaya" SOURCE "@" GAPS_TYPE ")", &contents.list, &sources,
                         variant_of_gaps(search->gaps));
}

const Parser archive_parser = {"archive", "(ayay)", "(aaya" SOURCE GAPS_TYPE ")",
                               MAX_ARCHIVE_REPLY_BYTES, run};

static gboolean stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    for (char **part = parts; *part; part++)
        if (!**part || text_equal(*part, ".."))
            return FALSE;
    return TRUE;
}

static gboolean add_member(SkillSource *source, GVariant *given, GVariant *contents)
{
    g_autofree char *path = variant_path_at(given, 0);
    Member member = {.path = path};
    guint32 number;
    g_variant_get(given, "(@ayubb)", NULL, &number, &member.is_link, &member.is_executable);
    if (!*path || !stays_inside(path) || number >= g_variant_n_children(contents))
        return FALSE;
    g_autoptr(GBytes) bytes = variant_bytes_at(contents, number);
    member.bytes = bytes;
    member.size = g_bytes_get_size(bytes);
    source_add(source, &member);
    return TRUE;
}

static gboolean add_source(SkillSearch *search, const char *name, GVariant *given,
                           GVariant *contents)
{
    g_autofree char *path = variant_path_at(given, 0);
    if (!stays_inside(path) || search->sources->len == ARCHIVE_MAX_SKILLS)
        return FALSE;
    SkillSource *source = skill_search_add(search, name, path);
    source->archive = g_strdup(name);
    g_autoptr(GVariant) members = g_variant_get_child_value(given, 1);
    for (size_t i = 0; i < g_variant_n_children(members); i++) {
        g_autoptr(GVariant) member = g_variant_get_child_value(members, i);
        if (!add_member(source, member, contents))
            return FALSE;
    }
    /* An honest child has already reported whatever source_add() has just found. */
    g_autoptr(GVariant) gaps = g_variant_get_child_value(given, 2);
    if (g_variant_n_children(gaps) > 0)
        g_ptr_array_set_size(source->gaps, 0);
    gaps_add_from(source->gaps, given, 2);
    return TRUE;
}

SkillSearch *skill_search_of_reply(GVariant *reply, const char *name, GError **error)
{
    g_autoptr(SkillSearch) search = skill_search_new();
    g_autoptr(GVariant) contents = g_variant_get_child_value(reply, 0);
    g_autoptr(GVariant) sources = g_variant_get_child_value(reply, 1);
    for (size_t i = 0; i < g_variant_n_children(sources); i++) {
        g_autoptr(GVariant) source = g_variant_get_child_value(sources, i);
        if (!add_source(search, name, source, contents))
            return sandbox_refuse_reply(&archive_parser, error);
    }
    gaps_add_from(search->gaps, reply, 2);
    return g_steal_pointer(&search);
}

SkillSearch *sandbox_search_archive(Sandbox *sandbox, GBytes *archive, const char *name,
                                    GError **error)
{
    GVariant *request =
        g_variant_new("(@ay@ay)", variant_of_gbytes(archive), variant_of_path(name));
    g_autoptr(GVariant) reply =
        sandbox_ask(sandbox, (SandboxRequest){&archive_parser, request}, error);
    return reply ? skill_search_of_reply(reply, name, error) : NULL;
}

SkillSearch *sandbox_search_path(Sandbox *sandbox, const char *path, GError **error)
{
    if (!skill_path_is_archive(path))
        return skill_search_path(path, error);
    g_autoptr(GBytes) archive = file_read(path, ARCHIVE_MAX_UNPACKED_BYTES, error);
    return archive ? sandbox_search_archive(sandbox, archive, path, error) : NULL;
}
