#include "formats/project/launch_runners.h"

#include "base/text.h"
#include "formats/project/tool_settings.h"

#include <string.h>

/* The code comes from the standard input. */
static void run_input(const Reading *reading)
{
    if (text_equal(reading->input, MARK_COMPUTED))
        reading->launch->is_open = TRUE;
    else if (reading->input)
        reading_refer(reading, REFERENCE_INLINE, reading->input);
}

void read_interpreter(Reading *reading)
{
    const char *operand = reading_next_operand(reading);
    while (operand && *reading->rest && !word_names_script(operand) &&
           (reading->may_be_value || text_equal(operand, "watch"))) {
        reading_refer(reading, REFERENCE_FILE, operand);
        operand = reading_next_operand(reading);
    }
    if (operand && g_str_has_suffix(operand, "npx-cli.js"))
        reading_run_rest(reading, "npx");
    if (operand && !text_equal(operand, "-"))
        reading_refer(reading, REFERENCE_FILE, operand);
    else if (!reading->has_code)
        run_input(reading);
}

void read_shell(Reading *reading)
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
            reading_refer(reading, REFERENCE_MENTION, *reading->rest++);
    }
    if (!*reading->rest || takes_input)
        run_input(reading);
    else if (takes_line)
        reading_run_line(reading, *reading->rest);
    else
        reading_refer(reading, REFERENCE_FILE, *reading->rest);
}

void read_powershell(Reading *reading)
{
    for (; *reading->rest && **reading->rest == '-'; reading->rest++) {
        g_autofree char *option = g_ascii_strdown(*reading->rest, -1);
        if (word_is_in(option, "-f -file") && reading->rest[1]) {
            reading_refer(reading, REFERENCE_FILE, reading->rest[1]);
            return;
        }
        reading->launch->is_open |= word_is_in(option, "-e -ec -enc -encodedcommand");
        reading->rest +=
            word_is_in(option, "-executionpolicy -ep -ex -windowstyle") && reading->rest[1];
    }
    g_autofree char *line = g_strjoinv(" ", reading->rest);
    reading_run_windows_line(reading, line);
}

/* Their own files say what they run. */
void read_hook_runner(Reading *reading)
{
    reading_refer(reading, REFERENCE_SETTINGS, ".pre-commit-config.yaml");
    reading_refer(reading, REFERENCE_SETTINGS, "lefthook.yml");
}

void read_folder_runner(Reading *reading)
{
    for (char **word = reading->rest; *word; word++)
        if (**word != '-')
            reading_refer(reading, REFERENCE_PACKAGE, *word);
}

/* eval, and cmd /c. */
void read_joined(Reading *reading)
{
    while (*reading->rest && **reading->rest == '/' && strlen(*reading->rest) == 2)
        reading->rest++;
    g_autofree char *line = g_strjoinv(" ", reading->rest);
    if (*reading->rest && reading->rest[1] && !strpbrk(line, ";&|"))
        reading_run_words(reading, reading->rest);
    else
        reading_run_line(reading, line);
}

/* env, exec and the others that run the rest of their words. */
void read_wrapper(Reading *reading)
{
    for (; *reading->rest; reading->rest++) {
        const char *word = *reading->rest;
        if (word_is_in(word, "-v -V"))
            return;
        if (word_is_in(word, "-C --chdir") && reading->rest[1])
            reading_move(reading, *++reading->rest);
        else if (strchr(word, '=') && *word != '-' && !strchr(word, ' '))
            reading_take_variable(reading, word);
        else if (*word != '-' && !g_ascii_isdigit(*word) && !text_equal(word, "{}"))
            break;
    }
    if (*reading->rest && strchr(*reading->rest, ' ') && **reading->rest != *MARK_ROOT)
        read_joined(reading);
    else
        reading_run_words(reading, reading->rest);
}

/* Tools that build and run the project by rules of their own. */
void read_task_runner(Reading *reading)
{
    /* mise's, which only set up a shell. */
    if (word_is_in(*reading->rest, "activate hook-env"))
        return;
    if (text_equal(*reading->rest, "exec") && tool_settings_of(reading->rest[1])) {
        reading_run_words(reading, reading->rest + 1);
        return;
    }
    for (char **word = reading->rest; *word && word[1]; word++)
        if (word_is_in(*word, "-C --directory"))
            reading_move(reading, word[1]);
    for (char **word = reading->rest; *word; word++) {
        Package *tool = g_str_has_prefix(*word, "npm:") ? package_of_import(*word) : NULL;
        if (tool)
            g_ptr_array_add(reading->launch->packages, tool);
    }
    reading_refer(reading, REFERENCE_PACKAGE, ".");
}

/* sed, awk and jq, whose program may be in a file. */
void read_filter(Reading *reading)
{
    for (char **word = reading->rest; *word; word++) {
        gboolean is_short = **word == '-' && (*word)[1] != '-' && g_str_has_suffix(*word, "f");
        if (word[1] && (is_short || word_is_in(*word, "--file --from-file")))
            reading_refer(reading, REFERENCE_SETTINGS, word[1]);
    }
}

/* With -exec, whatever it finds may be run. */
void read_find(Reading *reading)
{
    gboolean runs_found = FALSE;
    for (char **word = reading->rest; *word && word[1]; word++)
        runs_found |= word_is_in(*word, "-exec -execdir") &&
                      word_is_in(word[1], "{} sh bash zsh node python python3");
    for (char **word = reading->rest; runs_found && *word && **word != '-'; word++)
        reading_refer(reading, REFERENCE_SEARCH_PATH, *word);
}
