#include "sandbox/parsers/skill.h"

#include "base/text.h"
#include "sandbox/parsers/findings.h"
#include "sandbox/parsers/gaps.h"
#include "sandbox/values.h"

#define MAX_SKILL_REPLY_BYTES (16 * MEBIBYTE)
#define FAILURE_PREFIX "error: "
#define FILE_TYPE "(ayayu)"

gboolean skill_manifest_is_unread(const Skill *skill)
{
    const Gap *last = skill->gaps->len > 0 ? skill->gaps->pdata[skill->gaps->len - 1] : NULL;
    return last && g_str_has_prefix(last->reason, FAILURE_PREFIX);
}

static gboolean leave_gap(GPtrArray *gaps, const GError *fault, GError **error)
{
    if (g_error_matches(fault, SANDBOX_ERROR, SANDBOX_CANNOT_START)) {
        g_propagate_error(error, g_error_copy(fault));
        return FALSE;
    }
    gaps_add(gaps, "SKILL.md", FAILURE_PREFIX "%s", fault->message);
    return TRUE;
}

static GVariant *read_manifest(GVariant *request, ChildMemory *memory G_GNUC_UNUSED)
{
    g_autoptr(GBytes) bytes = variant_bytes_at(request, 0);
    const char *encoding;
    g_variant_get_child(request, 1, "m&s", &encoding);
    SkillManifest manifest = skill_manifest_read(bytes, encoding);
    g_autoptr(json_t) outline = skill_outline_json(&manifest.outline);
    GVariant *reply = g_variant_new("(@s@s@ms)", variant_of_json(manifest.fields),
                                    variant_of_json(outline), variant_of_text(manifest.title));
    json_decref(manifest.fields);
    g_free(manifest.title);
    return reply;
}

const Parser manifest_parser = {"YAML", "(ayms)", "(ssms)", MAX_SKILL_REPLY_BYTES, read_manifest};

SkillManifest skill_manifest_of_reply(GVariant *reply, GError **error)
{
    const char *fields_text, *outline_text, *title;
    g_variant_get(reply, "(&s&sm&s)", &fields_text, &outline_text, &title);
    g_autoptr(json_t) fields = json_parse(fields_text, -1, NULL);
    g_autoptr(json_t) outline = json_parse(outline_text, -1, NULL);
    if (!json_is_object(fields) || !outline)
        return (SkillManifest){sandbox_refuse_reply(&manifest_parser, error)};
    return (SkillManifest){g_steal_pointer(&fields), g_strdup(title),
                           skill_outline_from_json(outline)};
}

Skill *sandbox_read_skill(Sandbox *sandbox, const SkillSource *source, GError **error)
{
    g_autoptr(Skill) skill = skill_read_files(source);
    g_autoptr(GBytes) bytes = skill_manifest_bytes(skill, source);
    SandboxRequest request = {&manifest_parser,
                              g_variant_new("(@ayms)", variant_of_gbytes(bytes), skill->encoding)};
    g_autoptr(GError) fault = NULL;
    g_autoptr(GVariant) reply = sandbox_ask(sandbox, request, &fault);
    SkillManifest manifest = reply ? skill_manifest_of_reply(reply, &fault) : (SkillManifest){0};
    if (fault && !leave_gap(skill->gaps, fault, error))
        return NULL;
    if (fault)
        manifest.fields = json_object();
    skill_take_manifest(skill, source, manifest);
    return g_steal_pointer(&skill);
}

/* Compiling its patterns takes longer than most scans, so it is kept. */
const Scanner *child_scanner(ChildMemory *memory, const char *recipe)
{
    if (!text_equal(memory->scanner_recipe, recipe)) {
        g_autoptr(json_t) parsed = json_parse(recipe, -1, NULL);
        scanner_free(memory->scanner);
        g_free(memory->scanner_recipe);
        memory->scanner = scanner_from_recipe(parsed, NULL);
        memory->scanner_recipe = g_strdup(recipe);
    }
    return memory->scanner;
}

