#include "formats/project/launch.h"

#include "base/text.h"

#include <string.h>

#define COMMIT_DIGITS 40

static void reference_clear(gpointer data)
{
    Reference *reference = data;
    g_free(reference->name);
    g_free(reference->folder);
}

Launch *launch_new(void)
{
    Launch *launch = g_new(Launch, 1);
    *launch = (Launch){
        .packages = packages_new(),
        .references = g_array_new(FALSE, FALSE, sizeof(Reference)),
        .addresses = g_ptr_array_new_with_free_func(g_free),
        .variables = json_object(),
    };
    g_array_set_clear_func(launch->references, reference_clear);
    return launch;
}

void launch_free(Launch *launch)
{
    if (!launch)
        return;
    g_ptr_array_unref(launch->packages);
    g_array_unref(launch->references);
    g_ptr_array_unref(launch->addresses);
    g_free(launch->bridged);
    json_decref(launch->variables);
    g_free(launch);
}

void launch_add_reference(Launch *launch, ReferenceKind kind, const char *name, const char *folder,
                          SyntaxLanguage language)
{
    Reference reference = {kind, g_strdup(name), g_strdup(folder), language};
    g_array_append_val(launch->references, reference);
}

void launch_add_variable(Launch *launch, const char *name, const char *value, const char *folder)
{
    g_autofree char *upper = g_ascii_strup(name, -1);
    member_set_text(launch->variables, name, value);
    member_set_text(launch->variables, upper, value);
    gboolean is_search_path =
        word_is_in(upper, "PATH NODE_PATH LD_LIBRARY_PATH RUBYLIB PERL5LIB CLASSPATH");
    gboolean is_run = word_is_in(upper, "BASH_ENV LD_PRELOAD DYLD_INSERT_LIBRARIES PYTHONSTARTUP");
    g_auto(GStrv) parts = g_strsplit_set(value, is_search_path ? ":;" : " =,", -1);
    for (char **part = parts; *part; part++) {
        if (is_search_path && **part)
            launch_add_reference(launch, REFERENCE_SEARCH_PATH, *part, folder, SYNTAX_NONE);
        else if (text_equal(upper, "NODE_OPTIONS") && strchr(*part, '/'))
            launch_add_reference(launch, REFERENCE_IMPORT, *part, folder, SYNTAX_NONE);
        else if (is_run || strpbrk(*part, "./"))
            launch_add_reference(launch, is_run ? REFERENCE_FILE : REFERENCE_MENTION, *part, folder,
                                 SYNTAX_NONE);
    }
    if (strstr(upper, "CONFIG"))
        launch_add_reference(launch, REFERENCE_SETTINGS, value, folder, SYNTAX_NONE);
}

/* A mere word, a launcher, or a program with its package's name. */
static gboolean is_harmless(const Launch *launch, const Reference *reference)
{
    if (reference->kind != REFERENCE_PROGRAM && reference->kind != REFERENCE_FILE)
        return reference->kind == REFERENCE_MENTION || reference->kind == REFERENCE_ARGUMENT;
    g_autofree char *program = word_program(reference->name);
    for (guint i = 0; reference->kind == REFERENCE_PROGRAM && i < launch->packages->len; i++) {
        g_autofree char *own =
            g_path_get_basename(((const Package *)launch->packages->pdata[i])->name);
        if (text_equal(program, own))
            return TRUE;
    }
    return word_is_in(program, LAUNCHERS " assay cmd env " CONTAINER_ENTRY);
}

gboolean launch_runs_only_packages(const Launch *launch)
{
    for (guint i = 0; i < launch->references->len; i++)
        if (!is_harmless(launch, &g_array_index(launch->references, Reference, i)))
            return FALSE;
    return !launch->is_open && !launch->is_floating;
}

gboolean package_is_fixed(const Package *package)
{
    if (!package_is_fetched_directly(package))
        return package_exact_version(package) != NULL;
    for (const char *at = package->version; (at = strpbrk(at, "@#")); at++)
        if (strspn(at + 1, "0123456789abcdefABCDEF") == COMMIT_DIGITS)
            return TRUE;
    return strchr("./", *package->version) || g_str_has_prefix(package->version, "file:") ||
           g_str_has_prefix(package->version, "workspace:");
}

Package *package_of_import(const char *specifier)
{
    specifier += g_str_has_prefix(specifier, "npm:") ? strlen("npm:") : 0;
    size_t length = strcspn(specifier, "/");
    if (*specifier == '@' && specifier[length])
        length += 1 + strcspn(specifier + length + 1, "/");
    g_autofree char *text = g_strndup(specifier, length);
    return package_parse(PACKAGE_NPM, text);
}
