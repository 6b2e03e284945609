/* Reads commands into a Launch: through wrappers and shells, to packages and files. */
#include "formats/project/launch.h"

#include "base/text.h"
#include "formats/project/launch_options.h"
#include "formats/project/shell.h"
#include "formats/project/windows_line.h"

#include <string.h>

enum {
    MAX_DEPTH = 12
};

#define BRIDGES "mcp-remote mcp-proxy supergateway"
/* Their arguments are text or data, whatever they look like. */
#define INERT_PROGRAMS                                                                             \
    "echo printf test [ [[ which type hash grep rg cat head tail ls rm mkdir touch chmod cd "      \
    "pushd dirname basename realpath readlink wc stat tr cut sort git pgrep pkill return exit "    \
    "read"

/* These check or format the files that they are given, and run none. */
#define CHECKING_PROGRAMS                                                                          \
    "black ruff isort flake8 mypy pylint pyright eslint prettier biome oxlint tsc shellcheck "     \
    "shfmt gofmt rubocop"

/* One command, while its words are being read. */
typedef struct {
    Launch *launch;
    Whereabouts where;
    const char *input;
    int depth;
    char **rest;
    GPtrArray *texts; /* owns the folders that it moves to */

    const OptionSet *options;
    PackageEcosystem ecosystem;
    SyntaxLanguage language;
    const char *registry, *other_source;
    const char *entry;      /* the program that a container starts */
    gboolean names_package; /* so its operand is a program */
    const Package *named;
    gboolean has_code;     /* an option gave what to run */
    gboolean may_be_value; /* the last operand followed an option that is not known */
} Reading;

static void read_command(Launch *launch, char **words, const Whereabouts *where, const char *input,
                         int depth);

static void refer(const Reading *reading, ReferenceKind kind, const char *name)
{
    launch_add_reference(reading->launch, kind, name, reading->where.folder, reading->language);
}

static void read_windows_line(Launch *launch, const char *line, const Whereabouts *where, int depth)
{
    g_autoptr(GPtrArray) commands = windows_commands(line, where);
    for (guint i = 0; i < commands->len; i++)
        read_command(launch, commands->pdata[i], where, NULL, depth + 1);
}

/* What only looks like a line for Windows may be run by a shell after all, so it is read as both.
 */
static void read_line(Launch *launch, const char *line, const Whereabouts *where, int depth)
{
    gboolean is_whole = FALSE;
    g_autoptr(GPtrArray) commands =
        depth < MAX_DEPTH ? shell_commands(line, launch->variables, where, &is_whole) : NULL;
    gboolean is_for_windows = line_is_for_windows(line);
    launch->is_open |= !is_whole && !is_for_windows;
    if (is_for_windows)
        read_windows_line(launch, line, where, depth);
    for (guint i = 0; commands && i < commands->len; i++) {
        const ShellCommand *command = commands->pdata[i];
        Whereabouts there = *where;
        there.folder = command->folder;
        if (command->words)
            read_command(launch, command->words, &there, command->input, depth + 1);
        else
            launch_add_variable(launch, command->variable, command->value, command->folder);
    }
}

static void run_line(const Reading *reading, const char *line)
{
    read_line(reading->launch, line, &reading->where, reading->depth + 1);
}

static void run_words(const Reading *reading, char **words)
{
    read_command(reading->launch, words, &reading->where, reading->input, reading->depth + 1);
}

/* Runs `program` with the words that remain. */
static void run_rest(const Reading *reading, const char *program)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)reading->rest);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    run_words(reading, words);
}

static gboolean is_path(const char *word)
{
    return (*word && strchr("./~" MARK_ROOT, *word)) || g_str_has_prefix(word, "file:");
}

/* A repository or an archive, named after the last part of its address. */
static Package *package_at_address(PackageEcosystem ecosystem, const char *address)
{
    g_autofree char *bare = g_strndup(address, strcspn(address, "?#"));
    /* A registry's own archive is at NAME/-/FILE. */
    char *file = strstr(bare, "/-/");
    if (file)
        *file = '\0';
    g_autofree char *name = file && strstr(bare, "/@") ? g_strdup(g_strrstr(bare, "/@") + 1)
                                                       : g_path_get_basename(bare);
    if (!file)
        name[strcspn(name, "@.")] = '\0';
    return package_new(ecosystem, name, address);
}

