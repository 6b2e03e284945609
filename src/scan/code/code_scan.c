#include "scan/code/code_scan.h"

#include "formats/skills/content.h"
#include "scan/code/snippets.h"

#include <string.h>

struct CodeScan {
    Reader reader;
    GArray *files;    /* of SourceFile */
    GPtrArray *texts; /* of GBytes */
};

static void file_clear(SourceFile *file)
{
    g_clear_pointer(&file->lines, g_array_unref);
    g_clear_pointer(&file->snippets, g_array_unref);
    g_ptr_array_unref(file->literals);
}

CodeScan *code_scan_new(const Catalogue *catalogue, Matcher *matcher, gint64 deadline,
                        SyntaxStore *trees, Behaviour *behaviour)
{
    CodeScan *scan = g_new(CodeScan, 1);
    *scan = (CodeScan){
        {.catalogue = catalogue,
         .matcher = matcher,
         .deadline = deadline,
         .trees = trees,
         .behaviour = behaviour,
         .memos = g_ptr_array_new(),
         .functions = g_ptr_array_new(),
         .used_at_home = g_ptr_array_new()},
        g_array_new(FALSE, FALSE, sizeof(SourceFile)),
        g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref),
    };
    g_array_set_clear_func(scan->files, (GDestroyNotify)file_clear);
    scan->reader.flows = arena_tree(&scan->reader.arena);
    scan->reader.commands = arena_tree(&scan->reader.arena);
    return scan;
}

void code_scan_free(CodeScan *scan)
{
    g_ptr_array_unref(scan->reader.memos);
    g_ptr_array_unref(scan->reader.functions);
    g_ptr_array_unref(scan->reader.used_at_home);
    arena_clear(&scan->reader.arena);
    g_array_unref(scan->files);
    g_ptr_array_unref(scan->texts);
    g_free(scan);
}

static void add_folders(Reader *reader, const char *path)
{
    for (const char *end; (end = strchr(path, '/')); path = end + 1) {
        char *name = arena_text(&reader->arena, path, (size_t)(end - path));
        if (!table_find(&reader->folders, name))
            table_add(&reader->arena, &reader->folders, name, NULL);
    }
}

void code_scan_add(CodeScan *scan, const char *path, GBytes *utf8)
{
    Reader *reader = &scan->reader;
    SourceFile file = {path, .literals = g_ptr_array_new()};
    file.text = g_bytes_get_data(utf8, &file.length);
    file.text = file.text ? file.text : "";
    if (content_is_prose(path, file.text, file.length))
        file.snippets = snippets_find(file.text, file.length);
    else if (!g_str_has_suffix(path, ".d.ts"))
        file.language = syntax_of_file(path, file.text, file.length);
    if (!file.snippets && !file.language)
        file.snippets = snippets_of_makefile(path, file.length);
    table_add(&reader->arena, &reader->paths, path, NULL)->branch = scan->files->len;
    if (file.language || g_str_has_suffix(path, ".json"))
        add_folders(reader, path);
    g_ptr_array_add(scan->texts, g_bytes_ref(utf8));
    g_array_append_val(scan->files, file);
    reader->files = (SourceFile *)(void *)scan->files->data;
}

static gboolean groups_matter(const Catalogue *catalogue, guint groups)
{
    for (guint i = 0; i < catalogue->sieve_pairs->len; i++)
        if ((g_array_index(catalogue->sieve_pairs, guint, i) & ~groups) == 0)
            return TRUE;
    return FALSE;
}

static Node *parse_snippet(Reader *reader, guint32 file, Snippet *snippet)
{
    snippet->is_parsed = TRUE;
    g_autofree char *code = snippet_code(reader->files[file].text, snippet);
    SyntaxLanguage language = snippet->language == SYNTAX_TYPESCRIPT && strstr(code, "</")
                                  ? SYNTAX_TSX
                                  : snippet->language;
    return parse_code(reader, file, (CodeText){language, code, strlen(code), snippet->start});
}