/* With all that a scan or a waiver looks at. */
static Skill *skill_of_request(GVariant *request)
{
    Skill *skill = skill_new();
    const char *digest;
    g_autoptr(GVariant) files = NULL;
    g_variant_get(request, "(&s@ays&s@a" FILE_TYPE "msms)", NULL, NULL, &skill->name, &digest,
                  &files, &skill->encoding, &skill->description);
    skill->path = variant_path_at(request, 1);
    g_strlcpy(skill->digest.hex, digest, sizeof skill->digest.hex);
    for (size_t i = 0; i < g_variant_n_children(files); i++) {
        g_autoptr(GVariant) given = g_variant_get_child_value(files, i);
        guint32 kind;
        g_variant_get_child(given, 2, "u", &kind);
        SkillFile file = {variant_path_at(given, 0), kind, .bytes = variant_bytes_at(given, 1)};
        g_ptr_array_add(skill->files, g_memdup2(&file, sizeof file));
    }
    return skill;
}

static GVariant *run_scan(GVariant *request, ChildMemory *memory)
{
    const char *recipe;
    g_variant_get_child(request, 0, "&s", &recipe);
    g_autoptr(Skill) skill = skill_of_request(request);
    g_autoptr(SkillScan) result = scanner_scan_skill(child_scanner(memory, recipe), skill);
    g_autoptr(json_t) behaviour = behaviour_json(result->behaviour);
    return g_variant_new("(@s@s@" GAPS_TYPE "@" GAPS_TYPE "@s)",
                         variant_of_findings(result->findings), variant_of_findings(result->waived),
                         variant_of_gaps(result->gaps), variant_of_gaps(result->not_analysed),
                         variant_of_json(behaviour));
}

const Parser scan_parser = {"skill", "(sayssa" FILE_TYPE "msms)", "(ss" GAPS_TYPE GAPS_TYPE "s)",
                            MAX_SKILL_REPLY_BYTES, run_scan};

static SandboxRequest scan_request(const Scanner *scanner, const Skill *skill)
{
    GVariantBuilder files;
    g_variant_builder_init(&files, G_VARIANT_TYPE("a" FILE_TYPE));
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        GVariant *bytes = file->kind == CONTENT_TEXT || file->kind == CONTENT_ARCHIVE
                              ? variant_of_gbytes(file->bytes)
                              : variant_of_bytes("", 0);
        g_variant_builder_add(&files, "(@ay@ayu)", variant_of_path(file->path), bytes, file->kind);
    }
    const json_t *recipe = scanner_recipe(scanner);
    GVariant *value = g_variant_new("(@s@ayssa" FILE_TYPE "msms)", variant_of_json(recipe),
                                    variant_of_path(skill->path), skill->name, skill->digest.hex,
                                    &files, skill->encoding, skill->description);
    return (SandboxRequest){&scan_parser, value, member_number(recipe, "seconds", 0)};
}

gboolean skill_scan_add_reply(SkillScan *scan, GVariant *reply, GError **error)
{
    if (!findings_add_from(scan->findings, reply, 0) ||
        !findings_add_from(scan->waived, reply, 1)) {
        sandbox_refuse_reply(&scan_parser, error);
        return FALSE;
    }
    gaps_add_from(scan->gaps, reply, 2);
    gaps_add_from(scan->not_analysed, reply, 3);
    const char *text;
    g_variant_get_child(reply, 4, "&s", &text);
    g_autoptr(json_t) given = json_parse(text, -1, NULL);
    g_autoptr(Behaviour) behaviour = behaviour_from_json(given);
    behaviour_add_all(scan->behaviour, behaviour);
    return TRUE;
}

SkillScan *sandbox_scan_skill(Sandbox *sandbox, const Scanner *scanner, const Skill *skill,
                              GError **error)
{
    g_autoptr(SkillScan) scan = skill_scan_new();
    gaps_add_all(scan->gaps, skill->gaps);

    g_autoptr(GError) fault = NULL;
    g_autoptr(GVariant) reply = sandbox_ask(sandbox, scan_request(scanner, skill), &fault);
    gboolean is_scanned = reply && skill_scan_add_reply(scan, reply, &fault);
    return is_scanned || leave_gap(scan->gaps, fault, error) ? g_steal_pointer(&scan) : NULL;
}
