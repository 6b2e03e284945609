/* Scans of code that is not a skill: a package's files, a hook's scripts, a configured command. */
#include "scan/scanner.h"

#include <string.h>

SkillScan *scanner_scan_files(const Scanner *scanner, const char *name, const GPtrArray *files)
{
    return scanner_scan_parsed_files(scanner, name, files, NULL);
}

static void move_to_line(GPtrArray *findings, guint line)
{
    for (guint i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        finding->line = line;
        for (guint j = 0; finding->path && j < finding->path->len; j++)
            ((PathStep *)finding->path->pdata[j])->line = line;
    }
}

SkillScan *scanner_scan_command(const Scanner *scanner, const char *command, const char *file,
                                guint line)
{
    /* The shebang settles its language, whatever the name of the file that holds it. */
    char *script = g_strconcat("#!/bin/sh\n", command, "\n", NULL);
    g_autoptr(GBytes) bytes = g_bytes_new_take(script, strlen(script));
    g_autoptr(GPtrArray) files = skill_files_new();
    skill_files_add(files, file, bytes);

    SkillScan *scan = scanner_scan_files(scanner, file, files);
    move_to_line(scan->findings, line);
    move_to_line(scan->waived, line);
    for (BehaviourKind kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++)
        for (guint i = 0; i < scan->behaviour->items[kind]->len; i++)
            ((BehaviourItem *)scan->behaviour->items[kind]->pdata[i])->line = line;
    return scan;
}
