/* Commands. One definition feeds dispatch, --help and the reference page. */
#pragma once

#include "app/app.h"

typedef enum {
    EXIT_DONE = 0,
    EXIT_CHECK_SAID_NO = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_UNDECIDED = 3,
    /* The command has set its error, whose code selects 2 or 3. */
    EXIT_WITH_ERROR = -1,
} ExitStatus;

/* As fail(), for a command's `run`. */
#define fail_command(error, code, ...)                                                             \
    (g_set_error((error), ASSAY_ERROR, (code), __VA_ARGS__), EXIT_WITH_ERROR)

typedef enum {
    GROUP_READ,    /* Look things up */
    GROUP_CHECK,   /* Check something, with or without a registry */
    GROUP_ADD,     /* Bring in entries and evidence */
    GROUP_DECIDE,  /* Decide */
    GROUP_REVIEW,  /* Review */
    GROUP_OPERATE, /* Publish and run */
} CommandGroup;

typedef enum {
    DATA_READ,  /* the store is open, and --as-of is allowed */
    DATA_WRITE, /* the store is open */
    DATA_NONE,  /* no data folder is made; the command may call app_open_store() itself */
} DataUse;

/* What a command does where there has never been a registry. One that checks or copies makes none,
 * or a mistyped folder would pass for a healthy one. */
typedef enum {
    MAKES_REGISTRY,
    REFUSES,
    ANSWERS_AS_IF_EMPTY,
} WithoutRegistry;

typedef struct {
    const char *name;  /* without the dashes */
    const char *value; /* "TEXT"; NULL for a flag */
    const char *summary;
    gboolean is_required;
} Option;

typedef struct {
    App *app;
    const char *name; /* of the command */
    gboolean json;
    char **arguments; /* NULL-ended; what follows `--` included */
    int argument_count;
    json_t *options; /* read through the functions below */
} Invocation;

#define ANY_NUMBER G_MAXINT

typedef struct {
    const char *name; /* "show", or two words: "review import" */
    CommandGroup group;
    DataUse data;
    WithoutRegistry without_registry;
    const char *usage; /* of its arguments: "ID STATE" */
    int min_arguments;
    int max_arguments;
    const char *summary;   /* one line, without a full stop */
    const char *details;   /* optional: paragraphs and examples, wrapped at 100 columns */
    const Option *options; /* optional; ended by {0} */
    ExitStatus (*run)(Invocation *call, GError **error);
} Command;

extern const Command *const commands[];

gboolean option_flag(const Invocation *call, const char *name);

/* Borrowed: the last value given, or NULL; and all of them as a list, or NULL. */
const char *option_text(const Invocation *call, const char *name);
const json_t *option_list(const Invocation *call, const char *name);

/* `*value` is left alone when the option was not given. */
MUST_CHECK gboolean option_integer(const Invocation *call, const char *name, gint64 minimum,
                                   gint64 maximum, gint64 *value, GError **error);
