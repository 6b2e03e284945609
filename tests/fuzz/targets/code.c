/* The grammars, their translations and the reader of values, without the patterns that would take
 * most of the time. */
#include "target.h"

#include "scan/code/code_scan.h"

#include <string.h>

static const Catalogue *shared_catalogue(void)
{
    static const Catalogue *catalogue;
    if (!catalogue) {
        g_autoptr(Hasher) hasher = hasher_new();
        catalogue = catalogue_new(hasher, NULL);
    }
    return catalogue;
}

static void check_findings(CodeScan *scan, const char *text)
{
    g_autoptr(GArray) findings = code_scan_findings(scan);
    for (guint i = 0; i < findings->len; i++) {
        const CodeFinding *finding = &g_array_index(findings, CodeFinding, i);
        g_assert_cmpuint(finding->span.start, <=, strlen(text));
        g_assert_true(!finding->command || g_utf8_validate(finding->command, -1, NULL));
        g_assert_true(!finding->command || !strchr(finding->command, '\n'));
        for (guint j = 0; finding->path && j < finding->path->len; j++)
            check_text(g_strdup(((const PathStep *)finding->path->pdata[j])->subject));
    }
}

/* The first letter chooses the language. The text is two files, so that it can import itself. */
static void run(const FuzzInput *input)
{
    static const char *const names[][2] = {
        {"a.sh", "b.sh"}, {"a.py", "b.py"},   {"a.js", "b.js"},     {"a.ts", "b.ts"},
        {"a.md", "b.sh"}, {"a.tsx", "b.tsx"}, {"a.json", "b.json"}, {"Makefile", "b.py"},
    };
    const char *const *pair = names[(guchar)*input->text % G_N_ELEMENTS(names)];
    const char *text = *input->text ? g_utf8_next_char(input->text) : "";
    g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));
    g_autoptr(Matcher) matcher = matcher_new();
    g_autoptr(Behaviour) behaviour = behaviour_new();
    g_autoptr(CodeScan) scan =
        code_scan_new(shared_catalogue(), matcher, g_get_monotonic_time() + 5 * G_TIME_SPAN_SECOND,
                      NULL, behaviour);
    code_scan_add(scan, pair[0], bytes);
    code_scan_add(scan, pair[1], bytes);
    code_scan_read(scan);
    code_scan_string_use(scan, 0, (Span){strlen(text) / 2, strlen(text) / 2});
    check_findings(scan, text);
    check_json(behaviour_json(behaviour));
}

const FuzzTarget code_target = {"code", run};
