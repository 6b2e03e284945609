#include "scan/package/package_scan.h"

#include "base/text.h"
#include "formats/releases/declared_tools.h"
#include "formats/releases/files.h"
#include "formats/releases/imports.h"
#include "formats/releases/manifest.h"
#include "rules/releases/findings.h"
#include "scan/package/addresses.h"

#include <string.h>

#define MAX_CODE_BYTES (24 * MEBIBYTE)

enum {
    MAX_FINDINGS = 500
};

typedef struct {
    const Scanner *scanner;
    const char *name;
    Skill *package;
    ReleaseContents *contents;
    const PackageParts *parts;
    SyntaxStore *trees;
} Scanning;

static void reweigh(Finding *finding, Severity severity, const char *context)
{
    finding->severity = severity;
    g_free(finding->context);
    finding->context = g_strdup(context);
}

/* Takes `scan`. */
static void take_scan(const Scanning *scanning, SkillScan *scan)
{
    static const TraitKind kinds[] = {[BEHAVIOUR_HOST] = TRAIT_HOST,
                                      [BEHAVIOUR_READ] = TRAIT_READ,
                                      [BEHAVIOUR_VARIABLE] = TRAIT_VARIABLE,
                                      [BEHAVIOUR_COMMAND] = TRAIT_COMMAND};
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (guint i = 0; i < scan->behaviour->items[kind]->len; i++) {
            const BehaviourItem *item = scan->behaviour->items[kind]->pdata[i];
            traits_add(scanning->contents->traits, kinds[kind], item->name, item->file, item->line);
        }
    g_ptr_array_extend_and_steal(scanning->contents->findings, scan->findings);
    scan->findings = findings_new();
    gaps_add_all(scanning->package->gaps, scan->gaps);
    skill_scan_free(scan);
}

/* Findings up to `lessened` count as medium at most, and lesser ones not at all. */
static void scan_lesser_part(const Scanning *scanning, const GPtrArray *files, Severity lessened,
                             const char *context)
{
    g_autoptr(SkillScan) scan =
        files->len > 0 ? scanner_scan_files(scanning->scanner, scanning->name, files) : NULL;
    for (guint i = 0; scan && i < scan->findings->len; i++) {
        Finding *finding = scan->findings->pdata[i];
        if (finding->severity < SEVERITY_HIGH)
            continue;
        if (finding->severity <= lessened &&
            (files != scanning->parts->aside ||
             !package_parts_may_load(scanning->parts, finding->file)))
            reweigh(finding, SEVERITY_MEDIUM, context);
        g_ptr_array_add(scanning->contents->findings, g_steal_pointer(&scan->findings->pdata[i]));
    }
    if (scan && lessened < SEVERITY_CRITICAL)
        gaps_add_all(scanning->package->gaps, scan->gaps);
}

static void take_install_step(const Scanning *scanning, const InstallStep *step)
{
    g_autofree char *text = g_strconcat(step->command ? step->name : step->file, ": ",
                                        step->command ? step->command : step->name, NULL);
    gboolean is_at_start =
        g_str_has_suffix(step->file, ".pth") || g_str_has_suffix(step->file, "customize.py");
    traits_add(scanning->contents->traits, TRAIT_INSTALL_STEP, text, step->file, 1);
    g_ptr_array_add(
        scanning->contents->findings,
        package_finding(is_at_start ? PACKAGE_RULE_STARTUP_FILE : PACKAGE_RULE_INSTALL_STEP,
                        step->file, text));
    if (!step->command)
        return;
    SkillScan *scan = scanner_scan_command(scanning->scanner, step->command, step->file, 1);
    /* Nobody is asked before it runs, so what a reader might weigh elsewhere is grave here. */
    for (guint i = 0; i < scan->findings->len; i++) {
        Finding *finding = scan->findings->pdata[i];
        if (finding->severity == SEVERITY_MEDIUM && strstr(step->command, "://"))
            reweigh(finding, SEVERITY_HIGH, "an install script reaches the network");
    }
    take_scan(scanning, scan);
}

