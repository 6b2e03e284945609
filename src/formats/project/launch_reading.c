#include "formats/project/launch_reading.h"

#include "base/text.h"
#include "formats/project/shell.h"
#include "formats/project/tool_settings.h"
#include "formats/project/windows_line.h"

#include <string.h>

void reading_refer(const Reading *reading, ReferenceKind kind, const char *name)
{
    launch_add_reference(reading->launch, kind, name, reading->where.folder, reading->language);
}

void reading_run_words(const Reading *reading, char **words)
{
    reading->read_inner(reading, words);
}

void reading_run_windows_line(const Reading *reading, const char *line)
{
    Reading own = *reading;
    own.input = NULL;
    g_autoptr(GPtrArray) commands = windows_commands(line, &reading->where);
    for (guint i = 0; i < commands->len; i++)
        reading_run_words(&own, commands->pdata[i]);
}

/* What only looks like a line for Windows may be run by a shell after all, so it is read as both.
 */
void reading_run_line(const Reading *reading, const char *line)
{
    Launch *launch = reading->launch;
    gboolean is_whole = FALSE;
    g_autoptr(GPtrArray) commands =
        reading->depth < READING_MAX_DEPTH
            ? shell_commands(line, launch->variables, &reading->where, &is_whole)
            : NULL;
    gboolean is_for_windows = line_is_for_windows(line);
    launch->is_open |= !is_whole && !is_for_windows;
    if (is_for_windows)
        reading_run_windows_line(reading, line);
    for (guint i = 0; commands && i < commands->len; i++) {
        const ShellCommand *command = commands->pdata[i];
        Reading shell = *reading;
        shell.where.folder = command->folder;
        shell.input = command->input;
        if (command->words)
            reading_run_words(&shell, command->words);
        else
            launch_add_variable(launch, command->variable, command->value, command->folder);
    }
}

void reading_run_rest(const Reading *reading, const char *program)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    g_strv_builder_addv(builder, (const char **)reading->rest);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    reading_run_words(reading, words);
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

const Package *reading_add_package(const Reading *reading, const char *word)
{
    if (is_path(word) && reading->ecosystem != PACKAGE_IMAGE) {
        reading_refer(reading, REFERENCE_PACKAGE, word + (g_str_has_prefix(word, "file:") ? 5 : 0));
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
        reading_add_package(reading, word);
        start = at + (*at == ',');
    }
}

void reading_take_variable(const Reading *reading, const char *assignment)
{
    g_autofree char *name = g_strndup(assignment, strcspn(assignment, "="));
    if (assignment[strlen(name)])
        launch_add_variable(reading->launch, name, assignment + strlen(name) + 1,
                            reading->where.folder);
}

void reading_move(Reading *reading, const char *folder)
{
    char *joined = word_join(reading->where.folder, folder);
    g_ptr_array_add(reading->texts, joined);
    reading->where.folder = joined;
}

void reading_take_option(Reading *reading, OptionRole role, const char *value)
{
    static const ReferenceKind references[OPTION_ROLE_COUNT] = {
        [OPTION_REQUIREMENTS] = REFERENCE_REQUIREMENTS,
        [OPTION_SETTINGS] = REFERENCE_SETTINGS,
        [OPTION_PRELOAD] = REFERENCE_IMPORT,
        [OPTION_INLINE] = REFERENCE_INLINE,
        [OPTION_MODULE] = REFERENCE_MODULE};
    if (references[role])
        reading_refer(reading, references[role], value);
    else if (role == OPTION_PACKAGE)
        reading->named = reading_add_package(reading, value);
    else if (role == OPTION_EXTRA_PACKAGES)
        add_packages(reading, value);
    else if (role == OPTION_TAG)
        reading->tag = value;
    else if (role == OPTION_REGISTRY)
        reading->registry = value;
    else if (role == OPTION_OTHER_SOURCE && strpbrk(value, "/."))
        reading->other_source = strrchr(value, ' ') ? strrchr(value, ' ') + 1 : value;
    else if (role == OPTION_FOLDER)
        reading_move(reading, value);
    else if (role == OPTION_VARIABLE)
        reading_take_variable(reading, value);
    else if (role == OPTION_ENTRY)
        reading->entry = value;
    else if (role == OPTION_LINE)
        reading_run_line(reading, value);
    else if (role == OPTION_WORKSPACE || role == OPTION_ANY_WORKSPACE)
        reading_refer(reading, REFERENCE_PACKAGE, ".");
    reading->chooses_otherwise |= role == OPTION_CHOICE;
    reading->names_package |= role == OPTION_PACKAGE;
    reading->has_code |= role == OPTION_LINE || role == OPTION_INLINE || role == OPTION_MODULE;
    if (role == OPTION_MODULE && (word_is_in(value, "pip pipx uv") || tool_settings_of(value)))
        reading_run_rest(reading, value);
}

const char *reading_next_operand(Reading *reading)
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
        reading_take_option(reading, role, value ? value : "");
    }
    return NULL;
}

const char *reading_next_verb(Reading *reading, const char *wanted)
{
    const char *verb = reading_next_operand(reading);
    while (verb && reading->may_be_value && !word_is_in(verb, wanted) && *reading->rest)
        verb = reading_next_operand(reading);
    return verb;
}
