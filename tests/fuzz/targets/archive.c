/* Zip and tar archives, and the skills in them. */
#include "target.h"

#include "formats/skill/skill.h"

static void assert_stays_inside(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    g_assert_false(path[0] == '/' || g_strv_contains((const char *const *)parts, ".."));
}

static void run(const FuzzInput *input)
{
    g_autoptr(GBytes) archive = g_bytes_new_static(input->bytes, input->length);
    g_autoptr(SkillSearch) search = skill_search_archive(archive, "archive");
    for (guint i = 0; i < search->sources->len; i++) {
        const SkillSource *source = search->sources->pdata[i];
        assert_stays_inside(source->relative_path);
        g_autoptr(Skill) skill = skill_read(source);
        for (guint f = 0; f < skill->files->len; f++)
            assert_stays_inside(((const SkillFile *)skill->files->pdata[f])->path);
        check_json(skill_files_json(skill));
    }
}

const FuzzTarget archive_target = {"archive", run};