static void take_dependencies(ReleaseContents *contents)
{
    for (guint i = 0; i < contents->dependencies->len; i++) {
        const Package *dependency = contents->dependencies->pdata[i];
        const char *file = dependency->ecosystem == PACKAGE_NPM ? "package.json" : "METADATA";
        gboolean is_local = g_str_has_prefix(dependency->version, "workspace:") ||
                            g_str_has_prefix(dependency->version, "file:");
        gboolean is_direct = package_is_fetched_directly(dependency) && !is_local;
        /* An address may hold a token before its host. */
        const char *at = strrchr(dependency->version, '@'),
                   *scheme_end = strstr(dependency->version, "://");
        const char *address = at && scheme_end && at < scheme_end + 3 + strcspn(scheme_end + 3, "/")
                                  ? at + 1
                                  : dependency->version;
        g_autofree char *text =
            g_strconcat(dependency->name, is_direct ? " from " : NULL, address, NULL);
        traits_add(contents->traits, TRAIT_DEPENDENCY, text, file, 1);
        if (is_direct)
            g_ptr_array_add(contents->findings,
                            package_finding(PACKAGE_RULE_DIRECT_DEPENDENCY, file, text));
    }
}

/* A key that a package ships harms its publisher, and not whoever runs it. */
static void lessen_own_secrets(GPtrArray *findings)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        if (text_equal(finding->rule, "embedded-secret") && finding->severity > SEVERITY_MEDIUM)
            reweigh(finding, SEVERITY_MEDIUM, "the key is its publisher's own");
    }
}

static void scan_code(const Scanning *scanning, const PackageManifest *manifest)
{
    const PackageParts *parts = scanning->parts;
    ReleaseContents *contents = scanning->contents;
    for (guint i = 0; i < manifest->install_steps->len; i++)
        take_install_step(scanning, manifest->install_steps->pdata[i]);
    if (manifest->launch)
        take_scan(scanning,
                  scanner_scan_command(scanning->scanner, manifest->launch, "manifest.json", 1));
    take_scan(scanning, scanner_scan_parsed_files(scanning->scanner, scanning->name, parts->own,
                                                  scanning->trees));
    scan_lesser_part(scanning, parts->aside, SEVERITY_CRITICAL,
                     "nothing in the package names this file");
    scan_lesser_part(scanning, parts->bundled, SEVERITY_HIGH, "it is in a bundled dependency");
    if (package_parts_run_inert_file(parts, manifest->entry_points->str))
        gaps_add(scanning->package->gaps, scanning->name,
                 "it runs a source map or a type declaration as code, and those are not read");
    take_dependencies(contents);
    for (guint i = 0; i < scanning->package->files->len; i++) {
        const SkillFile *file = scanning->package->files->pdata[i];
        if (file->kind == CONTENT_PROGRAM)
            traits_add(contents->traits, TRAIT_BINARY, file->path, file->path, 1);
    }
    for (guint i = 0; i < parts->own->len; i++)
        addresses_add(contents->traits, parts->own->pdata[i]);
    if (g_tree_nnodes(contents->traits) >= MAX_TRAITS)
        gaps_add(scanning->package->gaps, scanning->name,
                 "it names more than the limit of %d hosts, addresses and the like", MAX_TRAITS);
    lessen_own_secrets(contents->findings);
    findings_sort(contents->findings);
    g_ptr_array_set_size(contents->findings, (int)MIN(contents->findings->len, MAX_FINDINGS));
}

static void add_listed_tools(ReleaseContents *contents, const PackageManifest *manifest)
{
    g_autoptr(json_t) known = json_object();
    size_t i;
    json_t *tool;
    json_array_foreach(contents->tools, i, tool)
        json_object_set(known, member_text(tool, "name"), tool);
    gboolean adds_any = FALSE;
    json_array_foreach(manifest->listed_tools, i, tool)
        if (i < DECLARED_MAX_TOOLS && member_text(tool, "name") &&
            !member_get(known, member_text(tool, "name")))
            adds_any = json_array_append(contents->tools, tool) == 0;
    if (adds_any)
        g_ptr_array_add(contents->doubts,
                        g_strdup("some tools are known only from the bundle's manifest"));
    if (manifest->lists_only_some)
        g_ptr_array_add(
            contents->doubts,
            g_strdup("the bundle's manifest says that it makes more tools when it runs"));
}

static gboolean is_toolkit(const char *name)
{
    static const char *const names[] = {"mcp",           "fastmcp",   "zod",   "pydantic", "dotenv",
                                        "python-dotenv", "commander", "yargs", "click",    NULL};
    return g_strv_contains(names, name) || g_str_has_prefix(name, "@modelcontextprotocol/");
}

static gboolean names_dependency(const char *specifier, const Package *dependency)
{
    g_autofree char *name = g_strdup(dependency->name);
    if (dependency->ecosystem == PACKAGE_PYPI)
        g_strdelimit(name, "-", '_');
    return g_str_has_prefix(specifier, name) &&
           strchr(dependency->ecosystem == PACKAGE_PYPI ? "." : "/", specifier[strlen(name)]);
}