/* A document's blocks in one language share their names, as the steps of one session do. */
static void read_snippets(Reader *reader, guint32 number, Family family)
{
    const GArray *snippets = reader->files[number].snippets;
    Node *all = NULL, **next = NULL;
    SyntaxLanguage language = SYNTAX_NONE;
    for (guint i = 0; i < snippets->len && !reader->fault; i++) {
        Snippet *snippet = &g_array_index(snippets, Snippet, i);
        if (!snippet->language || family_of(snippet->language) != family || !snippet->groups)
            continue;
        if (!all) {
            all = arena_new(&reader->arena, Node);
            all->kind = NODE_SEQUENCE;
            next = &all->first;
        }
        language = snippet->language;
        *next = parse_snippet(reader, number, snippet);
        next = &(*next)->next;
    }
    if (all)
        read_unit(reader, unit_new(reader, number, language, all));
}

static void read_document(Reader *reader, guint32 number)
{
    const Catalogue *catalogue = reader->catalogue;
    SourceFile *file = &reader->files[number];
    guint groups[FAMILY_COUNT] = {0};
    for (guint i = 0; i < file->snippets->len; i++) {
        Snippet *snippet = &g_array_index(file->snippets, Snippet, i);
        if (snippet->is_json) {
            read_configuration(reader, number, snippet->start, snippet->end);
            continue;
        }
        snippet->groups =
            sieve_groups(catalogue, file->text + snippet->start, snippet->end - snippet->start);
        /* Most inline code only names a thing. */
        if (snippet->is_inline && !snippet->is_stated &&
            !(snippet->groups & catalogue->network_group))
            snippet->groups = 0;
        glance_at(reader, number, snippet);
        groups[family_of(snippet->language)] |= snippet->groups;
    }
    for (Family family = 0; family < FAMILY_COUNT; family++)
        if (groups_matter(catalogue, groups[family]) ||
            (groups[family] && g_array_index(file->snippets, Snippet, 0).is_makefile))
            read_snippets(reader, number, family);
}

static void read_file(Reader *reader, guint32 number, gboolean has_sink)
{
    SourceFile *file = &reader->files[number];
    if (file->snippets)
        read_document(reader, number);
    else if (g_str_has_suffix(file->path, ".json") && !file->language)
        read_configuration(reader, number, 0, file->length);
    else if (file->language == SYNTAX_SHELL ||
             (file->language && (has_sink || (file->groups & reader->catalogue->script_groups))))
        read_unit(reader, script_of(reader, number));
}

void code_scan_read(CodeScan *scan)
{
    Reader *reader = &scan->reader;
    /* Beside a script that can send or run something, one with no telling word may join the ends.
     */
    gboolean has_sink = FALSE;
    for (guint i = 0; i < scan->files->len; i++) {
        SourceFile *file = &reader->files[i];
        if (file->language > SYNTAX_SHELL && !has_sink)
            file->groups = sieve_groups(reader->catalogue, file->text, file->length);
        has_sink |= (file->groups & reader->catalogue->sink_groups) != 0;
    }
    guint32 number = 0;
    for (; number < scan->files->len && !reader->fault; number++)
        read_file(reader, number, has_sink);
    read_functions(reader);
    for (guint32 i = 0; i < scan->files->len && !reader->fault; i++) {
        SourceFile *file = &reader->files[i];
        if (!file->is_outdated)
            continue;
        file->script = NULL;
        g_ptr_array_set_size(file->literals, 0);
        read_file(reader, i, TRUE);
    }
    read_functions(reader);
    if (reader->fault && number > 0)
        reader->files[number - 1].fault = reader->fault;
}

static void read_snippet_at(Reader *reader, guint32 number, size_t offset)
{
    const GArray *snippets = reader->files[number].snippets;
    guint low = 0, high = snippets->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(snippets, Snippet, middle).end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    Snippet *snippet = low < snippets->len ? &g_array_index(snippets, Snippet, low) : NULL;
    if (!snippet || snippet->start > offset || !snippet->language || snippet->is_parsed ||
        snippet->is_inline)
        return;
    read_unit(reader,
              unit_new(reader, number, snippet->language, parse_snippet(reader, number, snippet)));
}

static int compare_literals(const void *a, const void *b)
{
    guint32 left = (*(Literal *const *)a)->spot.start, right = (*(Literal *const *)b)->spot.start;
    return (left > right) - (left < right);
}