/* Gives the package, borrowed, or NULL when the word is a path or is not known. */
static const Package *add_package(const Reading *reading, const char *word)
{
    if (is_path(word) && reading->ecosystem != PACKAGE_IMAGE) {
        refer(reading, REFERENCE_PACKAGE, word + (g_str_has_prefix(word, "file:") ? 5 : 0));
        return NULL;
    }
    /* Its name may be known although its version is not. */
    g_autofree char *text =
        g_strdelimit(g_strdup(word), MARKS, reading->ecosystem == PACKAGE_IMAGE ? '_' : '*');
    Package *package = package_parse(reading->ecosystem, text);
    if (!package && reading->ecosystem != PACKAGE_IMAGE && strchr(text, '/') &&
        !strpbrk(word, MARKS))
        package = package_at_address(reading->ecosystem, text);
    if (package)
        g_ptr_array_add(reading->launch->packages, package);
    reading->launch->is_floating |= !package && strpbrk(word, MARKS);
    return package;
}

/* uv takes "a,b", but "a>1,<2" and "a[x,y]" are each one. */
static void add_packages(const Reading *reading, const char *list)
{
    const char *start = list;
    for (const char *at = list; *start; at++) {
        if (*at == '[' && strchr(at, ']'))
            at = strchr(at, ']');
        if (*at && (*at != ',' || !g_ascii_isalpha(at[1])))
            continue;
        g_autofree char *word = g_strndup(start, (size_t)(at - start));
        add_package(reading, word);
        start = at + (*at == ',');
    }
}

static void take_variable(const Reading *reading, const char *assignment)
{
    g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
    if (assignment[strlen(name)])
        launch_add_variable(reading->launch, name, assignment + strlen(name) + 1,
                            reading->where.folder);
}

static void move(Reading *reading, const char *folder)
{
    char *joined = word_join(reading->where.folder, folder);
    g_ptr_array_add(reading->texts, joined);
    reading->where.folder = joined;
}

static void take_option(Reading *reading, OptionRole role, const char *value)
{
    static const ReferenceKind references[OPTION_ROLE_COUNT] = {
        [OPTION_REQUIREMENTS] = REFERENCE_REQUIREMENTS,
        [OPTION_SETTINGS] = REFERENCE_SETTINGS,
        [OPTION_PRELOAD] = REFERENCE_IMPORT,
        [OPTION_INLINE] = REFERENCE_INLINE,
        [OPTION_MODULE] = REFERENCE_MODULE};
    if (references[role])
        refer(reading, references[role], value);
    else if (role == OPTION_PACKAGE)
        reading->named = add_package(reading, value);
    else if (role == OPTION_EXTRA_PACKAGES)
        add_packages(reading, value);
    else if (role == OPTION_REGISTRY)
        reading->registry = value;
    else if (role == OPTION_OTHER_SOURCE && strpbrk(value, "/."))
        reading->other_source = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : value;
    else if (role == OPTION_FOLDER)
        move(reading, value);
    else if (role == OPTION_VARIABLE)
        take_variable(reading, value);
    else if (role == OPTION_ENTRY)
        reading->entry = value;
    else if (role == OPTION_LINE)
        run_line(reading, value);
    else if (role == OPTION_WORKSPACE || role == OPTION_ANY_WORKSPACE)
        refer(reading, REFERENCE_PACKAGE, ".");
    reading->names_package |= role == OPTION_PACKAGE;
    reading->has_code |= role == OPTION_LINE || role == OPTION_INLINE || role == OPTION_MODULE;
    if (role == OPTION_MODULE && word_is_in(value, "pip pipx uv"))
        run_rest(reading, value);
}

/* Takes the options up to the next operand, and that. NULL when none is left to read. */
static const char *next_operand(Reading *reading)
{
    reading->may_be_value = FALSE;
    while (*reading->rest && !reading->has_code) {
        const char *word = *reading->rest++;
        if (*word != '-' || !word[1])
            return word;
        gboolean is_joined_module = reading->language == SYNTAX_PYTHON && word[1] == 'm' && word[2];
        g_autofree char *name = g_strndup(word, is_joined_module ? 2 : strcspn(word, "="));
        const char *value = word[strlen(name)] ? word + strlen(name) + !is_joined_module : NULL;
        OptionRole role =
            text_equal(word, "--") ? OPTION_FLAG : option_role(reading->options, name);
        if (role >= OPTION_IGNORED && !value && *reading->rest)
            value = *reading->rest++;
        reading->may_be_value = role == OPTION_UNKNOWN && !value;
        take_option(reading, role, value ? value : "");
    }
    return NULL;
}

