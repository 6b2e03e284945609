#include "formats/project/launch_fetchers.h"

#include "base/text.h"

#include <string.h>

/* npx, uvx, docker run. After an unknown option, both words that could be the package count. */
void read_fetch(Reading *reading)
{
    const Package *package = NULL;
    const char *operand;
    while ((operand = reading_next_operand(reading)) && !reading->names_package) {
        package = reading_add_package(reading, operand);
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
                reading_refer(reading, REFERENCE_MENTION, strrchr(*word, '/') + 1);
        reading_run_rest(reading, reading->entry ? reading->entry : CONTAINER_ENTRY);
    } else if (operand && (package || reading->names_package)) {
        g_autofree char *program = word_program(package ? package->name : operand);
        guint own = reading->launch->references->len;
        reading_run_rest(reading, program);
        /* With a version it is fetched, though the project may have a program of that name. */
        if (package && *package->version && own < reading->launch->references->len)
            g_array_remove_index(reading->launch->references, own);
    }
}

static void read_install(Reading *reading)
{
    gboolean names_any = FALSE;
    for (const char *operand; (operand = reading_next_operand(reading)); names_any = TRUE)
        reading_add_package(reading, operand);
    if (!names_any && reading->ecosystem == PACKAGE_NPM)
        reading_refer(reading, REFERENCE_INSTALL, "");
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
            reading_take_option(reading, role, value ? value : "");
    }
    reading_refer(reading, REFERENCE_NPM_SCRIPT, script);
    if (!strpbrk(script, "/." MARKS))
        reading_run_rest(reading, script);
}

void read_npm(Reading *reading)
{
    const char *verb =
        reading_next_verb(reading, NPM_FETCHING " " NPM_INSTALLING " " NPM_RUNNING " start test");
    if (text_equal(verb, "global"))
        verb = reading_next_operand(reading);
    if (word_is_in(verb, NPM_FETCHING))
        read_fetch(reading);
    else if (word_is_in(verb, NPM_INSTALLING))
        read_install(reading);
    else if (word_is_in(verb, "workspace workspaces"))
        reading_refer(reading, REFERENCE_PACKAGE, ".");
    else if (verb &&
             !word_is_in(verb,
                         "view show info ls list config get root prefix bin audit outdated pm") &&
             (!word_is_in(verb, NPM_RUNNING) || (verb = reading_next_operand(reading))))
        read_npm_script(reading, word_is_in(verb, "t tst") ? "test" : verb);
}

/* run-s, and concurrently with its "npm:NAME". */
void read_script_runner(Reading *reading)
{
    for (char **word = reading->rest; *word; word++) {
        const char *script = *word + (g_str_has_prefix(*word, "npm:") ? strlen("npm:") : 0);
        if (strchr(script, '*'))
            reading_refer(reading, REFERENCE_PACKAGE, ".");
        else if (strchr(script, ' '))
            reading_run_line(reading, script);
        else if (*script != '-')
            reading_refer(reading, REFERENCE_NPM_SCRIPT, script);
    }
}

/* `uv run` and its like take a file, or a program of the project's environment. */
static void read_python_run(Reading *reading)
{
    const char *operand;
    do {
        operand = reading_next_operand(reading);
        if (operand)
            reading_run_rest(reading, operand);
    } while (operand && reading->may_be_value);
}

void read_python_tool(Reading *reading)
{
    gboolean fetches = FALSE;
    const char *verb;
    while (word_is_in(verb = reading_next_verb(reading, "tool pip run install add"), "tool pip"))
        fetches = TRUE;
    if (word_is_in(verb, "install add"))
        read_install(reading);
    else if (text_equal(verb, "run") && fetches)
        read_fetch(reading);
    else if (text_equal(verb, "run"))
        read_python_run(reading);
}

void read_pipx(Reading *reading)
{
    const char *verb = reading_next_verb(reading, "run install");
    if (text_equal(verb, "run"))
        read_fetch(reading);
    else if (text_equal(verb, "install"))
        read_install(reading);
}

