/* The scanner with its built-in rules, with and without its sieve, and each of its decoders. */
#include "scanning.h"
#include "target.h"

#include "formats/skills/member.h"
#include "scan/decode.h"

static void scan_as(const FuzzInput *input, char *name)
{
    g_autoptr(GBytes) bytes = g_bytes_new(input->bytes, input->length);
    g_autoptr(SkillSearch) search = skill_search_new();
    SkillSource *source = skill_search_add(search, "skill", "");
    source_add(source, &(Member){.path = name, .bytes = bytes, .size = input->length});
    g_autoptr(Skill) skill = skill_read(source);
    g_autoptr(SkillScan) scan = scanner_scan_skill(shared_scanner(), skill);
    check_json(skill_scan_json(scan));

    g_autoptr(SkillScan) plain = scanner_scan_skill(shared_scanner_without_sieve(), skill);
    g_autoptr(json_t) sieved = skill_scan_json(scan);
    g_autoptr(json_t) unsieved = skill_scan_json(plain);
    if (skill_scan_is_complete(scan) && skill_scan_is_complete(plain))
        g_assert_true(json_equal(sieved, unsieved));
}

static void run(const FuzzInput *input)
{
    static const char *const decoders[] = {"base64",  "hex",         "numbers", "tags",
                                           "escapes", "look-alikes", "rot13",   "splits"};
    for (size_t i = 0; i < G_N_ELEMENTS(decoders); i++) {
        gboolean is_whole;
        GString *decoded =
            decoder_run(decoder_named(decoders[i]), input->text, strlen(input->text), &is_whole);
        check_text(g_string_free(decoded, FALSE));
    }
    char prose[] = "SKILL.md", script[] = "run.sh";
    scan_as(input, g_str_has_prefix(input->text, "#!") ? script : prose);
}

const FuzzTarget scan_target = {"scan", run};
