#include "scan/files.h"

#include "base/text.h"
#include "formats/skills/content.h"
#include "formats/skills/nested.h"
#include "scan/excerpt.h"

#include <malloc.h>
#include <string.h>

#define MAX_PIPELINE_LINES 8
#define MUCH_CODE_BYTES (3 * MEBIBYTE / 2)

typedef struct {
    const char *path;
    GBytes *utf8;
    const char *text;
    size_t length;
    Place place;
} Text;

typedef struct {
    Engine engine;
    SkillScan *scan;
    GArray *texts; /* of Text, numbered as the code's files are */
    GPtrArray *found;
} Work;

static void text_clear(Text *text)
{
    g_bytes_unref(text->utf8);
}

static void report_program(const RuleSet *rules, const char *file, GPtrArray *findings)
{
    for (guint i = 0; i < rules->rules->len; i++) {
        const Rule *rule = rules->rules->pdata[i];
        if (!rule->is_about_programs)
            continue;
        Finding *finding = rule_finding(rule, file, 1);
        finding->excerpt = g_strdup("(compiled code)");
        g_ptr_array_add(findings, finding);
    }
}

static void add_text(Work *work, const SkillFile *file, const char *encoding)
{
    g_autoptr(GError) flaw = NULL;
    Text text = {file->path, content_as_utf8(file->bytes, encoding, &flaw)};
    text.text = g_bytes_get_data(text.utf8, &text.length);
    text.place = content_is_prose(file->path, text.text, text.length) ? PLACE_PROSE : PLACE_SCRIPT;
    g_array_append_val(work->texts, text);
    code_scan_add(work->engine.code, file->path, text.utf8);
    if (flaw)
        gaps_add(work->scan->gaps, file->path, "%s", flaw->message);
}

static void add_file(Work *work, const SkillFile *file, const char *encoding)
{
    switch (file->kind) {
    case CONTENT_TEXT:
        add_text(work, file, encoding);
        break;
    case CONTENT_ARCHIVE:
        break; /* its files follow */
    case CONTENT_PROGRAM:
        report_program(work->engine.rules, file->path, work->found);
        gaps_add(work->scan->not_analysed, file->path, "it is compiled code");
        break;
    case CONTENT_OPAQUE:
        gaps_add(work->scan->not_analysed, file->path, "it is not text");
        break;
    case CONTENT_LINK:
        gaps_add(work->scan->not_analysed, file->path, "it is a link");
        break;
    }
}

/* The findings of one file, to which those of its code are being added. */
typedef struct {
    Work *work;
    const Text *text;
    GPtrArray *findings;
    Document *document; /* made when first needed */
} Merge;

static void merge_clear(Merge *merge)
{
    g_clear_pointer(&merge->document, document_free);
    g_ptr_array_extend_and_steal(merge->work->found, merge->findings);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

/* A pattern and a flow may find the same thing, and then the one finding gets the path. */
static gboolean is_new(Merge *merge, Finding *finding, guint first_line, guint last_line)
{
    guint of_its_kind = 0;
    for (guint i = 0; i < merge->findings->len; i++) {
        Finding *other = merge->findings->pdata[i];
        gboolean is_same_rule = text_equal(other->rule, finding->rule);
        of_its_kind += is_same_rule && other->severity == finding->severity;
        if (other->line < first_line || other->line > last_line ||
            other->severity < finding->severity ||
            !(is_same_rule || (!other->path && finding->severity >= SEVERITY_HIGH &&
                               text_equal(other->category, finding->category))))
            continue;
        if (!other->path)
            other->path = g_steal_pointer(&finding->path);
        return FALSE;
    }
    return of_its_kind < MAX_FINDINGS_OF_A_KIND;
}

/* A pipeline that is written over several lines is found by a pattern at its first. */
static guint first_line_of(const Finding *finding)
{
    const PathStep *source =
        finding->path && finding->path->len == 2 ? finding->path->pdata[0] : NULL;
    return source && text_equal(source->file, finding->file) &&
                   source->line + MAX_PIPELINE_LINES >= finding->line
               ? MIN(source->line, finding->line)
               : finding->line;
}

static void weigh(Finding *finding, const CodeFinding *found, const Rule *rule,
                  const Sighting *sighting)
{
    if (found->lessened && finding->severity > SEVERITY_MEDIUM) {
        finding->severity = SEVERITY_MEDIUM;
        finding->context = g_strdup(found->lessened);
    }
    /* A script does what its code says, whatever its comments say. */
    Stance stance = sighting->document->place == PLACE_PROSE && rule->is_excusable
                        ? stance_of(sighting)
                        : STANCE_INSTRUCTS;
    if (stance == STANCE_INSTRUCTS)
        return;
    finding->severity = SEVERITY_LOW;
    g_free(finding->context);
    finding->context = g_strdup(stance_excuse(stance));
}

static void add_finding(Merge *merge, const Rule *rule, CodeFinding *found)
{
    const Engine *engine = &merge->work->engine;
    const Text *text = merge->text;
    if (!merge->document)
        merge->document = document_new(text->text, text->length, text->place);
    Span passage = document_passage(merge->document, found->span.start);
    Span match = {found->span.start, CLAMP(found->span.end, found->span.start, passage.end)};
    Sighting sighting = {engine->rules,
                         engine->sieve,
                         engine->matcher,
                         merge->document,
                         passage,
                         document_widen(merge->document, match, 0, passage),
                         engine->is_about_security};

    g_autoptr(Finding) finding = rule_finding(rule, text->path, found->line);
    finding->path = g_steal_pointer(&found->path);
    weigh(finding, found, rule, &sighting);
    gboolean is_trace = finding->severity == SEVERITY_LOW && rule->severity > SEVERITY_LOW;
    if ((is_trace && (rule->severity < SEVERITY_HIGH || found->lessened)) ||
        !is_new(merge, finding, first_line_of(finding), found->last_line))
        return;
    finding->excerpt = excerpt_of(&sighting);
    g_ptr_array_add(merge->findings, g_steal_pointer(&finding));
}

/* Commands that code puts together are written out, a line each, for the patterns to judge. */
static const char *judge_commands(Merge *merge, CodeFinding *all, guint count)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    g_autoptr(GPtrArray) commands = g_ptr_array_new(), findings = findings_new();
    for (guint i = 0; i < count; i++) {
        if (!all[i].command)
            continue;
        g_string_append_printf(lines, "%s ;\n", all[i].command);
        g_ptr_array_add(commands, &all[i]);
    }
    Engine engine = merge->work->engine;
    engine.code = NULL;
    const char *fault = engine_scan(&engine, "", lines->str, lines->len, PLACE_SCRIPT, findings);
    for (guint i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        const Rule *rule = rule_set_find(engine.rules, finding->rule);
        if (rule->is_about_commands && finding->severity >= SEVERITY_HIGH &&
            finding->line <= commands->len)
            add_finding(merge, rule, commands->pdata[finding->line - 1]);
    }
    return fault;
}

