/* The options of the programs that fetch or run code. */
#pragma once

#include <glib.h>

typedef enum {
    OPTION_UNKNOWN, /* it may or may not take a value */
    OPTION_FLAG,
    OPTION_ANY_WORKSPACE, /* a flag: the command runs in other packages of the project too */
    /* The rest take a value. */
    OPTION_IGNORED,
    OPTION_TAG,     /* of the release to take when none is named */
    OPTION_CHOICE,  /* another rule for choosing among releases */
    OPTION_PACKAGE, /* so the first operand is a program of that package */
    OPTION_EXTRA_PACKAGES,
    OPTION_REQUIREMENTS,
    OPTION_REGISTRY,
    OPTION_OTHER_SOURCE, /* where packages may come from as well */
    OPTION_FOLDER,
    OPTION_WORKSPACE,
    OPTION_SETTINGS,
    OPTION_VARIABLE,
    OPTION_ENTRY,
    OPTION_PRELOAD,
    OPTION_LINE,
    OPTION_INLINE,
    OPTION_MODULE,
    OPTION_ROLE_COUNT,
} OptionRole;

/* For each role, names with a space between each. */
typedef struct {
    const char *names[OPTION_ROLE_COUNT];
} OptionSet;

extern const OptionSet npm_options, python_tool_options, container_options, node_options,
    python_options, deno_options, other_interpreter_options;

OptionRole option_role(const OptionSet *set, const char *name);