void read_compose(Reading *reading)
{
    if (word_is_in(*reading->rest, "ps logs ls down stop config version images top"))
        return;
    static const char *const usual[] = {"compose.yaml", "compose.yml", "docker-compose.yaml",
                                        "docker-compose.yml"};
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        reading_refer(reading, REFERENCE_SETTINGS, usual[i]);
    for (char **word = reading->rest; *word && word[1]; word++)
        if (word_is_in(*word, "-f --file"))
            reading_refer(reading, REFERENCE_SETTINGS, word[1]);
    reading_refer(reading, REFERENCE_PACKAGE, ".");
}

void read_container(Reading *reading)
{
    const char *verb = reading_next_verb(reading, "run exec container compose build");
    if (text_equal(verb, "container"))
        verb = reading_next_operand(reading);
    if (word_is_in(verb, "run create")) {
        read_fetch(reading);
    } else if (text_equal(verb, "exec") && reading_next_operand(reading)) {
        reading->where.folder = MARK_OUTSIDE;
        reading_run_words(reading, reading->rest);
    } else if (word_is_in(verb, "compose build")) {
        read_compose(reading);
    }
}

void read_deno(Reading *reading)
{
    const char *operand = reading_next_operand(reading);
    gboolean fetches = text_equal(operand, "x");
    if (word_is_in(operand, "run serve x install"))
        operand = reading_next_operand(reading);
    Package *package = operand && (fetches || g_str_has_prefix(operand, "npm:"))
                           ? package_of_import(operand)
                           : NULL;
    if (package)
        g_ptr_array_add(reading->launch->packages, package);
    else if (word_is_in(operand, "task eval"))
        reading_refer(reading, REFERENCE_PACKAGE, ".");
    else if (operand && strchr(operand, ':'))
        reading->launch->is_floating = TRUE;
    else if (operand)
        reading_refer(reading, REFERENCE_FILE, operand);
}

/* Its release is not looked up, so only a version in the command can hold it still. */
void read_other_fetch(Reading *reading)
{
    gboolean has_version = FALSE;
    for (char **word = reading->rest; *word && !text_equal(*word, "--"); word++) {
        const char *version = word_is_in(*word, "--version -v")
                                  ? word[1]
                                  : strrchr(*word, strchr(*word, '@') ? '@' : ':');
        version += version ? strspn(version, "@:v") : 0;
        has_version |=
            version && g_ascii_isdigit(*version) && strchr(version, '.') && !strchr(version, '*');
    }
    reading->launch->is_floating |= !has_version;
}

void read_compiler(Reading *reading)
{
    if (word_is_in(*reading->rest, "dnx install") ||
        (text_equal(*reading->rest, "tool") &&
         word_is_in(reading->rest[1], "exec execute install"))) {
        gboolean is_own = FALSE;
        for (char **word = reading->rest; *word; word++)
            is_own |= **word == '.' || text_equal(*word, "--path");
        if (is_own)
            reading_refer(reading, REFERENCE_PACKAGE, ".");
        else
            read_other_fetch(reading);
        return;
    }
    if (!g_strv_contains((const char **)reading->rest, "run"))
        return;
    gboolean is_named = FALSE;
    for (char **word = reading->rest; *word && !text_equal(*word, "--"); word++) {
        const char *path = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
        if (!strchr(path, '/'))
            continue;
        is_named = TRUE;
        if (!strchr(path, '@')) {
            reading_refer(reading, REFERENCE_PACKAGE, path);
            continue;
        }
        reading->launch->is_floating |= !strstr(path, "@v");
        g_ptr_array_add(reading->launch->addresses,
                        g_strdup_printf("https://%.*s", (int)strcspn(path, "@"), path));
    }
    if (!is_named)
        reading_refer(reading, REFERENCE_PACKAGE, ".");
}
