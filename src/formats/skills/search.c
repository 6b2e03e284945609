#include "formats/skills/content.h"
#include "formats/skills/member.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static ContentKind kind_of_file(int descriptor, const char *path)
{
    char head[CONTENT_HEAD_BYTES];
    ssize_t length = pread(descriptor, head, sizeof head, 0);
    g_autofree char *name = g_path_get_basename(path);
    return content_has_archive_name(name) ? CONTENT_ARCHIVE
                                          : content_kind(name, head, (size_t)MAX(length, 0));
}

gboolean skill_path_is_archive(const char *path)
{
    int descriptor = g_file_test(path, G_FILE_TEST_IS_REGULAR)
                         ? open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
                         : -1;
    if (descriptor < 0)
        return FALSE;
    ContentKind kind = kind_of_file(descriptor, path);
    close(descriptor);
    return kind == CONTENT_ARCHIVE;
}

static void search_file(SkillSearch *search, int descriptor, const char *path,
                        const struct stat *status)
{
    g_autofree char *name = g_path_get_basename(path);
    ContentKind kind = kind_of_file(descriptor, path);
    if (kind == CONTENT_ARCHIVE) {
        search_archive_file(search, descriptor, path);
        return;
    }
    if (kind != CONTENT_TEXT)
        return;

    /* The operator named this file, so a link to it is followed. */
    g_autofree char *location = realpath(path, NULL);
    SkillSource *source = skill_search_add(search, path, "");
    source->is_single_file = TRUE;
    source_add(source, &(Member){.path = name,
                                 .location = location ? location : source->path,
                                 .size = (size_t)status->st_size,
                                 .is_executable = (status->st_mode & S_IXUSR) != 0});
}

static SkillSearch *search_path(const char *path, gboolean follows_skills, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    if (!S_ISDIR(status.st_mode) && !S_ISREG(status.st_mode))
        return fail_null(error, ERROR_INPUT, "%s is not a folder, a file or an archive", path);
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));

    SkillSearch *search = skill_search_new();
    if (S_ISDIR(status.st_mode))
        search_folder(search, descriptor, path, follows_skills);
    else
        search_file(search, descriptor, path, &status);
    close(descriptor);
    skill_search_sort(search);
    return search;
}

SkillSearch *skill_search_path(const char *path, GError **error)
{
    return search_path(path, FALSE, error);
}

SkillSearch *skill_search_own_path(const char *path, GError **error)
{
    return search_path(path, TRUE, error);
}
