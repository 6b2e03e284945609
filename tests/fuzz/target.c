#include "target.h"

#include "base/json_write.h"
#include "formats/skills/skill.h"

#include <sys/mman.h>
#include <unistd.h>

void fuzz_run(const FuzzTarget *target, const void *bytes, size_t length)
{
    g_autofree char *exact = g_memdup2(bytes, length);
    const char *start = length ? exact : "";
    g_autofree char *text = g_utf8_make_valid(start, (gssize)length);
    target->run(&(FuzzInput){start, length, text});
}

void check_text(char *text)
{
    g_assert_true(!text || g_utf8_validate(text, -1, NULL));
    g_free(text);
}

void check_json(json_t *value)
{
    check_text(json_write(value, JSON_STYLE_CANONICAL));
    json_decref(value);
}

static void assert_stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_assert_false(path[0] == '/' || g_strv_contains((const char *const *)parts, ".."));
}

void check_skill_search(const SkillSearch *search)
{
    for (guint i = 0; i < search->sources->len; i++) {
        const SkillSource *source = search->sources->pdata[i];
        assert_stays_inside(source->relative_path);
        g_autoptr(Skill) skill = skill_read(source);
        for (guint f = 0; f < skill->files->len; f++)
            assert_stays_inside(((const SkillFile *)skill->files->pdata[f])->path);
        check_json(skill_files_json(skill));
    }
}

InputFile input_file(const FuzzInput *input)
{
    InputFile file = {.descriptor = memfd_create("input", MFD_CLOEXEC)};
    g_assert_cmpint(write(file.descriptor, input->bytes, input->length), ==, (gssize)input->length);
    g_snprintf(file.path, sizeof file.path, "/proc/self/fd/%d", file.descriptor);
    return file;
}

void input_file_close(InputFile *file)
{
    close(file->descriptor);
}
