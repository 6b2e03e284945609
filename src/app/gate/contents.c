#include "app/gate/contents.h"

#include "app/gate/file_sets.h"
#include "app/gate/helpers.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/skills/member.h"

#include <string.h>

enum {
    MAX_EXCERPT_CHARACTERS = 1000,
};

typedef struct {
    Project *project;
    const SkillsAhead *ahead;
    gboolean pins_prose;
    GPtrArray *file_sets;
    gint next;
} Batch;

/* Takes `text`. A long one ends in the digest of it all. */
static void set_excerpt(Finding *finding, char *text)
{
    g_autofree char *whole = text, *line = text_printable(g_strstrip(text));
    g_autofree char *shown = text_shorten(line, MAX_EXCERPT_CHARACTERS);
    g_free(finding->excerpt);
    finding->excerpt = text_equal(shown, line)
                           ? g_steal_pointer(&shown)
                           : g_strconcat(shown, " sha256:", digest_text(whole).hex, NULL);
}

static char *paragraph_at(const char *text, guint line)
{
    const char *at = text;
    for (guint passed = 1; passed < line && strchr(at, '\n'); passed++)
        at = strchr(at, '\n') + 1;
    const char *start = g_strrstr_len(text, at - text, "\n\n"), *end = strstr(at, "\n\n");
    start = start ? start : text;
    return g_strndup(start, end ? (size_t)(end - start) : strlen(start));
}

/* No digest pins it, so a grave finding takes its whole paragraph into the lock. */
static void scan_prose(const Batch *batch, Use *use, GBytes *bytes, gboolean is_whole_file)
{
    g_autofree char *name =
        g_strconcat(path_name(use->file), g_str_has_suffix(use->file, ".md") ? "" : ".md", NULL);
    g_autoptr(SkillSearch) search = skill_search_new();
    SkillSource *source = skill_search_add(search, use->file, "");
    source->is_single_file = TRUE;
    source_add(source, &(Member){name, .bytes = bytes, .size = g_bytes_get_size(bytes)});
    g_autoptr(Skill) skill = skill_read_files(source);
    g_autoptr(SkillScan) scan = analysis_scan_skill(batch->project->analysis, skill, source);
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    if (findings_reach(scan->findings, SEVERITY_HIGH))
        g_string_replace(text, "\r\n", "\n", 0);
    for (guint i = 0; i < scan->findings->len; i++) {
        Finding *finding = scan->findings->pdata[i];
        if (finding->severity >= SEVERITY_HIGH)
            set_excerpt(finding, paragraph_at(text->str, finding->line));
        g_free(finding->file);
        finding->file = g_strdup(use->file);
        finding->line = is_whole_file ? finding->line : use->line;
    }
    /* Prose that is not pinned may come to do other things without that being a change. */
    behaviour_free(scan->behaviour);
    scan->behaviour = behaviour_new();
    use_add_scan(use, scan);
}

static void read_prose_file(const Batch *batch, Use *use)
{
    char *text = project_read_text(batch->project, use->file, NULL);
    g_autoptr(GBytes) bytes = text ? g_bytes_new_take(text, strlen(text)) : NULL;
    use->scan_is_incomplete |= !bytes;
    if (bytes)
        scan_prose(batch, use, bytes, TRUE);
}

static void scan_configured(const Batch *batch, Use *use)
{
    const Configured *configured = use->configured;
    for (guint i = 0; i < configured->commands->len; i++) {
        g_autoptr(SkillScan) scan = scanner_scan_command(
            batch->project->analysis->scanner, configured->commands->pdata[i],
            use->kind == ITEM_SKILL ? path_name(use->file) : use->file, use->line);
        /* An excerpt could cut a secret short, which could then not be told. */
        for (guint j = 0; j < scan->findings->len; j++) {
            Finding *finding = scan->findings->pdata[j];
            g_free(finding->excerpt);
            finding->excerpt = g_strdup(configured->commands->pdata[i]);
        }
        use_add_scan(use, scan);
    }
    g_autoptr(GBytes) prose = g_bytes_new(configured->prose->str, configured->prose->len);
    if (configured->prose->len > 0)
        scan_prose(batch, use, prose, FALSE);
}

static void read_use(const Batch *batch, Use *use)
{
    if (use->kind == ITEM_SKILL)
        use_read_skill(use, batch->project, batch->ahead);
    if (use->file_is_prose)
        read_prose_file(batch, use);
    if (use->configured)
        scan_configured(batch, use);
    g_autoptr(GBytes) content = batch->pins_prose && use->kind == ITEM_INSTRUCTIONS
                                    ? project_file_content(batch->project, use->file)
                                    : NULL;
    if (content)
        g_tree_insert(
            use->pin->files, path_as_key(use->file),
            g_strdup(digest_bytes(g_bytes_get_data(content, NULL), g_bytes_get_size(content)).hex));
}