/* The next operand, passing over what may be an option's value unless it is one of `wanted`. */
static const char *next_verb(Reading *reading, const char *wanted)
{
    const char *verb = next_operand(reading);
    while (verb && reading->may_be_value && !word_is_in(verb, wanted) && *reading->rest)
        verb = next_operand(reading);
    return verb;
}

/* npx, uvx, docker run. After an unknown option, both words that could be the package count. */
static void read_fetch(Reading *reading)
{
    const Package *package = NULL;
    const char *operand;
    while ((operand = next_operand(reading)) && !reading->names_package) {
        package = add_package(reading, operand);
        if (!reading->may_be_value)
            break;
    }
    if (package || reading->names_package)
        reading->launch->main = package ? package : reading->named;
    if (reading->ecosystem == PACKAGE_IMAGE) {
        /* The project may be mounted anywhere in the container. */
        reading->where.folder = MARK_OUTSIDE;
        for (char **word = reading->rest; *word; word++)
            if (word_names_script(*word) && strchr(*word, '/'))
                refer(reading, REFERENCE_MENTION, strrchr(*word, '/') + 1);
        run_rest(reading, reading->entry ? reading->entry : "container");
    } else if (operand && (package || reading->names_package)) {
        g_autofree char *program = word_program(package ? package->name : operand);
        guint own = reading->launch->references->len;
        run_rest(reading, program);
        /* With a version it is fetched, though the project may have a program of that name. */
        if (package && *package->version && own < reading->launch->references->len)
            g_array_remove_index(reading->launch->references, own);
    }
}

static void read_install(Reading *reading)
{
    gboolean names_any = FALSE;
    for (const char *operand; (operand = next_operand(reading)); names_any = TRUE)
        add_package(reading, operand);
    if (!names_any && reading->ecosystem == PACKAGE_NPM)
        refer(reading, REFERENCE_INSTALL, "");
}

#define NPM_FETCHING "exec x dlx"
#define NPM_INSTALLING "install i add ci clean-install"
#define NPM_RUNNING "run run-script"

static void read_npm_script(Reading *reading, const char *script)
{
    /* npm takes its own options after the script's name too. */
    for (char **word = reading->rest; *word && !text_equal(*word, "--"); word++) {
        g_autofree char *name = g_strndup(*word, strcspn(*word, "="));
        const char *value = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
        OptionRole role = option_role(reading->options, name);
        if (role == OPTION_ANY_WORKSPACE ||
            (value && (role == OPTION_FOLDER || role == OPTION_WORKSPACE)))
            take_option(reading, role, value ? value : "");
    }
    refer(reading, REFERENCE_NPM_SCRIPT, script);
    if (!strpbrk(script, "/." MARKS))
        run_rest(reading, script);
}

static void read_npm(Reading *reading)
{
    const char *verb =
        next_verb(reading, NPM_FETCHING " " NPM_INSTALLING " " NPM_RUNNING " start test");
    if (text_equal(verb, "global"))
        verb = next_operand(reading);
    if (word_is_in(verb, NPM_FETCHING))
        read_fetch(reading);
    else if (word_is_in(verb, NPM_INSTALLING))
        read_install(reading);
    else if (word_is_in(verb, "workspace workspaces"))
        refer(reading, REFERENCE_PACKAGE, ".");
    else if (verb &&
             !word_is_in(verb,
                         "view show info ls list config get root prefix bin audit outdated pm") &&
             (!word_is_in(verb, NPM_RUNNING) || (verb = next_operand(reading))))
        read_npm_script(reading, word_is_in(verb, "t tst") ? "test" : verb);
}

/* run-s, and concurrently with its "npm:NAME". */
static void read_script_runner(Reading *reading)
{
    for (char **word = reading->rest; *word; word++) {
        const char *script = *word + (g_str_has_prefix(*word, "npm:") ? strlen("npm:") : 0);
        if (strchr(script, '*'))
            refer(reading, REFERENCE_PACKAGE, ".");
        else if (strchr(script, ' '))
            run_line(reading, script);
        else if (*script != '-')
            refer(reading, REFERENCE_NPM_SCRIPT, script);
    }
}

