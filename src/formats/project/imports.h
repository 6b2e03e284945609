/* What a script imports, sources and starts. */
#pragma once

#include "formats/project/launch.h"

/* Adds them to `launch`. `where->script` is the script's file, or NULL for code in a command. The
 * launch is open when the language is not known or the text does not parse. */
void imports_read(Launch *launch, SyntaxLanguage language, const char *text,
                  const CommandFolders *where);

/* Only the dependencies that a Python script declares in a comment: PEP 723. */
void imports_read_metadata(Launch *launch, const char *text);
