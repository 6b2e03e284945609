#include "cli/arguments.h"

#include "base/text.h"

#include <string.h>

const Option global_options[] = {
    {"data", "DIR", "The data folder (default: $ASSAY_DATA, or ~/.local/share/assay)"},
    {"set", "KEY=VALUE", "Override a setting; may be repeated"},
    {"offline", NULL, "Make no DNS query, and open only the addresses in net.allow"},
    {"json", NULL, "Print one JSON document, for programs"},
    {"as-of", "TIME", "Answer as at that time; for commands that only read"},
    {"by", "NAME", "Who is deciding (default: the login name)"},
    {"encoding", "NAME", "The encoding of a file that is not Unicode, such as windows-1252"},
    {"help", NULL, "Show help"},
    {"version", NULL, "Show the version"},
    {0},
};

void command_line_clear(CommandLine *line)
{
    g_free(line->family);
    g_clear_pointer(&line->arguments, g_ptr_array_unref);
    json_decref(line->options);
}

gboolean command_is_in_family(const Command *command, const char *family)
{
    return g_str_has_prefix(command->name, family) && command->name[strlen(family)] == ' ';
}

static const Option *find_option(const CommandLine *line, const char *name, GError **error)
{
    const Option *lists[] = {line->command ? line->command->options : NULL, global_options};
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const Option *option = lists[i]; option && option->name; option++) {
            if (text_equal(option->name, name))
                return option;
            g_ptr_array_add(names, (gpointer)option->name);
        }
    g_ptr_array_add(names, NULL);
    const char *nearest = text_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        return fail_null(error, ERROR_INPUT, "unknown option --%s; did you mean --%s?", name,
                         nearest);
    return fail_null(error, ERROR_INPUT, "unknown option --%s; --help lists the options", name);
}

/* Moves `*words` on when the value is the next word. */
static gboolean take_option(CommandLine *line, char ***words, GError **error)
{
    const char *word = text_equal(**words, "-h") ? "help" : **words + strspn(**words, "-");
    const char *value = strchr(word, '=');
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    const Option *option = find_option(line, name, error);
    if (!option)
        return FALSE;
    if (value && !option->value)
        return fail(error, ERROR_INPUT, "--%s takes no value", name);
    if (value)
        value++;
    else if (option->value && !(value = *++*words))
        return fail(error, ERROR_INPUT, "--%s needs a value: --%s %s", name, name, option->value);
    if (value && !g_utf8_validate(value, -1, NULL))
        return fail(error, ERROR_INPUT, "the value of --%s is not UTF-8", name);

    if (!member_get(line->options, name))
        member_set(line->options, name, json_array());
    json_array_append_new(member_get(line->options, name), json_text(value));
    return TRUE;
}

const Command *command_named(const char *name)
{
    for (const Command *const *command = commands; *command; command++)
        if (text_equal((*command)->name, name))
            return *command;
    return NULL;
}

static gboolean take_command_word(CommandLine *line, const char *word, GError **error)
{
    g_autofree char *name =
        line->family ? g_strconcat(line->family, " ", word, NULL) : g_strdup(word);
    line->command = command_named(name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const Command *const *command = commands; !line->command && *command; command++) {
        if (command_is_in_family(*command, name)) {
            g_free(line->family);
            line->family = g_steal_pointer(&name);
            return TRUE;
        }
        g_ptr_array_add(names, (gpointer)(*command)->name);
    }
    if (line->command)
        return TRUE;
    g_ptr_array_add(names, NULL);
    const char *nearest = text_nearest(name, (const char *const *)names->pdata);
    if (nearest)
        return fail(error, ERROR_INPUT, "unknown command '%s'; did you mean '%s'?", name, nearest);
    return fail(error, ERROR_INPUT, "unknown command '%s'; `assay commands` lists them", name);
}

static void take_argument(CommandLine *line, char *word)
{
    /* A command may also be the first word of others. */
    g_autofree char *name = g_strconcat(line->command->name, " ", word, NULL);
    const Command *longer = line->arguments->len == 0 ? command_named(name) : NULL;
    if (longer)
        line->command = longer;
    else
        g_ptr_array_add(line->arguments, word);
}

gboolean command_line_parse(CommandLine *line, char **words, GError **error)
{
    *line = (CommandLine){.arguments = g_ptr_array_new(), .options = json_object()};
    gboolean options_ended = FALSE;
    for (; *words; words++) {
        gboolean is_option =
            !options_ended && **words == '-' && (*words)[1] && !g_ascii_isdigit((*words)[1]);
        gboolean is_valid = TRUE;
        if (is_option && text_equal(*words, "--"))
            options_ended = TRUE;
        else if (is_option)
            is_valid = take_option(line, &words, error);
        else if (line->command)
            take_argument(line, *words);
        else if (text_equal(*words, "help"))
            member_set(line->options, "help", json_array());
        else
            is_valid = take_command_word(line, *words, error);
        if (!is_valid)
            return FALSE;
    }
    g_ptr_array_add(line->arguments, NULL);
    return TRUE;
}

gboolean command_line_check(const CommandLine *line, GError **error)
{
    const Command *command = line->command;
    int count = (int)line->arguments->len - 1;
    if (count < command->min_arguments || count > command->max_arguments)
        return fail(error, ERROR_INPUT, "too %s arguments; usage: assay %s %s",
                    count < command->min_arguments ? "few" : "many", command->name,
                    command->usage ? command->usage : "");
    for (const Option *option = command->options; option && option->name; option++)
        if (option->is_required && !member_get(line->options, option->name))
            return fail(error, ERROR_INPUT, "%s needs --%s %s", command->name, option->name,
                        option->value ? option->value : "");
    return TRUE;
}

const json_t *option_list(const Invocation *call, const char *name)
{
    return member_get(call->options, name);
}

gboolean option_flag(const Invocation *call, const char *name)
{
    return option_list(call, name) != NULL;
}

const char *option_text(const Invocation *call, const char *name)
{
    const json_t *values = option_list(call, name);
    return json_string_value(json_array_get(values, json_array_size(values) - 1));
}

gboolean option_integer(const Invocation *call, const char *name, gint64 minimum, gint64 maximum,
                        gint64 *value, GError **error)
{
    const char *text = option_text(call, name);
    return !text || g_ascii_string_to_signed(text, 10, minimum, maximum, value, NULL) ||
           fail(error, ERROR_INPUT,
                "--%s: '%s' is not a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                name, text, minimum, maximum);
}