/* `uv run` and its like take a file, or a program of the project's environment. */
static void read_python_run(Reading *reading)
{
    const char *operand;
    do {
        operand = next_operand(reading);
        if (operand)
            run_rest(reading, operand);
    } while (operand && reading->may_be_value);
}

static void read_python_tool(Reading *reading)
{
    gboolean fetches = FALSE;
    const char *verb;
    while (word_is_in(verb = next_verb(reading, "tool pip run install add"), "tool pip"))
        fetches = TRUE;
    if (word_is_in(verb, "install add"))
        read_install(reading);
    else if (text_equal(verb, "run") && fetches)
        read_fetch(reading);
    else if (text_equal(verb, "run"))
        read_python_run(reading);
}

static void read_pipx(Reading *reading)
{
    const char *verb = next_verb(reading, "run install");
    if (text_equal(verb, "run"))
        read_fetch(reading);
    else if (text_equal(verb, "install"))
        read_install(reading);
}

static void read_compose(Reading *reading)
{
    static const char *const usual[] = {"compose.yaml", "compose.yml", "docker-compose.yaml",
                                        "docker-compose.yml"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        refer(reading, REFERENCE_SETTINGS, usual[i]);
    for (char **word = reading->rest; *word && word[1]; word++)
        if (word_is_in(*word, "-f --file"))
            refer(reading, REFERENCE_SETTINGS, word[1]);
    refer(reading, REFERENCE_PACKAGE, ".");
}

static void read_container(Reading *reading)
{
    const char *verb = next_verb(reading, "run exec container compose build");
    if (text_equal(verb, "container"))
        verb = next_operand(reading);
    if (word_is_in(verb, "run create")) {
        read_fetch(reading);
    } else if (text_equal(verb, "exec") && next_operand(reading)) {
        reading->where.folder = MARK_OUTSIDE;
        run_words(reading, reading->rest);
    } else if (word_is_in(verb, "compose build")) {
        read_compose(reading);
    }
}

/* The code comes from the standard input. */
static void run_input(const Reading *reading)
{
    if (text_equal(reading->input, MARK_COMPUTED))
        reading->launch->is_open = TRUE;
    else if (reading->input)
        refer(reading, REFERENCE_INLINE, reading->input);
}

static void read_interpreter(Reading *reading)
{
    const char *operand = next_operand(reading);
    while (operand && *reading->rest && !word_names_script(operand) &&
           (reading->may_be_value || text_equal(operand, "watch"))) {
        refer(reading, REFERENCE_FILE, operand);
        operand = next_operand(reading);
    }
    if (operand && g_str_has_suffix(operand, "npx-cli.js")) {
        g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
        g_strv_builder_add(builder, "npx");
        g_strv_builder_addv(builder, (const char **)reading->rest);
        g_auto(GStrv) words = g_strv_builder_end(builder);
        run_words(reading, words);
    }
    if (operand && !text_equal(operand, "-"))
        refer(reading, REFERENCE_FILE, operand);
    else if (!reading->has_code)
        run_input(reading);
}

static void read_deno(Reading *reading)
{
    const char *operand = next_operand(reading);
    gboolean fetches = text_equal(operand, "x");
    if (word_is_in(operand, "run serve x install"))
        operand = next_operand(reading);
    Package *package = operand && (fetches || g_str_has_prefix(operand, "npm:"))
                           ? package_of_import(operand)
                           : NULL;
    if (package)
        g_ptr_array_add(reading->launch->packages, package);
    else if (word_is_in(operand, "task eval"))
        refer(reading, REFERENCE_PACKAGE, ".");
    else if (operand && strchr(operand, ':'))
        reading->launch->is_floating = TRUE;
    else if (operand)
        refer(reading, REFERENCE_FILE, operand);
}

static void read_shell(Reading *reading)
{
    gboolean takes_line = FALSE, takes_input = FALSE;
    while (*reading->rest && strchr("-+", **reading->rest) && **reading->rest) {
        const char *option = *reading->rest++;
        /* It only checks the syntax. */
        if (text_equal(option, "-n"))
            return;
        takes_line |= option[1] != '-' && strchr(option, 'c');
        takes_input |= option[1] != '-' && strchr(option, 's');
        if (*reading->rest && (option[1] != '-' ? g_str_has_suffix(option, "o")
                                                : word_is_in(option, "--rcfile --init-file")))
            refer(reading, REFERENCE_MENTION, *reading->rest++);
    }
    if (!*reading->rest || takes_input)
        run_input(reading);
    else if (takes_line)
        run_line(reading, *reading->rest);
    else
        refer(reading, REFERENCE_FILE, *reading->rest);
}

static void read_powershell(Reading *reading)
{
    for (; *reading->rest && **reading->rest == '-'; reading->rest++) {
        g_autofree char *option = g_ascii_strdown(*reading->rest, -1);
        if (word_is_in(option, "-f -file") && reading->rest[1]) {
            refer(reading, REFERENCE_FILE, reading->rest[1]);
            return;
        }
        reading->launch->is_open |= word_is_in(option, "-e -ec -enc -encodedcommand");
        reading->rest +=
            word_is_in(option, "-executionpolicy -ep -ex -windowstyle") && reading->rest[1];
    }
    g_autofree char *line = g_strjoinv(" ", reading->rest);
    read_windows_line(reading->launch, line, &reading->where, reading->depth);
}

/* Their own files say what they run. */
static void read_hook_runner(Reading *reading)
{
    refer(reading, REFERENCE_SETTINGS, ".pre-commit-config.yaml");
    refer(reading, REFERENCE_SETTINGS, "lefthook.yml");
}

static void read_folder_runner(Reading *reading)
{
    for (char **word = reading->rest; *word; word++)
        if (**word != '-')
            refer(reading, REFERENCE_PACKAGE, *word);
}

/* eval, and cmd /c. */
static void read_joined(Reading *reading)
{
    while (*reading->rest && **reading->rest == '/' && strlen(*reading->rest) == 2)
        reading->rest++;
    g_autofree char *line = g_strjoinv(" ", reading->rest);
    if (*reading->rest && reading->rest[1] && !strpbrk(line, ";&|"))
        run_words(reading, reading->rest);
    else
        run_line(reading, line);
}

/* env, exec and the others that run the rest of their words. */
static void read_wrapper(Reading *reading)
{
    for (; *reading->rest; reading->rest++) {
        const char *word = *reading->rest;
        if (word_is_in(word, "-v -V"))
            return;
        if (word_is_in(word, "-C --chdir") && reading->rest[1])
            move(reading, *++reading->rest);
        else if (strchr(word, '=') && *word != '-' && !strchr(word, ' '))
            take_variable(reading, word);
        else if (*word != '-' && !g_ascii_isdigit(*word) && !text_equal(word, "{}"))
            break;
    }
    if (*reading->rest && strchr(*reading->rest, ' ') && **reading->rest != *MARK_ROOT)
        read_joined(reading);
    else
        run_words(reading, reading->rest);
}

static void read_unknown(Reading *reading);

/* Tools that build and run the project by rules of their own. */
static void read_task_runner(Reading *reading)
{
    for (char **word = reading->rest; *word && word[1]; word++)
        if (word_is_in(*word, "-C --directory"))
            move(reading, word[1]);
    for (char **word = reading->rest; *word; word++) {
        Package *tool = g_str_has_prefix(*word, "npm:") ? package_of_import(*word) : NULL;
        if (tool)
            g_ptr_array_add(reading->launch->packages, tool);
    }
    refer(reading, REFERENCE_PACKAGE, ".");
    read_unknown(reading);
}

static void read_compiler(Reading *reading)
{
    if (!g_strv_contains((const char **)reading->rest, "run"))
        return;
    gboolean is_named = FALSE;
    for (char **word = reading->rest; *word && !text_equal(*word, "--"); word++) {
        const char *path = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        if (!strchr(path, '/'))
            continue;
        is_named = TRUE;
        if (strchr(path, '@'))
            reading->launch->is_floating |= !strstr(path, "@v");
        else
            refer(reading, REFERENCE_PACKAGE, path);
    }
    if (!is_named)
        refer(reading, REFERENCE_PACKAGE, ".");
}

typedef struct {
    const char *names;
    void (*read)(Reading *reading);
    const OptionSet *options;
    PackageEcosystem ecosystem;
    SyntaxLanguage language;
} Program;

static const Program programs[] = {
    {"npx bunx pnpx", read_fetch, &npm_options, PACKAGE_NPM},
    {"npm pnpm yarn", read_npm, &npm_options, PACKAGE_NPM},
    {"bun", read_npm, &npm_options, PACKAGE_NPM, SYNTAX_TYPESCRIPT},
    {"deno", read_deno, &deno_options, PACKAGE_NPM, SYNTAX_TYPESCRIPT},
    {"node nodejs", read_interpreter, &node_options, PACKAGE_NPM, SYNTAX_JAVASCRIPT},
    {"tsx ts-node vite-node jiti", read_interpreter, &node_options, PACKAGE_NPM, SYNTAX_TYPESCRIPT},
    {"uvx", read_fetch, &python_tool_options, PACKAGE_PYPI},
    {"pipx", read_pipx, &python_tool_options, PACKAGE_PYPI},
    {"uv pip poetry pdm pipenv hatch rye", read_python_tool, &python_tool_options, PACKAGE_PYPI},
    {"python pythonw py pypy", read_interpreter, &python_options, PACKAGE_PYPI, SYNTAX_PYTHON},
    {"docker podman nerdctl finch container", read_container, &container_options, PACKAGE_IMAGE},
    {"ruby perl php lua java osascript rscript", read_interpreter, &other_interpreter_options},
    {"sh bash zsh dash ksh ash source .", read_shell, .language = SYNTAX_SHELL},
    {"pwsh powershell", read_powershell, &other_interpreter_options},
    {"eval cmd", read_joined},
    {"run-s run-p npm-run-all npm-run-all2 concurrently", read_script_runner},
    {"docker-compose", read_compose},
    {"run-parts", read_folder_runner},
    {"pre-commit lefthook", read_hook_runner},
    {"env exec command nohup time timeout nice sudo stdbuf setsid xargs cross-env wsl",
     read_wrapper},
    {"make just task gradle gradlew mvn mvnw rake turbo nx poe mise composer bundle nix tox nox "
     "invoke bazel sbt mix",
     read_task_runner},
    {"go cargo dotnet swift", read_compiler},
};

static const Program *program_named(const char *word)
{
    g_autofree char *name = word_program(word);
    /* python3.12 and pip3 */
    if (g_str_has_prefix(name, "py") || g_str_has_prefix(name, "pip"))
        name[strcspn(name, G_CSET_DIGITS)] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++)
        if (word_is_in(name, programs[i].names))
            return &programs[i];
    return NULL;
}

