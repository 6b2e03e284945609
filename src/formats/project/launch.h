/* What a command, a shell line or a script fetches and runs, as far as its text tells. */
#pragma once

#include "base/json.h"
#include "formats/project/words.h"
#include "formats/syntax/syntax.h"
#include "record/package.h"

#define LAUNCHERS "npx pnpx bunx uvx pipx pnpm yarn npm bun uv docker podman"
/* Stands for the program that an image starts by itself. */
#define CONTAINER_ENTRY "entrypoint"

typedef enum {
    REFERENCE_MENTION,      /* a word, which counts if it names a script of the project's */
    REFERENCE_FILE,         /* a file that is run */
    REFERENCE_PROGRAM,      /* a bare name, which a dependency or the project itself may provide */
    REFERENCE_IMPORT,       /* JavaScript's: a path or a package */
    REFERENCE_MODULE,       /* Python's, with dots */
    REFERENCE_APPLICATION,  /* a word, which counts if it names a Python module of the project's */
    REFERENCE_INLINE,       /* the name is the code */
    REFERENCE_NPM_SCRIPT,   /* of the nearest package.json; it may also be a file or a program */
    REFERENCE_INSTALL,      /* the nearest package.json is installed, with its scripts */
    REFERENCE_REQUIREMENTS, /* a file of Python's */
    REFERENCE_PACKAGE,      /* anything in the package around this path may run */
    REFERENCE_SEARCH_PATH,  /* anything in this folder may run */
    REFERENCE_SETTINGS,     /* a file of variables or options */
    REFERENCE_ARGUMENT,     /* a bare one, which may be such a file */
    REFERENCE_DATA,  /* a word, which counts if it names a file of settings beside the script */
    REFERENCE_NAMED, /* a word, which counts if it is the very path of a script */
    REFERENCE_TOOL,  /* a program that finds its own files of settings */
} ReferenceKind;

typedef struct {
    ReferenceKind kind;
    char *name, *folder;     /* expanded words; `folder` is where it is looked for */
    SyntaxLanguage language; /* in which it is run, if the command tells */
} Reference;

typedef struct {
    GPtrArray *packages; /* of Package */
    const Package
        *main;          /* of them, the last that is run as a program; the others may be wrappers */
    GArray *references; /* of Reference */
    GPtrArray *addresses; /* the web addresses among its arguments */
    char *bridged;        /* that of the remote server for which it stands in, or NULL */
    json_t *variables;    /* that it sets, by name */
    gboolean is_open;     /* it runs something that cannot be told from its text */
    gboolean climbs;      /* it names a folder above its own */
    gboolean is_floating; /* it fetches something, other than `packages`, that can change */
} Launch;

/* With nothing in it. The caller frees. */
Launch *launch_new(void);
void launch_free(Launch *launch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Launch, launch_free)

/* `words` are expanded, and no shell reads them. */
void launch_add_words(Launch *launch, char **words, const CommandFolders *where);
void launch_add_line(Launch *launch, const char *line, const CommandFolders *where);
void launch_add_windows_line(Launch *launch, const char *line, const CommandFolders *where);

/* The scripts that prose or a rule says to run: "python3 tools/a.py" or "./a.sh". */
void launch_add_named_scripts(Launch *launch, const char *text, const CommandFolders *where);

/* The packages that any line of a text seems to fetch, in whatever language. */
void launch_add_named_packages(Launch *launch, const char *text);

/* Set a variable before the commands that it affects are added. `value` is expanded. */
void launch_add_variable(Launch *launch, const char *name, const char *value, const char *folder);

void launch_add_reference(Launch *launch, ReferenceKind kind, const char *name, const char *folder,
                          SyntaxLanguage language);

/* Whether its first word is a program that fetches or runs code, and could hardly be anything else.
 */
gboolean launch_begins_command(const char *text);

/* Whether its packages are all that it runs, and it is clear which they are. */
gboolean launch_runs_only_packages(const Launch *launch);

/* A package's version that is exact, an address with a commit, or a path. */
gboolean package_is_fixed(const Package *package);

/* The npm package of "name/inner/file" or "npm:@scope/name@1.2/inner"; NULL if it names none. The
 * caller frees. */
Package *package_of_import(const char *specifier);
