/* The gate's slow work, scanning and parsing, which is not done again for the same bytes. */
#pragma once

#include "app/gate/cache_file.h"
#include "formats/project/launch.h"
#include "scan/scanner.h"

typedef struct {
    const Scanner *scanner;
    CacheFile *cache; /* may be NULL */
} Analysis;

/* As the scanner's functions, but with only the findings, the gaps and the behaviour. `skill` is
 * from skill_read_files(), and is given its name. */
SkillScan *analysis_scan_skill(const Analysis *analysis, Skill *skill, const SkillSource *source);
SkillScan *analysis_scan_files(const Analysis *analysis, const char *name, const GPtrArray *files);

/* As imports_read(), but of the variables only PYTHONPATH is sure to be there. */
void analysis_read_imports(const Analysis *analysis, Launch *launch, SyntaxLanguage language,
                           const char *text, const CommandFolders *where);
