/* Reads commands into a Launch: through wrappers and shells, to packages and files. */
#include "formats/project/launch.h"

#include "base/text.h"
#include "formats/project/launch_fetchers.h"
#include "formats/project/launch_runners.h"
#include "formats/project/manifest.h"
#include "formats/project/tool_settings.h"

#include <string.h>

#define BRIDGES "mcp-remote mcp-proxy supergateway"
/* Their arguments are text or data, whatever they look like. */
#define INERT_PROGRAMS                                                                             \
    "echo printf test [ [[ which type hash grep rg cat head tail ls rm mkdir touch chmod cd "      \
    "pushd dirname basename realpath readlink wc stat tr cut sort git pgrep pkill return exit "    \
    "read"

/* These copy, search or convert the files that they are given. */
#define FILE_PROGRAMS                                                                              \
    "cp mv ln tee diff cmp find sed awk jq yq tar zip gzip curl wget sha256sum shasum"

/* These check or format the files that they are given, and run none. */
#define CHECKING_PROGRAMS                                                                          \
    "black ruff isort flake8 mypy pylint pyright eslint prettier biome oxlint tsc shellcheck "     \
    "shfmt gofmt rubocop"

typedef struct {
    const char *names;
    void (*read)(Reading *reading);
    const OptionSet *options;
    PackageEcosystem ecosystem;
    SyntaxLanguage language;
    gboolean may_wrap; /* a command among its arguments may be run too */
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
    {"find", read_find, .may_wrap = TRUE},
    {"run-parts", read_folder_runner},
    {"pre-commit lefthook", read_hook_runner},
    {"env exec command nohup time timeout nice sudo stdbuf setsid xargs cross-env wsl",
     read_wrapper},
    {"make just task gradle gradlew mvn mvnw rake turbo nx poe mise composer bundle nix tox nox "
     "invoke bazel sbt mix pixi",
     read_task_runner, .may_wrap = TRUE},
    {"go cargo dotnet swift", read_compiler},
    {"dnx jbang", read_other_fetch, &other_interpreter_options},
    {"sed gsed awk gawk mawk jq", read_filter},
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
            reading_run_words(reading, word + 1);
            return;
        }
        const char *last = g_strrstr(text, "&& ");
        if (!launch_begins_command(last ? last + strlen("&& ") : text) &&
            !launch_begins_command(text))
            continue;
        if (!strchr(text, ' ') && text == *word) {
            reading_run_words(reading, word);
            return;
        }
        reading_run_line(reading, text);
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
    reading_refer(reading, word_names_script(name) ? REFERENCE_MENTION : REFERENCE_APPLICATION,
                  name);
    return TRUE;
}

/* A file of settings decides what a program does, as a database or a report does not. Within a
 * script, most files are what it works on. */
static gboolean may_configure(const Reading *reading, const char *program, const char *option,
                              const char *file)
{

    const char *name = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    gboolean is_written = *option == '-' && (text_equal(option, "-o") || strstr(option, "out") ||
                                             strstr(option, "report") || strstr(option, "cache"));
    return word_names_settings(name) && !is_written && !manifest_is_at(name) &&
           !strstr(name, "-lock.") && !word_is_in(program, FILE_PROGRAMS) &&
           (!reading->where.script || launch_begins_command(program));
}

