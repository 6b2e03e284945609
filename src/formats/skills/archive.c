/* Zip and tar archives, read in memory. The first pass learns which folders are skills, so that the
 * second need keep only their files. */
#include "base/text.h"
#include "formats/skills/content.h"
#include "formats/skills/member.h"

#include <libarchive_on_demand.h>
#include <locale.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BLOCK_BYTES (64 * 1024)
#define MAX_PATH_BYTES 1024
#define MAX_ARCHIVE_GAPS 20 /* each is repeated for every skill */

typedef struct archive Reader;
typedef struct archive_entry ArchiveEntry;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reader, archive_read_free)

typedef struct {
    const char *name;
    GBytes *bytes; /* or else: */
    int descriptor;
    gboolean is_package;
    const char *lone_name; /* of the file, if this is one compressed file and no archive; or NULL */

    SkillSearch *search;
    GTree *skills;   /* folder to SkillSource */
    GTree *seen;     /* paths within skills */
    GPtrArray *gaps; /* of the archive as a whole */
    size_t kept;
    guint64 unpacked;
} Unpacking;

/* Gives FALSE to end the pass. */
typedef gboolean (*Visitor)(Unpacking *unpacking, Reader *reader, ArchiveEntry *entry);

static void add_archive_gap(Unpacking *unpacking, const char *file, const char *reason)
{
    if (unpacking->gaps->len < MAX_ARCHIVE_GAPS)
        gaps_add(unpacking->gaps, file, "%s", reason);
}

static void add_damage(Unpacking *unpacking, Reader *reader)
{
    const char *cause = archive_error_string(reader);
    gaps_add(unpacking->gaps, unpacking->name, "it is damaged, or not a zip or tar archive: %s",
             cause ? cause : "it ends early");
}

static gboolean open_reader(Unpacking *unpacking, Reader *reader)
{
    /* A zip's central directory is what unpacking tools trust, so it is what must be scanned. */
    archive_read_support_format_zip_seekable(reader);
    archive_read_support_format_tar(reader);
    if (unpacking->lone_name)
        archive_read_support_format_raw(reader);
    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    if (!unpacking->bytes)
        return lseek(unpacking->descriptor, 0, SEEK_SET) == 0 &&
               archive_read_open_fd(reader, unpacking->descriptor, BLOCK_BYTES) == ARCHIVE_OK;
    size_t size;
    const void *data = g_bytes_get_data(unpacking->bytes, &size);
    return archive_read_open_memory(reader, data, size) == ARCHIVE_OK;
}

static gboolean count_unpacked(Unpacking *unpacking, guint64 bytes)
{
    unpacking->unpacked += MIN(bytes, ARCHIVE_MAX_UNPACKED_BYTES + 1);
    if (unpacking->unpacked <= ARCHIVE_MAX_UNPACKED_BYTES)
        return TRUE;
    gaps_add(unpacking->gaps, unpacking->name, "it unpacks to more than the limit of %zu MiB",
             ARCHIVE_MAX_UNPACKED_BYTES / MEBIBYTE);
    return FALSE;
}