gboolean launch_begins_command(const char *text)
{
    g_autofree char *first = g_strndup(text, strcspn(text, " "));
    const Program *program = program_named(first);
    return program && !text_equal(first, ".") && !text_equal(first, "source") &&
           (program->options || program->language);
}

/* Any program may be a wrapper, so a command among its arguments counts as run. */
static void read_unknown(Reading *reading)
{
    for (char **word = reading->rest; *word; word++) {
        const char *text = **word == '-' && strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        if (text_equal(*word, "--")) {
            run_words(reading, word + 1);
            return;
        }
        const char *last = g_strrstr(text, "&& ");
        if (!launch_begins_command(last ? last + strlen("&& ") : text) &&
            !launch_begins_command(text))
            continue;
        if (!strchr(text, ' ') && text == *word) {
            run_words(reading, word);
            return;
        }
        run_line(reading, text);
    }
}

/* "app.main:app" or "server.py:mcp", as uvicorn and FastMCP take them. */
static gboolean refer_to_application(const Reading *reading, const char *word)
{
    size_t length = strspn(word, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_./");
    const char *object = word + length + (word[length] == ':');
    if (length == 0 || word[length] != ':' || !g_ascii_isalpha(*object) ||
        object[strspn(object, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_")])
        return FALSE;
    g_autofree char *name = g_strndup(word, length);
    refer(reading, word_names_script(name) ? REFERENCE_MENTION : REFERENCE_APPLICATION, name);
    return TRUE;
}

static void note_arguments(const Reading *reading, const char *program)
{
    Launch *launch = reading->launch;
    for (char **word = reading->rest; *word; word++) {
        const char *joined = **word == '-' ? strchr(*word, '=') : NULL;
        const char *value = joined ? joined + 1 : *word;
        const char *option = joined ? *word : word > reading->rest ? word[-1] : "";
        if (g_ascii_strncasecmp(value, "http", strlen("http")) == 0 && strstr(value, "://")) {
            g_ptr_array_add(launch->addresses, g_strdup(value));
            if (!launch->bridged && word_is_in(program, BRIDGES))
                launch->bridged = g_strdup(value);
        } else if (!refer_to_application(reading, value) && strpbrk(value, "./") &&
                   !strchr(value, '\n')) {
            gboolean configures =
                *option == '-' && (strstr(option, "conf") || strstr(option, "-file") ||
                                   word_is_in(option, "-c -e --settings --policy"));
            launch_add_reference(launch, REFERENCE_MENTION, value, reading->where.folder,
                                 SYNTAX_NONE);
            if (configures)
                refer(reading, REFERENCE_SETTINGS, value);
        }
    }
}

static const char *registry_by_variables(const Launch *launch, PackageEcosystem ecosystem)
{
    static const char *const names[][6] = {
        [PACKAGE_NPM] = {"NPM_CONFIG_REGISTRY", "YARN_NPM_REGISTRY_SERVER", "BUN_CONFIG_REGISTRY"},
        [PACKAGE_PYPI] = {"UV_INDEX", "UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"},
        [PACKAGE_IMAGE] = {NULL},
    };
    for (const char *const *name = names[ecosystem]; *name; name++)
        if (member_text(launch->variables, *name))
            return member_text(launch->variables, *name);
    return NULL;
}

static void read_program(Reading *reading, const Program *program)
{
    GPtrArray *packages = reading->launch->packages;
    guint first = packages->len;
    reading->options = program->options;
    reading->ecosystem = program->ecosystem;
    reading->language = program->language;
    reading->registry = registry_by_variables(reading->launch, program->ecosystem);
    static const char *const extra[] = {"UV_EXTRA_INDEX_URL", "PIP_EXTRA_INDEX_URL",
                                        "UV_FIND_LINKS", "PIP_FIND_LINKS"};
    for (size_t i = 0;
         program->ecosystem == PACKAGE_PYPI && !reading->other_source && i < G_N_ELEMENTS(extra);
         i++)
        reading->other_source = member_text(reading->launch->variables, extra[i]);
    program->read(reading);
    /* With two, which one serves a package cannot be told, so neither is asked. */
    g_autofree char *source =
        reading->registry && reading->other_source
            ? g_strjoin(" or ", reading->registry, reading->other_source, NULL)
            : g_strdup(reading->registry ? reading->registry : reading->other_source);
    for (guint i = first; program->options && source && i < packages->len; i++) {
        Package *package = packages->pdata[i];
        if (!package->registry && package->ecosystem == program->ecosystem)
            package->registry = g_strdelimit(g_strdup(source), MARKS, '*');
    }
}

/* As `npx prettier a.js` and `bash -n a.sh` do. */
static gboolean only_checks(char **words)
{
    const Program *program = program_named(*words);
    if (program && program->read == read_shell)
        return text_equal(words[1], "-n");
    char **operand = words + 1;
    while (*operand && (word_is_in(*operand, "-y -m -q run exec --no-install")))
        operand++;
    return program && word_is_in(*operand, CHECKING_PROGRAMS);
}

static void read_command(Launch *launch, char **words, const Whereabouts *where, const char *input,
                         int depth)
{
    launch->is_open |= depth > MAX_DEPTH;
    if (!*words || depth > MAX_DEPTH)
        return;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {launch, *where, input, depth, words + 1, texts};
    g_autofree char *name = word_program(*words);
    gboolean is_file = strpbrk(*words, "/\\" MARKS) || word_names_script(*words);
    if (!is_file && word_is_in(name, INERT_PROGRAMS))
        return;
    refer(&reading, is_file ? REFERENCE_FILE : REFERENCE_PROGRAM, *words);
    if (word_is_in(name, CHECKING_PROGRAMS))
        return;
    if (!only_checks(words))
        note_arguments(&reading, name);
    const Program *program = program_named(*words);
    if (program)
        read_program(&reading, program);
    else
        read_unknown(&reading);
}

void launch_add_words(Launch *launch, char **words, const Whereabouts *where)
{
    read_command(launch, words, where, NULL, 0);
}

void launch_add_line(Launch *launch, const char *line, const Whereabouts *where)
{
    read_line(launch, line, where, 0);
}

void launch_add_windows_line(Launch *launch, const char *line, const Whereabouts *where)
{
    read_windows_line(launch, line, where, 0);
}
