#include "app/gate/analysis.h"

#include "formats/project/imports.h"

#include <string.h>

static void add_text(Hasher *hasher, const char *text)
{
    hasher_add(hasher, text ? "+" : "-", 1);
    if (text)
        hasher_add(hasher, text, strlen(text) + 1);
}

/* `source` is NULL for files that are no skill. */
static Digest key_of_files(const Skill *skill, const SkillSource *source)
{
    g_autoptr(Hasher) hasher = hasher_new();
    const char *const texts[] = {source && source->is_single_file ? "file" : "files", skill->path,
                                 skill->encoding, source ? source->relative_path : NULL};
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

static SkillScan *scan_afresh(const Analysis *analysis, Skill *skill, const SkillSource *source)
{
    if (!source)
        return scanner_scan_files(analysis->scanner, skill->path, skill->files);
    g_autoptr(GBytes) manifest = skill_manifest_bytes(skill, source);
    skill_take_manifest(skill, source, skill_manifest_read(manifest, skill->encoding));
    return scanner_scan_skill(analysis->scanner, skill);
}

SkillScan *analysis_scan_skill(const Analysis *analysis, Skill *skill, const SkillSource *source)
{
    if (!analysis->cache || (source && skill->gaps->len > 0))
        return scan_afresh(analysis, skill, source);
    Digest key = key_of_files(skill, source);
    g_autoptr(json_t) kept = cache_file_find(analysis->cache, key);
    SkillScan *scan = kept ? skill_scan_new() : scan_afresh(analysis, skill, source);
    if (kept) {
        skill->name = g_strdup(member_text(kept, "name"));
        g_ptr_array_extend_and_steal(scan->findings,
                                     findings_from_json(member_get(kept, "findings")));
        behaviour_free(scan->behaviour);
        scan->behaviour = behaviour_from_json(member_get(kept, "behaviour"));
    } else if (skill_scan_is_complete(scan)) {
        kept =
            json_pack("{so so so}", "name", json_text(skill->name), "findings",
                      findings_json(scan->findings), "behaviour", behaviour_json(scan->behaviour));
        cache_file_add(analysis->cache, key, kept);
    }
    return scan;
}

SkillScan *analysis_scan_files(const Analysis *analysis, const char *name, const GPtrArray *files)
{
    return analysis_scan_skill(analysis,
                               &(Skill){.path = (char *)name, .files = (GPtrArray *)files}, NULL);
}

static json_t *launch_json(const Launch *launch)
{
    json_t *packages = json_array(), *references = json_array();
    for (guint i = 0; i < launch->packages->len; i++) {
        const Package *package = launch->packages->pdata[i];
        json_array_append_new(packages,
                              json_pack("[i o o o o]", package->ecosystem, json_text(package->name),
                                        json_text(package->version), json_text(package->registry),
                                        json_text(package->extras)));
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
                           const char *text, const CommandFolders *where)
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