/* The sets come first, since some are large. */
static void *work_through(void *data)
{
    Batch *batch = data;
    const GPtrArray *sets = batch->file_sets, *uses = batch->project->uses;
    for (guint i; (i = (guint)g_atomic_int_add(&batch->next, 1)) < sets->len + uses->len;) {
        if (i < sets->len)
            file_set_read(sets->pdata[i], batch->project);
        else
            read_use(batch, uses->pdata[i - sets->len]);
    }
    return NULL;
}

static void take_file_set(Use *use, const FileSet *set)
{
    if (set->folder && set->paths->len > 0)
        g_tree_insert(use->pin->folders, path_as_key(*set->folder ? set->folder : "."),
                      g_strdup(set->digest.hex));
    for (GTreeNode *node = set->folder ? NULL : g_tree_node_first(set->digests); node;
         node = g_tree_node_next(node))
        g_tree_insert(use->pin->files,
                      g_strconcat(use->kind == ITEM_SKILL ? "/" : "", g_tree_node_key(node), NULL),
                      g_strdup(g_tree_node_value(node)));
    if (!use->unread)
        use->unread = g_strdup(set->unread);
}

/* In a folder that is pinned because the trail was lost, nothing shows that a file runs. Its
 * finding needs accepting, but is no ground for a denial. */
static void take_scans(Use *use, const FileSet *set)
{
    guint first = use->findings ? use->findings->len : 0;
    use_add_scan(use, set->scan);
    for (guint i = 0; i < set->bundles->len; i++)
        use_add_scan(use, ((const FileSet *)set->bundles->pdata[i])->scan);
    for (guint i = first; i < use->findings->len; i++) {
        Finding *finding = use->findings->pdata[i];
        g_autofree char *path = finding->file;
        finding->file = g_strconcat(use->kind == ITEM_SKILL ? "/" : "", path, NULL);
        if (set->folder && use->kind != ITEM_PLUGIN &&
            !g_tree_lookup(use->pin->files, finding->file))
            finding->severity = MIN(finding->severity, SEVERITY_HIGH);
    }
}

/* A script may hold a copy of a key that a configuration has. */
static void mask_excerpts(Project *project, Use *use)
{
    for (guint i = 0; use->findings && i < use->findings->len; i++) {
        Finding *finding = use->findings->pdata[i];
        g_autofree char *scrubbed = secrets_scrub_text(project->secrets, finding->excerpt);
        gboolean is_command = use->configured &&
                              g_ptr_array_find_with_equal_func(use->configured->commands,
                                                               finding->excerpt, g_str_equal, NULL);
        set_excerpt(finding,
                    is_command ? secrets_mask_command(project->secrets, use->name, finding->excerpt)
                               : secrets_mask_text(project->secrets, scrubbed));
    }
}

/* A file may have been scanned both by itself and with its folder. */
static void sort_findings(GPtrArray *findings)
{
    findings_sort(findings);
    for (guint i = findings->len; i-- > 1;) {
        const Finding *finding = findings->pdata[i], *before = findings->pdata[i - 1];
        if (finding->line == before->line && text_equal(finding->rule, before->rule) &&
            text_equal(finding->file, before->file) &&
            text_equal(finding->excerpt, before->excerpt))
            g_ptr_array_remove_index(findings, i);
    }
}

/* A file that declares a server is pinned by what it declares, so that its keys may rotate. */
static void spare_declaring_files(const Project *project, const GPtrArray *sets)
{
    g_autoptr(GTree) declaring = text_map_new(NULL);
    for (guint i = 0; i < project->uses->len; i++) {
        const Use *use = project->uses->pdata[i];
        if (use->kind == ITEM_SERVER)
            g_tree_insert(declaring, g_strdup(use->file), NULL);
    }
    for (guint i = 0; i < sets->len; i++) {
        const FileSet *set = sets->pdata[i];
        for (guint j = set->folder ? set->paths->len : 0; j-- > 0;)
            if (g_tree_lookup_node(declaring, set->paths->pdata[j]))
                g_ptr_array_remove_index(set->paths, j);
    }
}

void project_read_contents(Project *project, const SkillsAhead *ahead, gboolean pins_prose)
{
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    g_autoptr(GPtrArray) bundles = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(project->file_sets); node;
         node = g_tree_node_next(node))
        g_ptr_array_add(((const FileSet *)g_tree_node_value(node))->is_bundle ? bundles : sets,
                        g_tree_node_value(node));
    spare_declaring_files(project, sets);
    Batch batch = {project, ahead, pins_prose, sets};
    Helpers helpers = helpers_start(work_through, &batch, project->uses->len / 2);
    /* One at a time, since a bundle's syntax tree is large. */
    for (guint i = 0; i < bundles->len; i++)
        file_set_read(bundles->pdata[i], project);
    work_through(&batch);
    helpers_join(&helpers);

    for (guint i = 0; i < project->uses->len; i++) {
        Use *use = project->uses->pdata[i];
        for (guint j = 0; j < use->file_sets->len; j++)
            take_file_set(use, use->file_sets->pdata[j]);
        for (guint j = 0; j < use->file_sets->len; j++)
            take_scans(use, use->file_sets->pdata[j]);
        mask_excerpts(project, use);
        if (use->findings)
            sort_findings(use->findings);
    }
}