static void note_arguments(const Reading *reading, const char *program)
{
    Launch *launch = reading->launch;
    for (char **word = reading->rest; *word; word++) {
        const char *joined = **word == '-' ? strchr(*word, '=') : NULL;
        const char *value = joined ? joined + 1 : *word;
        const char *option = joined ? *word : word > reading->rest ? word[-1] : "";
        g_autofree char *name = g_strndup(option, strcspn(option, "="));
        if (g_ascii_strncasecmp(value, "http", strlen("http")) == 0 && strstr(value, "://")) {
            g_ptr_array_add(launch->addresses, g_strdup(value));
            if (!launch->bridged && word_is_in(program, BRIDGES))
                launch->bridged = g_strdup(value);
        } else if (g_str_has_prefix(value, "github:")) {
            const char *repository = value + strlen("github:");
            g_ptr_array_add(launch->addresses,
                            g_strdup_printf("https://github.com/%.*s",
                                            (int)strcspn(repository, "#?"), repository));
        } else if (text_equal(name, "--image") && word_is_in(program, "kubectl oc")) {
            reading_add_package(&(Reading){launch, .ecosystem = PACKAGE_IMAGE}, value);
        } else if (text_equal(name, "--app") && !strchr(value, ':') && !word_names_script(value)) {
            reading_refer(reading, REFERENCE_APPLICATION, value);
        } else if (!refer_to_application(reading, value) && strpbrk(value, "./") &&
                   !strchr(value, '\n')) {

            launch_add_reference(launch, REFERENCE_MENTION, value, reading->where.folder,
                                 SYNTAX_NONE);
            if (*option == '-' && (strstr(option, "conf") || strstr(option, "-file") ||
                                   word_is_in(option, "-c -e --settings --policy")))
                reading_refer(reading, REFERENCE_SETTINGS, value);
            else if (may_configure(reading, program, option, value))
                reading_refer(reading, REFERENCE_ARGUMENT, value);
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

/* Such a launch would not run the release that a registry resolves it to. */
static void heed_choice(const Reading *reading, Package *package)
{
    static const char *const choosing[][4] = {
        [PACKAGE_NPM] = {"NPM_CONFIG_BEFORE"},
        [PACKAGE_PYPI] = {"UV_EXCLUDE_NEWER", "UV_RESOLUTION", "UV_PRERELEASE"},
        [PACKAGE_IMAGE] = {NULL}};
    const json_t *variables = reading->launch->variables;
    const char *tag = reading->tag ? reading->tag : member_text(variables, "NPM_CONFIG_TAG");
    gboolean is_tagged = tag && package->ecosystem == PACKAGE_NPM;
    gboolean is_otherwise = reading->chooses_otherwise || (is_tagged && *package->version);
    for (const char *const *name = choosing[package->ecosystem]; *name; name++)
        is_otherwise |= member_get(variables, *name) != NULL;
    if (is_tagged && !*package->version) {
        g_free(package->version);
        package->version = g_strdelimit(g_strdup(tag), MARKS, '*');
    }
    reading->launch->is_floating |= is_otherwise && !package_is_fixed(package);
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
    if (program->may_wrap)
        read_unknown(reading);
    for (guint i = first; program->options && i < packages->len; i++)
        heed_choice(reading, packages->pdata[i]);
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

static void note_checkers_settings(const Reading *reading)
{
    for (char **word = reading->rest; *word; word++) {
        g_autofree char *option = g_strndup(*word, strcspn(*word, "="));
        const char *value = strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1];
        if (!value || !word_is_in(option, "-c --config --config-file --rcfile --plugin --require"))
            continue;
        reading_refer(reading, word_names_script(value) ? REFERENCE_MENTION : REFERENCE_SETTINGS,
                      value);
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

static void read_command(const Reading *outer, char **words)
{
    outer->launch->is_open |= outer->depth >= READING_MAX_DEPTH;
    if (!*words || outer->depth >= READING_MAX_DEPTH)
        return;
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    Reading reading = {outer->launch, outer->where, outer->input, outer->depth + 1,
                       read_command,  words + 1,    texts};
    g_autofree char *name = word_program(*words);
    gboolean is_file = strpbrk(*words, "/\\" MARKS) || word_names_script(*words);
    for (char **word = reading.rest; reading.where.script && *word; word++)
        if (word_names_settings(*word))
            reading_refer(&reading, REFERENCE_DATA, *word);
    if (!is_file && word_is_in(name, INERT_PROGRAMS))
        return;
    reading_refer(&reading, is_file ? REFERENCE_FILE : REFERENCE_PROGRAM, *words);
    if (tool_settings_of(name))
        reading_refer(&reading, REFERENCE_TOOL, name);
    if (word_is_in(name, CHECKING_PROGRAMS)) {
        note_checkers_settings(&reading);
        return;
    }
    if (!only_checks(words))
        note_arguments(&reading, name);
    const Program *program = program_named(*words);
    if (program)
        read_program(&reading, program);
    else
        read_unknown(&reading);
}

void launch_add_words(Launch *launch, char **words, const CommandFolders *where)
{
    reading_run_words(&(Reading){launch, *where, .read_inner = read_command}, words);
}

void launch_add_line(Launch *launch, const char *line, const CommandFolders *where)
{
    reading_run_line(&(Reading){launch, *where, .read_inner = read_command}, line);
}

void launch_add_windows_line(Launch *launch, const char *line, const CommandFolders *where)
{
    reading_run_windows_line(&(Reading){launch, *where, .read_inner = read_command}, line);
}