static void merge_file(Work *work, guint number, GPtrArray *findings, CodeFinding *all, guint count,
                       const char *fault)
{
    g_auto(Merge) merge = {work, &g_array_index(work->texts, Text, number), findings};
    for (guint i = 0; i < count; i++)
        if (all[i].rule)
            add_finding(&merge, rule_set_find(work->engine.rules, all[i].rule), &all[i]);
    const char *commands_fault = judge_commands(&merge, all, count);
    fault = fault ? fault : code_scan_fault(work->engine.code, number);
    if (fault || commands_fault)
        gaps_add(work->scan->gaps, merge.text->path, "%s", fault ? fault : commands_fault);
}

static void scan_texts(Work *work)
{
    guint count = work->texts->len, total = 0;
    g_autofree GPtrArray **findings = g_new(GPtrArray *, count);
    g_autofree const char **faults = g_new(const char *, count);
    code_scan_read(work->engine.code);
    for (guint i = 0; i < count; i++) {
        const Text *text = &g_array_index(work->texts, Text, i);
        findings[i] = findings_new();
        work->engine.file_number = i;
        faults[i] = total < MAX_FINDINGS_IN_A_SKILL
                        ? engine_scan(&work->engine, text->path, text->text, text->length,
                                      text->place, findings[i])
                        : "the skill already has the limit of " G_STRINGIFY(
                              MAX_FINDINGS_IN_A_SKILL) " findings";
        total += findings[i]->len;
    }

    g_autoptr(GArray) of_code = code_scan_findings(work->engine.code);
    CodeFinding *all = (CodeFinding *)(void *)of_code->data;
    for (guint i = 0, first = 0, next = 0; i < count; i++, first = next) {
        while (next < of_code->len && all[next].file == i)
            next++;
        merge_file(work, i, findings[i], next > first ? all + first : NULL, next - first,
                   faults[i]);
    }
}

static void scan_files(const Engine *engine, const GPtrArray *files, const char *encoding,
                       SkillScan *scan, GPtrArray *found)
{
    g_autoptr(GPtrArray) unpacked = nested_files(files, scan->gaps);
    g_autoptr(GArray) texts = g_array_new(FALSE, FALSE, sizeof(Text));
    g_array_set_clear_func(texts, (GDestroyNotify)text_clear);
    g_autoptr(CodeScan) code = code_scan_new(engine->catalogue, engine->matcher, engine->deadline,
                                             engine->trees, scan->behaviour);
    Work work = {*engine, scan, texts, found};
    work.engine.code = code;
    for (guint i = 0; i < files->len; i++)
        add_file(&work, files->pdata[i], encoding);
    for (guint i = 0; i < unpacked->len; i++)
        add_file(&work, unpacked->pdata[i], encoding);
    scan_texts(&work);
}

static gboolean has_much_code(const GPtrArray *files)
{
    size_t bytes = 0;
    for (guint i = 0; i < files->len; i++) {
        const SkillFile *file = files->pdata[i];
        bytes += syntax_of_name(file->path) ? g_bytes_get_size(file->bytes) : 0;
    }
    return bytes > MUCH_CODE_BYTES;
}

void files_scan(const Engine *engine, const GPtrArray *files, const char *encoding, SkillScan *scan,
                GPtrArray *found)
{
    if (!has_much_code(files)) {
        scan_files(engine, files, encoding, scan, found);
        return;
    }
    /* Following values holds some thirty times the code, so threads with much take turns, and each
     * gives its memory back. */
    static GMutex turn;
    Engine later = *engine;
    later.deadline -= g_get_monotonic_time();
    g_mutex_lock(&turn);
    later.deadline += g_get_monotonic_time();
    scan_files(&later, files, encoding, scan, found);
    malloc_trim(0);
    g_mutex_unlock(&turn);
}
