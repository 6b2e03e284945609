#include "formats/project/imports.h"

#include "base/text.h"
#include "formats/project/toml.h"

#include <string.h>

enum {
    MAX_DEPTH = 8,
    MAX_NAME_BYTES = 300,
};

typedef struct {
    Launch *launch;
    const Syntax *syntax;
    const CommandFolders *where;
    char *own_folder; /* of the script, from which its imports start */
} Script;

static char *value_of(const Script *script, TSNode node, int depth);

/* Code that is put into a text becomes MARK_COMPUTED. */
static char *string_value(const Script *script, TSNode node)
{
    GString *out = g_string_new(NULL);
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (syntax_children_next(&parts)) {
        g_autofree char *text = syntax_text(script->syntax, parts.node);
        if (syntax_is(parts.node, "string_fragment") || syntax_is(parts.node, "string_content"))
            g_string_append(out, text);
        else if (syntax_is(parts.node, "escape_sequence") && strchr("\"'`\\/", text[1]))
            g_string_append(out, text + 1);
        else if (!syntax_is(parts.node, "string_start") && !syntax_is(parts.node, "string_end"))
            g_string_append(out, MARK_COMPUTED);
    }
    return g_string_free(out, FALSE);
}

static TSNode first_child(TSNode parent)
{
    g_auto(SyntaxChildren) children = syntax_children(parent);
    return syntax_children_next(&children) ? children.node : (TSNode){0};
}

/* The values of the children, with `separator` between each. */
static char *joined_values(const Script *script, TSNode parent, const char *separator, int depth)
{
    GString *out = g_string_new(NULL);
    g_auto(SyntaxChildren) parts = syntax_children(parent);
    while (syntax_children_next(&parts)) {
        g_autofree char *part = value_of(script, parts.node, depth + 1);
        g_string_append_printf(out, "%s%s", out->len ? separator : "", part);
    }
    return g_string_free(out, FALSE);
}

static char *value_of(const Script *script, TSNode node, int depth)
{
    if (ts_node_is_null(node) || depth > MAX_DEPTH)
        return g_strdup(MARK_COMPUTED);
    if (syntax_is(node, "string") || syntax_is(node, "template_string"))
        return string_value(script, node);
    if (syntax_text_is(script->syntax, node, "__dirname") ||
        syntax_text_is(script->syntax, node, "import.meta.dirname"))
        return g_strdup(script->own_folder);
    if (syntax_text_is(script->syntax, node, "process.execPath"))
        return g_strdup("node");
    if (syntax_text_is(script->syntax, node, "sys.executable"))
        return g_strdup("python");
    if (syntax_text_is(script->syntax, syntax_field(node, "operator"), "+"))
        return joined_values(script, node, "", depth);
    g_autofree char *function = syntax_text(script->syntax, syntax_field(node, "function"));
    if (word_is_in(function, "join resolve path.join path.resolve os.path.join"))
        return joined_values(script, syntax_field(node, "arguments"), "/", depth);
    return g_strdup(MARK_COMPUTED);
}

static void refer(const Script *script, ReferenceKind kind, const char *name)
{
    launch_add_reference(script->launch, kind, name, script->own_folder, SYNTAX_NONE);
}

static void refer_to_value(const Script *script, ReferenceKind kind, TSNode node)
{
    g_autofree char *value = value_of(script, node, 0);
    refer(script, kind, value);
}

static gboolean is_list(TSNode node)
{
    return syntax_is(node, "array") || syntax_is(node, "list") || syntax_is(node, "tuple");
}

/* A command that is wholly computed is mostly a tool of the system, passed to a helper function.
 * A script of the project's would be named somewhere, and count as a mention. */
static void take_started(const Script *script, TSNode arguments)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_auto(SyntaxChildren) parts = syntax_children(arguments);
    for (gboolean is_first = TRUE; syntax_children_next(&parts); is_first = FALSE) {
        if (is_first && !is_list(parts.node)) {
            g_autofree char *word = value_of(script, parts.node, 0);
            g_strv_builder_add(builder, word);
            continue;
        }
        g_auto(SyntaxChildren) items = syntax_children(parts.node);
        while (is_list(parts.node) && syntax_children_next(&items)) {
            g_autofree char *word = value_of(script, items.node, 0);
            g_strv_builder_add(builder, word);
        }
        break;
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    if (!*words || **words == *MARK_COMPUTED)
        return;
    if (words[1] || !strchr(*words, ' '))
        launch_add_words(script->launch, words, script->where);
    else
        launch_add_line(script->launch, *words, script->where);
}

