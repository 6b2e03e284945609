#include "app/gate/analysis.h"

#include "formats/project/imports.h"

#include <string.h>

static void add_text(Hasher *hasher, const char *text)
{
    hasher_add(hasher, text ? "+" : "-", 1);
    if (text)
        hasher_add(hasher, text, strlen(text) + 1);
}

static Digest key_of_skill(const Skill *skill)
{
    g_autoptr(Hasher) hasher = hasher_new();
    const char *const texts[] = {"scan",          skill->path,      skill->name, skill->description,
                                 skill->encoding, skill->digest.hex};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(hasher, texts[i]);
    for (guint i = 0; i < skill->files->len; i++) {
        const SkillFile *file = skill->files->pdata[i];
        add_text(hasher, file->path);
        add_text(hasher, file->digest.hex);
        hasher_add(hasher, (const int[]){file->kind, file->is_executable}, 2 * sizeof(int));
    }
    return hasher_finish(hasher);
}

SkillScan *analysis_scan_skill(const Analysis *analysis, const Skill *skill)
{
    if (!analysis->cache || skill->gaps->len > 0)
        return scanner_scan_skill(analysis->scanner, skill);
    Digest key = key_of_skill(skill);
    g_autoptr(json_t) kept = cache_file_find(analysis->cache, key);
    SkillScan *scan = kept ? skill_scan_new() : scanner_scan_skill(analysis->scanner, skill);
    if (kept) {
        g_ptr_array_extend_and_steal(scan->findings, findings_from_json(json_array_get(kept, 0)));
        behaviour_free(scan->behaviour);
        scan->behaviour = behaviour_from_json(json_array_get(kept, 1));
    } else if (skill_scan_is_complete(scan)) {
        kept = json_pack("[o o]", findings_json(scan->findings), behaviour_json(scan->behaviour));
        cache_file_add(analysis->cache, key, kept);
    }
    return scan;
}

SkillScan *analysis_scan_files(const Analysis *analysis, const char *name, const GPtrArray *files)
{
    g_autoptr(GPtrArray) gaps = gaps_new();
    return analysis_scan_skill(analysis, &(Skill){.path = (char *)name,
                                                  .name = (char *)name,
                                                  .files = (GPtrArray *)files,
                                                  .gaps = gaps});
}

static json_t *text_or_null(const char *text)
{
    return text ? json_text(text) : json_null();
}

static json_t *launch_json(const Launch *launch)
{
    json_t *packages = json_array(), *references = json_array();
    for (guint i = 0; i < launch->packages->len; i++) {
        const Package *package = launch->packages->pdata[i];
        json_array_append_new(
            packages, json_pack("[i o o o o]", package->ecosystem, json_text(package->name),
                                json_text(package->version), text_or_null(package->registry),
                                text_or_null(package->extras)));
    }
    for (guint i = 0; i < launch->references->len; i++) {
        const Reference *reference = &g_array_index(launch->references, Reference, i);
        json_array_append_new(references,
                              json_pack("[i o o i]", reference->kind, json_text(reference->name),
                                        json_text(reference->folder), reference->language));
    }
    return json_pack("{so so sO? sb sb}", "packages", packages, "references", references, "path",
                     member_get(launch->variables, "PYTHONPATH"), "open", launch->is_open,
                     "floating", launch->is_floating);
}

static void take_launch(Launch *launch, const json_t *kept)
{
    json_t *each;
    size_t i;
    int kind, language;
    const char *name, *version, *folder;
    json_array_foreach(member_get(kept, "packages"), i, each) {
        if (json_unpack(each, "[i s s]", &kind, &name, &version) != 0)
            continue;
        Package *package = package_new((PackageEcosystem)kind, name, version);
        package->registry = g_strdup(json_string_value(json_array_get(each, 3)));
        package->extras = g_strdup(json_string_value(json_array_get(each, 4)));
        g_ptr_array_add(launch->packages, package);
    }
    json_array_foreach(member_get(kept, "references"), i, each)
        if (json_unpack(each, "[i s s i]", &kind, &name, &folder, &language) == 0)
            launch_add_reference(launch, (ReferenceKind)kind, name, folder,
                                 (SyntaxLanguage)language);
    if (member_text(kept, "path"))
        member_set_text(launch->variables, "PYTHONPATH", member_text(kept, "path"));
    launch->is_open |= member_is_true(kept, "open");
    launch->is_floating |= member_is_true(kept, "floating");
}

void analysis_read_imports(const Analysis *analysis, Launch *launch, SyntaxLanguage language,
                           const char *text, const Whereabouts *where)
{
    if (!analysis->cache) {
        imports_read(launch, language, text, where);
        return;
    }
    g_autoptr(Hasher) hasher = hasher_new();
    const char *const texts[] = {"imports",     where->folder, where->workspace,
                                 where->plugin, where->script, text};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        add_text(hasher, texts[i]);
    hasher_add(hasher, (const int[]){language, launch->is_open}, 2 * sizeof(int));
    Digest key = hasher_finish(hasher);
    g_autoptr(json_t) kept = cache_file_find(analysis->cache, key);
    if (kept) {
        take_launch(launch, kept);
        return;
    }
    gint64 started = g_get_monotonic_time();
    imports_read(launch, language, text, where);
    /* A parse that ran out of time may not the next time. */
    if (g_get_monotonic_time() - started < SYNTAX_DEFAULT_MICROSECONDS)
        cache_file_add(analysis->cache, key, kept = launch_json(launch));
}