/* Only a package of a few files can be a mere wrapper. */
static void find_delegates(ReleaseContents *contents, const GPtrArray *own)
{
    enum {
        MAX_WRAPPER_FILES = 10,
        MAX_IMPORTS = 200
    };
    for (guint i = 0; i < own->len && own->len <= MAX_WRAPPER_FILES; i++) {
        g_autoptr(GPtrArray) imports = file_imports(own->pdata[i]);
        for (guint j = 0; j < MIN(imports->len, MAX_IMPORTS); j++)
            for (guint k = 0; k < contents->dependencies->len; k++) {
                const Package *dependency = contents->dependencies->pdata[k];
                if (names_dependency(imports->pdata[j], dependency) &&
                    !is_toolkit(dependency->name) &&
                    !g_ptr_array_find_with_equal_func(contents->delegates, dependency->name,
                                                      g_str_equal, NULL))
                    g_ptr_array_add(contents->delegates, g_strdup(dependency->name));
            }
    }
}

static void read_tools(ReleaseContents *contents, const Skill *package,
                       const PackageManifest *manifest, const GPtrArray *own, SyntaxStore *trees)
{
    /* A list of tools may be kept as data. */
    g_autoptr(GPtrArray) files = g_ptr_array_copy((GPtrArray *)own, NULL, NULL);
    for (guint i = 0; i < package->files->len; i++) {
        const char *path = ((const SkillFile *)package->files->pdata[i])->path;
        if (g_str_has_suffix(path, ".json") && strstr(path, "tool") && !strstr(path, "test") &&
            !strstr(path, "node_modules/"))
            g_ptr_array_add(files, package->files->pdata[i]);
    }
    g_autoptr(DeclaredTools) declared = declared_tools_read(files, trees);
    json_array_extend(contents->tools, declared->tools);
    contents->instructions = g_steal_pointer(&declared->instructions);
    for (guint i = 0; i < declared->doubts->len; i++)
        g_ptr_array_add(contents->doubts, g_strdup(declared->doubts->pdata[i]));
    add_listed_tools(contents, manifest);
    if (json_array_size(contents->tools) == 0)
        find_delegates(contents, own);
}

/* More could not be scanned in time, so it is better said at once. */
static void leave_out_excess(GPtrArray *own, Skill *package, const char *name)
{
    size_t bytes = 0;
    for (guint i = 0; i < own->len; i++) {
        const SkillFile *file = own->pdata[i];
        bytes += file->kind == CONTENT_TEXT ? g_bytes_get_size(file->bytes) : 0;
    }
    if (bytes <= MAX_CODE_BYTES)
        return;
    gaps_add(package->gaps, name, "its code is larger than the limit of %zu MiB",
             MAX_CODE_BYTES / MEBIBYTE);
    g_ptr_array_set_size(own, 0);
}

static char *cause_of(const GPtrArray *gaps)
{
    const Gap *first = gaps->len > 0 ? gaps->pdata[0] : NULL;
    g_autofree char *file = first ? text_printable(first->file) : NULL;
    g_autofree char *shown = text_shorten(file, 120);
    g_autofree char *more = gaps->len > 1 ? g_strdup_printf(" (and %u more)", gaps->len - 1) : NULL;
    return first ? g_strconcat(shown, ": ", first->reason, more, NULL) : NULL;
}

ReleaseContents *package_scan(const Scanner *scanner, Skill *package, const char *name)
{
    ReleaseContents *contents = release_contents_new();
    g_autoptr(PackageManifest) manifest = package_manifest_read(package, contents);
    g_auto(PackageParts) parts = package_parts(package->files, manifest->entry_points->str);
    leave_out_excess(parts.own, package, name);
    g_autoptr(SyntaxStore) trees = scanner ? syntax_store_new() : NULL;
    read_tools(contents, package, manifest, parts.own, trees);
    if (scanner)
        scan_code(&(Scanning){scanner, contents->package ? contents->package->name : name, package,
                              contents, &parts, trees},
                  manifest);
    contents->cause = cause_of(package->gaps);
    contents->digest = g_strconcat("sha256:", package->digest.hex, NULL);
    return contents;
}

ReleaseContents *package_scan_archive(const Scanner *scanner, GBytes *archive, const char *name)
{
    g_autoptr(Skill) package = package_files_of_archive(archive, name);
    ReleaseContents *contents = package_scan(scanner, package, name);
    gboolean is_npms = contents->manifest &&
                       memcmp(g_bytes_get_data(archive, NULL), "PK", 2) != 0 &&
                       !(contents->package && contents->package->ecosystem == PACKAGE_PYPI);
    g_free(contents->digest);
    contents->digest = release_digest_like(is_npms ? "sha512-" : "sha256:", archive);
    return contents;
}