/* The $`...` of Bun and zx. */
static void take_line(const Script *script, TSNode text)
{
    g_autofree char *line = string_value(script, text);
    launch_add_line(script->launch, line, script->where);
}

#define JAVASCRIPT_STARTERS "exec execSync execFile execFileSync spawn spawnSync execa execaSync"

static void take_javascript_call(const Script *script, TSNode call)
{
    TSNode function =
        syntax_field(call, syntax_is(call, "new_expression") ? "constructor" : "function");
    TSNode arguments = syntax_field(call, "arguments"),
           property = syntax_field(function, "property");
    if (ts_node_is_null(function) ||
        ts_node_end_byte(function) - ts_node_start_byte(function) > MAX_NAME_BYTES)
        return;
    g_autofree char *whole = syntax_text(script->syntax, function);
    g_autofree char *name =
        syntax_text(script->syntax, ts_node_is_null(property) ? function : property);
    if (word_is_in(whole, "require import module.require") ||
        g_str_has_prefix(whole, "createRequire("))
        refer_to_value(script, REFERENCE_IMPORT, first_child(arguments));
    else if (word_is_in(name, "fork Worker"))
        refer_to_value(script, REFERENCE_FILE, first_child(arguments));
    else if (word_is_in(whole, "eval Function") || g_str_has_prefix(name, "runIn") ||
             text_equal(whole, "vm.Script"))
        script->launch->is_open = TRUE;
    else if (text_equal(name, "$") && syntax_is(arguments, "template_string"))
        take_line(script, arguments);
    else if (word_is_in(name, JAVASCRIPT_STARTERS))
        take_started(script, arguments);
}

/* Under another name, its calls would not be seen. */
static gboolean renames_loader(const Script *script, TSNode node)
{
    gboolean is_variable = syntax_is(node, "variable_declarator"),
             is_pair = syntax_is(node, "pair_pattern");
    if (is_variable) {
        TSNode value = syntax_field(node, "value");
        return !syntax_text_is(script->syntax, syntax_field(node, "name"), "require") &&
               (syntax_text_is(script->syntax, value, "require") ||
                syntax_text_is(script->syntax, syntax_field(value, "function"), "createRequire"));
    }
    if (!is_pair &&
        (!syntax_is(node, "import_specifier") || ts_node_is_null(syntax_field(node, "alias"))))
        return FALSE;
    g_autofree char *name =
        syntax_text(script->syntax, syntax_field(node, is_pair ? "key" : "name"));
    return word_is_in(name, JAVASCRIPT_STARTERS);
}

static void take_javascript(const Script *script, TSNode node)
{
    if (syntax_is(node, "call_expression") || syntax_is(node, "new_expression"))
        take_javascript_call(script, node);
    else if (word_is_in(ts_node_type(node),
                        "import_statement export_statement import_require_clause") &&
             !ts_node_is_null(syntax_field(node, "source")))
        refer_to_value(script, REFERENCE_IMPORT, syntax_field(node, "source"));
    else if (renames_loader(script, node))
        script->launch->is_open = TRUE;
}

/* `from a import b` may import the module a.b. */
static void take_python_import(const Script *script, TSNode node)
{
    g_autofree char *from = syntax_text(script->syntax, syntax_field(node, "module_name"));
    /* Django loads the project's code by the names in its settings. */
    script->launch->is_open |= text_equal(from, "django.core.management");
    if (*from)
        refer(script, REFERENCE_MODULE, from);
    g_auto(SyntaxChildren) parts = syntax_children(node);
    while (syntax_children_next(&parts)) {
        if (!syntax_children_at(&parts, "name"))
            continue;
        TSNode own =
            syntax_is(parts.node, "aliased_import") ? syntax_field(parts.node, "name") : parts.node;
        g_autofree char *name = syntax_text(script->syntax, own);
        g_autofree char *module =
            g_strconcat(from, !*from || g_str_has_suffix(from, ".") ? "" : ".", name, NULL);
        refer(script, REFERENCE_MODULE, module);
    }
}