static gboolean is_zip(Reader *reader)
{
    return (archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

static void run_pass(Unpacking *unpacking, Visitor visit)
{
    g_ptr_array_set_size(unpacking->gaps, 0);
    unpacking->unpacked = 0;
    g_autoptr(Reader) reader = archive_read_new();
    if (!open_reader(unpacking, reader)) {
        add_damage(unpacking, reader);
        return;
    }
    if (archive_filter_count(reader) > 2) {
        add_archive_gap(unpacking, unpacking->name, "it is compressed more than once");
        return;
    }
    for (int count = 0; count < ARCHIVE_MAX_ENTRIES; count++) {
        ArchiveEntry *entry;
        la_int64_t before = archive_filter_bytes(reader, 0);
        int status = archive_read_next_header(reader, &entry);
        if (status == ARCHIVE_EOF)
            return;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            add_damage(unpacking, reader);
            return;
        }
        if (archive_format(reader) == ARCHIVE_FORMAT_RAW && archive_filter_count(reader) < 2) {
            add_archive_gap(unpacking, unpacking->name,
                            "it is damaged, or not a zip or tar archive");
            return;
        }
        if (archive_format(reader) == ARCHIVE_FORMAT_RAW)
            archive_entry_set_pathname(entry, unpacking->lone_name);
        /* A tar entry has to be unpacked even to be passed over, and so has its header. */
        guint64 header = (guint64)(archive_filter_bytes(reader, 0) - before);
        if (!is_zip(reader) &&
            !count_unpacked(unpacking, header + (guint64)archive_entry_size(entry)))
            return;
        if (!visit(unpacking, reader, entry))
            return;
        if (archive_read_data_skip(reader) == ARCHIVE_FATAL) {
            add_damage(unpacking, reader);
            return;
        }
    }
    gaps_add(unpacking->gaps, unpacking->name, "it has more than the limit of %d entries",
             ARCHIVE_MAX_ENTRIES);
}

static const char *path_fault(const char *written, char **parts)
{
    if (*written == '/' || *written == '\\' || (*written && written[1] == ':') ||
        g_strv_contains((const char *const *)parts, ".."))
        return "its path escapes the archive";
    return g_strv_length(parts) > SEARCH_MAX_DEPTH + 1 ? TOO_DEEP : NULL;
}

/* The entry's path in its plainest form, or NULL for one to pass over. */
static char *entry_path(Unpacking *unpacking, ArchiveEntry *entry)
{
    const char *written = archive_entry_pathname(entry);
    if (!written || strlen(written) > MAX_PATH_BYTES) {
        add_archive_gap(unpacking, unpacking->name, "an entry's name is unreadable or too long");
        return NULL;
    }
    g_auto(GStrv) parts = g_strsplit_set(written, "/\\", -1);
    const char *fault = path_fault(written, parts);
    if (fault) {
        add_archive_gap(unpacking, written, fault);
        return NULL;
    }
    if (archive_entry_filetype(entry) == AE_IFDIR)
        return NULL;
    g_autoptr(GString) path = g_string_new(NULL);
    for (char **part = parts; *part; part++) {
        if (unpacking->is_package ? !part[1] && is_inert_name(*part) : is_housekeeping_name(*part))
            return NULL;
        if (**part && !text_equal(*part, "."))
            g_string_append_printf(path, "%s%s", path->len ? "/" : "", *part);
    }
    return path->len ? g_strdup(path->str) : NULL;
}

static gboolean note_skill(Unpacking *unpacking, G_GNUC_UNUSED Reader *reader, ArchiveEntry *entry)
{
    g_autofree char *path = entry_path(unpacking, entry);
    if (!path)
        return TRUE;
    const char *slash = strrchr(path, '/');
    if (!is_manifest_name(slash ? slash + 1 : path))
        return TRUE;
    g_autofree char *folder = g_strndup(path, slash ? (size_t)(slash - path) : 0);
    if (g_tree_lookup(unpacking->skills, folder))
        return TRUE;
    if (g_tree_nnodes(unpacking->skills) == ARCHIVE_MAX_SKILLS) {
        gaps_add(unpacking->search->gaps, unpacking->name,
                 "it holds more than the limit of %d skills", ARCHIVE_MAX_SKILLS);
        return FALSE;
    }
    SkillSource *source = skill_search_add(unpacking->search, unpacking->name, folder);
    source->archive = g_strdup(unpacking->name);
    g_tree_insert(unpacking->skills, source->relative_path, source);
    return TRUE;
}

static GPtrArray *enclosing_skills(Unpacking *unpacking, const char *path)
{
    GPtrArray *sources = g_ptr_array_new();
    for (const char *end = path; end; end = strchr(end + 1, '/')) {
        g_autofree char *folder = g_strndup(path, (size_t)(end - path));
        SkillSource *source = g_tree_lookup(unpacking->skills, folder);
        if (source)
            g_ptr_array_add(sources, source);
    }
    return sources;
}

/* At most one block more than a file may hold, whatever size the entry claims. NULL if damaged. */
static GBytes *read_content(Reader *reader)
{
    g_autoptr(GByteArray) content = g_byte_array_new();
    guint8 block[BLOCK_BYTES];
    while (content->len <= SKILL_MAX_FILE_BYTES) {
        la_ssize_t length = archive_read_data(reader, block, sizeof block);
        if (length < 0)
            return NULL;
        if (length == 0)
            break;
        g_byte_array_append(content, block, (guint)length);
    }
    return g_bytes_new(content->data, content->len);
}

/* Fills in `member`, or gives the reason why not. */
static const char *read_member(Unpacking *unpacking, Reader *reader, ArchiveEntry *entry,
                               Member *member)
{
    const char *target = archive_entry_symlink(entry);
    member->size = (size_t)archive_entry_size(entry);
    member->is_executable = (archive_entry_perm(entry) & S_IXUSR) != 0;
    member->is_link = target != NULL;
    if (archive_entry_hardlink(entry))
        return "it is a hard link";
    if (archive_entry_is_encrypted(entry))
        return "it is encrypted";
    if (!target && archive_entry_filetype(entry) != AE_IFREG)
        return "it is not a regular file";
    if (!target && member->size > SKILL_MAX_FILE_BYTES)
        return NULL; /* for source_add to refuse */

    member->bytes = target ? g_bytes_new(target, strlen(target)) : read_content(reader);
    if (!member->bytes) {
        /* Damage may come to light only after a whole file's worth of work. */
        unpacking->unpacked += SKILL_MAX_FILE_BYTES;
        return "it is damaged";
    }
    member->size = g_bytes_get_size(member->bytes);
    unpacking->kept += member->size;
    return NULL;
}

static gboolean keep_member(Unpacking *unpacking, Reader *reader, ArchiveEntry *entry)
{
    g_autofree char *path = entry_path(unpacking, entry);
    g_autoptr(GPtrArray) sources = path ? enclosing_skills(unpacking, path) : NULL;
    if (!sources || sources->len == 0)
        return TRUE;
    if (g_tree_lookup_extended(unpacking->seen, path, NULL, NULL))
        add_archive_gap(unpacking, path, "the archive has two entries of this name");
    g_tree_insert(unpacking->seen, g_strdup(path), NULL);
    unpacking->kept += strlen(path) * sources->len;

    Member member = {0};
    const char *fault = read_member(unpacking, reader, entry, &member);
    g_autoptr(GBytes) bytes = member.bytes;
    if (unpacking->kept > SKILL_MAX_BYTES) {
        gaps_add(unpacking->gaps, unpacking->name, "%s to more than the limit of %zu MiB",
                 unpacking->is_package ? "it unpacks" : "its skills unpack",
                 SKILL_MAX_BYTES / MEBIBYTE);
        return FALSE;
    }
    for (guint i = 0; i < sources->len; i++) {
        SkillSource *source = sources->pdata[i];
        g_autofree char *inner = g_strdup(source_inner_path(source, path));
        member.path = inner;
        if (fault)
            gaps_add(source->gaps, inner, "%s", fault);
        else
            source_add(source, &member);
    }
    return count_unpacked(unpacking, 0);
}

static int compare_paths(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    return strcmp(a, b);
}

static void search_archive(Unpacking unpacking)
{
    g_autoptr(GTree) skills = g_tree_new_full(compare_paths, NULL, NULL, NULL);
    g_autoptr(GTree) seen = g_tree_new_full(compare_paths, NULL, g_free, NULL);
    g_autoptr(GPtrArray) gaps = gaps_new();
    unpacking.skills = skills;
    unpacking.seen = seen;
    unpacking.gaps = gaps;

    /* libarchive gives names in the thread's character set, and drops those that it lacks. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t before = uselocale(utf8);
    if (unpacking.is_package) {
        SkillSource *whole = skill_search_add(unpacking.search, unpacking.name, "");
        whole->is_package = TRUE;
        g_tree_insert(skills, whole->relative_path, whole);
    } else {
        run_pass(&unpacking, note_skill);
    }
    GPtrArray *sources = unpacking.search->sources;
    if (sources->len)
        run_pass(&unpacking, keep_member);
    uselocale(before);
    if (utf8)
        freelocale(utf8);

    /* What was not read may have belonged to any of the skills. */
    for (guint i = 0; i < sources->len; i++)
        gaps_add_all(((SkillSource *)sources->pdata[i])->gaps, gaps);
    if (sources->len == 0)
        gaps_add_all(unpacking.search->gaps, gaps);
}

void search_archive_file(SkillSearch *search, int descriptor, const char *path)
{
    search_archive((Unpacking){.name = path, .descriptor = descriptor, .search = search});
}

SkillSearch *skill_search_archive(GBytes *archive, const char *name)
{
    SkillSearch *search = skill_search_new();
    search_archive((Unpacking){.name = name, .bytes = archive, .search = search});
    skill_search_sort(search);
    return search;
}

static SkillSearch *search_whole(GBytes *archive, const char *name, const char *lone_name)
{
    SkillSearch *search = skill_search_new();
    search_archive((Unpacking){.name = name,
                               .bytes = archive,
                               .is_package = TRUE,
                               .lone_name = lone_name,
                               .search = search});
    return search;
}

SkillSearch *package_search_archive(GBytes *archive, const char *name)
{
    return search_whole(archive, name, NULL);
}

SkillSearch *nested_search_archive(GBytes *archive, const char *name)
{
    g_autofree char *inner = g_path_get_basename(name);
    char *suffix = strrchr(inner, '.');
    if (suffix && suffix != inner && content_has_archive_name(inner))
        *suffix = '\0';
    gboolean claims_tar = g_str_has_suffix(name, ".tgz") || g_str_has_suffix(inner, ".tar");
    return search_whole(archive, name, claims_tar ? NULL : inner);
}
