/* Reads the code of files that belong together, and follows values from where they come to where
 * they go. It runs none of it.
 *
 * 1. A script is parsed when its words name anything that could matter, or it lies beside one that
 *    can send or run something. A document's blocks in one language share their variables, and are
 *    parsed when together they name both a source and a sink.
 * 2. tree-sitter's tree is translated into one small language (node.h), and freed.
 * 3. The reader (reader.h) goes through that with values that are partly known.
 * 4. Calls are followed through imports, classes, callbacks, JSON, files that are written and read
 *    back, a shell's descriptors, and strings that are run. A function is read again when a call
 *    tells it something new, within an allowance that keeps the time linear. One that is never
 *    called is read too. */
#pragma once

#include "formats/syntax/store.h"
#include "record/behaviour.h"
#include "record/finding.h"
#include "scan/code/catalogue.h"

typedef struct CodeScan CodeScan;

/* It adds to `behaviour`. `deadline` is by g_get_monotonic_time(), and `trees` may be NULL. The
 * caller frees. */
CodeScan *code_scan_new(const Catalogue *catalogue, Matcher *matcher, gint64 deadline,
                        SyntaxStore *trees, Behaviour *behaviour);
void code_scan_free(CodeScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CodeScan, code_scan_free)

/* Files are numbered from 0 as they are added. `utf8` is valid and has no NUL; `path` is borrowed.
 */
void code_scan_add(CodeScan *scan, const char *path, GBytes *utf8);

/* Once, after the last file is added. */
void code_scan_read(CodeScan *scan);

typedef enum {
    STRING_MAY_ACT, /* or it is no string at all */
    STRING_TESTED,  /* compared, searched or handed to a check, and never run or written */
    STRING_PRINTED, /* and nothing more */
    STRING_UNUSED,  /* in a script that does none of these with it */
} StringUse;

/* What the code does with the string that `span` lies in. It reads the file, if the sieve had
 * passed over it. */
StringUse code_scan_string_use(CodeScan *scan, guint number, Span span);

/* Why a file was not read in full, or NULL. */
const char *code_scan_fault(const CodeScan *scan, guint file);

typedef struct {
    const char *rule;     /* NULL for a command that the rules have yet to judge */
    const char *command;  /* as it would be typed */
    const char *lessened; /* why it is no more than medium, or NULL */
    guint file;
    Span span;
    guint line, last_line;
    GPtrArray *path; /* of PathStep, or NULL */
} CodeFinding;

/* Of CodeFinding, by file. Its texts last as long as the scan. The caller unrefs. */
GArray *code_scan_findings(CodeScan *scan);