StringUse code_scan_string_use(CodeScan *scan, guint number, Span span)
{
    Reader *reader = &scan->reader;
    SourceFile *file = &reader->files[number];
    if (file->snippets)
        read_snippet_at(reader, number, span.start);
    else if (file->language)
        read_unit(reader, script_of(reader, number));
    read_functions(reader);
    if (reader->fault || file->fault)
        return STRING_MAY_ACT;
    if (file->literals_sorted != file->literals->len)
        g_ptr_array_sort(file->literals, compare_literals);
    file->literals_sorted = file->literals->len;

    guint low = 0, high = file->literals->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (((const Literal *)file->literals->pdata[middle])->spot.end <= span.start)
            low = middle + 1;
        else
            high = middle;
    }
    const Literal *literal = low < file->literals->len ? file->literals->pdata[low] : NULL;
    /* A match may take in the quotation marks. */
    if (!literal || literal->spot.start > span.start + 1 || span.end > literal->spot.end + 1 ||
        literal->is_used)
        return STRING_MAY_ACT;
    if (literal->is_tested)
        return STRING_TESTED;
    /* A document's block that prints an order has given it to the agent already. */
    if (!file->language)
        return STRING_MAY_ACT;
    return literal->is_shown ? STRING_PRINTED : STRING_UNUSED;
}

const char *code_scan_fault(const CodeScan *scan, guint file)
{
    return scan->reader.files[file].fault;
}

static GPtrArray *path_of(Reader *reader, const Trail *last)
{
    if (!last->previous)
        return NULL;
    GPtrArray *path = path_steps_new();
    for (const Trail *step = last; step; step = step->previous) {
        SourceFile *file = &reader->files[step->spot.file];
        g_ptr_array_insert(path, 0,
                           path_step_new(file->path, line_of(file, step->spot.start), step->verb,
                                         shown_text(reader, step->name)));
    }
    return path;
}

static gboolean is_used_at_home(const Reader *reader, const Flow *flow)
{
    for (guint i = 0;
         g_str_equal(flow->rule, "opens-credential-store") && i < reader->used_at_home->len; i++) {
        const Trail *reading = reader->used_at_home->pdata[i];
        if (reading->spot.file == flow->trail->spot.file &&
            reading->spot.start == flow->trail->spot.start &&
            g_str_equal(reading->name, flow->trail->name))
            return TRUE;
    }
    return FALSE;
}

static void finding_clear(CodeFinding *finding)
{
    g_clear_pointer(&finding->path, g_ptr_array_unref);
}

static int compare_findings(const void *left, const void *right)
{
    const CodeFinding *a = left, *b = right;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->span.start > b->span.start) - (a->span.start < b->span.start);
}

static CodeFinding finding_at(Reader *reader, Spot spot)
{
    SourceFile *file = &reader->files[spot.file];
    return (CodeFinding){.file = spot.file,
                         .span = {spot.start, spot.end},
                         .line = line_of(file, spot.start),
                         .last_line = line_of(file, spot.end)};
}

GArray *code_scan_findings(CodeScan *scan)
{
    Reader *reader = &scan->reader;
    GArray *findings = g_array_new(FALSE, FALSE, sizeof(CodeFinding));
    g_array_set_clear_func(findings, (GDestroyNotify)finding_clear);
    for (GTreeNode *node = g_tree_node_first(reader->flows); node; node = g_tree_node_next(node)) {
        const Flow *flow = g_tree_node_value(node);
        Spot spot = flow->trail->spot;
        if (is_used_at_home(reader, flow))
            continue;
        CodeFinding finding = finding_at(reader, spot);
        finding.rule = flow->rule;
        finding.lessened = flow->lessened;
        finding.path = path_of(reader, flow->trail);
        g_array_append_val(findings, finding);
    }
    for (GTreeNode *node = g_tree_node_first(reader->commands); node;
         node = g_tree_node_next(node)) {
        const CommandLine *command = g_tree_node_value(node);
        CodeFinding finding = finding_at(reader, command->spot);
        finding.command = command->line;
        g_array_append_val(findings, finding);
    }
    g_array_sort(findings, compare_findings);
    return findings;
}