static void take_python_call(const Script *script, TSNode call)
{
    TSNode function = syntax_field(call, "function"), arguments = syntax_field(call, "arguments");
    if (ts_node_is_null(function) ||
        ts_node_end_byte(function) - ts_node_start_byte(function) > MAX_NAME_BYTES)
        return;
    g_autofree char *whole = syntax_text(script->syntax, function);
    const char *name = strrchr(whole, '.') ? strrchr(whole, '.') + 1 : whole;
    if (word_is_in(name, "__import__ import_module run_module"))
        refer_to_value(script, REFERENCE_MODULE, first_child(arguments));
    else if (word_is_in(whole, "exec eval") ||
             word_is_in(name, "run_path spec_from_file_location SourceFileLoader load_source "
                              "iter_modules walk_packages"))
        script->launch->is_open = TRUE;
    else if (g_str_has_prefix(whole, "sys.path."))
        member_set_text(script->launch->variables, "PYTHONPATH", MARK_COMPUTED);
    else if (g_str_has_prefix(whole, "subprocess.") ||
             word_is_in(whole, "os.system os.popen Popen check_output check_call"))
        take_started(script, arguments);
}

/* `from package import *` imports the modules that its __all__ lists. */
static void take_exported(const Script *script, TSNode list)
{
    g_auto(SyntaxChildren) names = syntax_children(list);
    while (syntax_children_next(&names)) {
        g_autofree char *name = value_of(script, names.node, 0),
                        *module = g_strconcat(".", name, NULL);
        if (syntax_is(names.node, "string"))
            refer(script, REFERENCE_MODULE, module);
    }
}

static void take_python(const Script *script, TSNode node)
{
    if (syntax_is(node, "call"))
        take_python_call(script, node);
    else if (syntax_is(node, "import_statement") || syntax_is(node, "import_from_statement"))
        take_python_import(script, node);
    else if (syntax_is(node, "assignment") && syntax_is(syntax_field(node, "right"), "list") &&
             syntax_text_is(script->syntax, syntax_field(node, "left"), "__all__"))
        take_exported(script, syntax_field(node, "right"));
}

void imports_read_metadata(Launch *launch, const char *text)
{
    const char *line = strstr(text, "# /// script\n");
    g_autoptr(GString) toml = g_string_new(NULL);
    while (line && (line = strchr(line, '\n')) && *++line == '#' &&
           !g_str_has_prefix(line, "# ///"))
        g_string_append_c(g_string_append_len(toml, line + 1, (gssize)strcspn(line + 1, "\n")),
                          '\n');
    g_autoptr(json_t) metadata = toml_parse(toml->str, NULL);
    json_t *each;
    size_t i;
    json_array_foreach(member_get(metadata, "dependencies"), i, each) {
        Package *package =
            json_is_string(each) ? package_parse(PACKAGE_PYPI, json_string_value(each)) : NULL;
        if (package)
            g_ptr_array_add(launch->packages, package);
    }
}

static void take_mention(const Script *script, TSNode node)
{
    if (ts_node_end_byte(node) - ts_node_start_byte(node) > MAX_NAME_BYTES)
        return;
    g_autofree char *value = string_value(script, node);
    if (word_names_script(value) && !strpbrk(value, " \n*"))
        refer(script, REFERENCE_MENTION, value);
    else if (word_names_settings(value))
        refer(script, REFERENCE_DATA, value);
}

void imports_read(Launch *launch, SyntaxLanguage language, const char *text,
                  const CommandFolders *where)
{
    g_autofree char *shebang =
        g_str_has_prefix(text, "#!") ? g_strndup(text + 2, strcspn(text + 2, "\n")) : NULL;
    if (shebang && strstr(shebang, " -S"))
        launch_add_line(launch, shebang, where);
    if (language == SYNTAX_SHELL) {
        launch_add_line(launch, text, where);
        return;
    }
    g_autoptr(Syntax) syntax =
        language == SYNTAX_NONE
            ? NULL
            : syntax_parse(language, text, strlen(text), SYNTAX_DEFAULT_MICROSECONDS, NULL);
    launch->is_open |= !syntax || ts_node_has_error(syntax->root);
    if (!syntax)
        return;
    g_autofree char *own_folder =
        where->script ? g_path_get_dirname(where->script) : g_strdup(where->folder);
    Script script = {launch, syntax, where, own_folder};
    if (language == SYNTAX_PYTHON)
        imports_read_metadata(launch, text);
    g_auto(SyntaxWalk) walk = syntax_walk(syntax->root);
    while (syntax_walk_next(&walk)) {
        if (syntax_is(walk.node, "string") || syntax_is(walk.node, "template_string"))
            take_mention(&script, walk.node);
        else if (language == SYNTAX_PYTHON)
            take_python(&script, walk.node);
        else
            take_javascript(&script, walk.node);
    }
}
