#include "formats/project/windows_line.h"

#include <string.h>

#define NAME_CHARACTERS G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"

/* The length of the name in the %NAME% that begins at `at`, or 0. */
static size_t percent_name(const char *at)
{
    size_t length = *at == '%' ? strspn(at + 1, G_CSET_A_2_Z "_") : 0;
    return length > 2 && at[1 + length] == '%' ? length : 0;
}

gboolean line_is_for_windows(const char *line)
{
    for (const char *at = strchr(line, '\n') ? "" : line; (at = strpbrk(at, "\\%$")); at++) {
        g_autofree char *name =
            *at == '\\' ? g_strndup(at + 1, strspn(at + 1, NAME_CHARACTERS ".-")) : NULL;
        if (percent_name(at) || g_str_has_prefix(at, "$env:") ||
            (name && *name != '.' && word_names_script(name)))
            return TRUE;
    }
    return FALSE;
}

/* With its variables written as a client writes them. */
static char *usual_word(const char *start, size_t length)
{
    GString *word = g_string_new(NULL);
    for (const char *at = start; at < start + length; at++) {
        size_t name = percent_name(at);
        if (name)
            g_string_append_printf(word, "${%.*s}", (int)name, at + 1);
        else if (g_str_has_prefix(at, "$env:"))
            g_string_append_c(word, '$');
        else
            g_string_append_c(word, *at == '\\' ? '/' : *at);
        at += name ? name + 1 : g_str_has_prefix(at, "$env:") ? strlen("env:") : 0;
    }
    return g_string_free(word, FALSE);
}

/* An assignment, a cast or a method's call starts no program. */
static void end_command(GPtrArray *commands, GStrvBuilder *builder)
{
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (*words && **words != '[' && !strchr(*words, '=') && !(words[1] && *words[1] == '='))
        g_ptr_array_add(commands, g_steal_pointer(&words));
}

GPtrArray *windows_commands(const char *line, const CommandFolders *where)
{
    GPtrArray *commands = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (const char *at = line; *(at += strspn(at, " \t"));) {
        gboolean is_quoted = *at == '"' || *at == '\'';
        size_t length =
            is_quoted ? (size_t)(strchrnul(at + 1, *at) - at - 1) : strcspn(at, " \t\n;&|");
        if (!is_quoted && length == 0) {
            end_command(commands, builder);
            at++;
            continue;
        }
        g_autofree char *usual = usual_word(at + is_quoted, length),
                        *word = word_expand(usual, where);
        g_strv_builder_add(builder, word);
        at += length + (is_quoted ? 1 : 0);
        at += is_quoted && *at;
    }
    end_command(commands, builder);
    return commands;
}
