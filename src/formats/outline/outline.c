/* The modules of a package, and finding names in them. */
#include "formats/outline/module.h"

#include "base/ascii.h"
#include "formats/releases/imports.h"
#include "formats/skills/content.h"

#include <string.h>

#define BLOCK_BYTES ((size_t)256 * 1024)
#define JSON_PREFIX "module.exports="

enum {
    MAX_EXPORT_HOPS = 200,
    MOST_IMPORTS_REMEMBERED = 256,
    MAX_SEARCHED_MIB = 2048, /* for names, in the windows that are not yet outlined */
};

typedef struct {
    size_t start, length;
    guint line;
    gboolean is_read;
} Window;

struct Outline {
    FileIndex *index;
    const GPtrArray *files;
    SyntaxStore *trees;
    GHashTable *modules; /* by SkillFile */
    GArray *sites;
    GStringChunk *texts;
    GPtrArray *blocks;
    size_t left_in_block, searched;
    const char *shortfall;
};

void *outline_allocate(Outline *outline, size_t bytes)
{
    if (outline->left_in_block < bytes) {
        g_ptr_array_add(outline->blocks, g_malloc0(BLOCK_BYTES));
        outline->left_in_block = BLOCK_BYTES;
    }
    char *block = outline->blocks->pdata[outline->blocks->len - 1];
    char *start = block + BLOCK_BYTES - outline->left_in_block;
    outline->left_in_block -= bytes;
    return start;
}

gboolean outline_is_full(Outline *outline)
{
    gboolean is_full = outline->blocks->len * BLOCK_BYTES > OUTLINE_MAX_VALUES * sizeof(Expr);
    if (is_full)
        outline_fall_short(outline, "there is too much code to follow");
    return is_full;
}

const char *outline_keep_text(Outline *outline, const char *text, size_t length)
{
    return g_string_chunk_insert_len(outline->texts, text, (gssize)length);
}

void outline_add_site(Outline *outline, Site site)
{
    g_array_append_val(outline->sites, site);
}

void outline_fall_short(Outline *outline, const char *reason)
{
    outline->shortfall = reason;
}

static void module_free(gpointer data)
{
    Module *module = data;
    g_array_unref(module->windows);
    g_tree_destroy(module->bindings);
    g_tree_destroy(module->imported);
}

Outline *outline_new(const GPtrArray *files, SyntaxStore *trees)
{
    Outline *outline = g_new(Outline, 1);
    *outline = (Outline){file_index_new(files),
                         files,
                         trees,
                         g_hash_table_new_full(NULL, NULL, NULL, module_free),
                         g_array_new(FALSE, FALSE, sizeof(Site)),
                         g_string_chunk_new(BLOCK_BYTES),
                         g_ptr_array_new_with_free_func(g_free)};
    return outline;
}

void outline_free(Outline *outline)
{
    file_index_free(outline->index);
    g_hash_table_unref(outline->modules);
    g_array_unref(outline->sites);
    g_string_chunk_free(outline->texts);
    g_ptr_array_unref(outline->blocks);
    g_free(outline);
}

const GArray *outline_sites(const Outline *outline)
{
    return outline->sites;
}

const char *outline_shortfall(const Outline *outline)
{
    return outline->shortfall;
}

/* A bundle is cut before a statement, and by choice one at the top level. */
static size_t window_length(const char *text, size_t length)
{
    static const char *const cuts[] = {";\nvar ",  "}\nfunction ", ";\nconst ", "\ndef ",
                                       "\nclass ", "\n@",          ";var ",     "}function ",
                                       ";const ",  ";\n",          "\n"};
    const size_t least = OUTLINE_WINDOW_BYTES / 4;
    if (length <= OUTLINE_WINDOW_BYTES)
        return length;
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        const char *cut =
            ascii_find(text + least, MIN(length, OUTLINE_WINDOW_BYTES) - least, cuts[i]);
        if (cut)
            return (size_t)(cut - text) + 1;
    }
    return OUTLINE_WINDOW_BYTES;
}

static void cut_into_windows(Module *module, size_t length, gboolean is_indivisible)
{
    for (Window window = {.line = 1}; window.start < length; window.start += window.length) {
        const char *text = module->text + window.start;
        window.length = is_indivisible ? MIN(length - window.start, SYNTAX_MAX_BYTES)
                                       : window_length(text, length - window.start);
        g_array_append_val(module->windows, window);
        for (size_t i = 0; i < window.length; i++)
            window.line += text[i] == '\n';
    }
}

static int compare_bindings(const void *a, const void *b)
{
    const Binding *first = a, *second = b;
    if (first->scope != second->scope)
        return (guintptr)first->scope < (guintptr)second->scope ? -1 : 1;
    return strcmp(first->name, second->name);
}

static SyntaxLanguage language_of(const SkillFile *file)
{
    size_t length;
    const char *text = g_bytes_get_data(file->bytes, &length);
    if (file->kind != CONTENT_TEXT || length == 0)
        return SYNTAX_NONE;
    if (g_str_has_suffix(file->path, ".json"))
        return SYNTAX_JAVASCRIPT;
    SyntaxLanguage language = syntax_of_file(file->path, text, length);
    return language == SYNTAX_SHELL ? SYNTAX_NONE : language;
}

static Module *module_of(Outline *outline, const SkillFile *file)
{
    Module *module = g_hash_table_lookup(outline->modules, file);
    if (module || !file || language_of(file) == SYNTAX_NONE)
        return module;
    g_autoptr(GError) flaw = NULL; /* which the scan of the same file reports */
    g_autoptr(GBytes) utf8 = content_as_utf8(file->bytes, NULL, &flaw);
    gboolean is_json = g_str_has_suffix(file->path, ".json");
    g_autoptr(GString) text = g_string_new(is_json ? JSON_PREFIX : "");
    g_string_append_len(text, g_bytes_get_data(utf8, NULL), (gssize)g_bytes_get_size(utf8));

    module = outline_allocate(outline, sizeof *module);
    *module = (Module){outline,
                       file->path,
                       outline_keep_text(outline, text->str, text->len),
                       language_of(file),
                       {.module = module},
                       g_array_new(FALSE, FALSE, sizeof(Window)),
                       g_tree_new(compare_bindings),
                       g_tree_new((GCompareFunc)strcmp)};
    cut_into_windows(module, text->len, is_json || module->language == SYNTAX_PYTHON);
    g_hash_table_insert(outline->modules, (gpointer)file, module);
    return module;
}

static void read_window(Module *module, Window *window)
{
    window->is_read = TRUE;
    if (outline_is_full(module->outline))
        return;
    Syntax *syntax = syntax_parse(module->language, module->text + window->start, window->length,
                                  SYNTAX_DEFAULT_MICROSECONDS, NULL);
    if (!syntax) {
        outline_fall_short(module->outline, "some of the code took too long to parse");
        return;
    }
    reading_run(module, syntax, window->line);
    syntax_store_put(module->windows->len == 1 ? module->outline->trees : NULL, syntax);
}

static gboolean is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$';
}

static gboolean defines(const char *text, size_t length, const char *name)
{
    const char *end = text + length;
    for (const char *at = text; (at = ascii_find(at, (size_t)(end - at), name)); at++) {
        const char *after = at + strlen(name);
        if ((at > text && (is_name_byte(at[-1]) || at[-1] == '.')) || is_name_byte(*after))
            continue;
        after += *after == ' ';
        if ((*after == '=' && after[1] != '=' && after[1] != '>') ||
            (at - text >= 9 && g_str_has_prefix(at - 9, "function ")))
            return TRUE;
    }
    return FALSE;
}

void outline_read_mentions(Outline *outline, const char *word)
{
    for (guint i = 0; i < outline->files->len; i++) {
        const SkillFile *file = outline->files->pdata[i];
        size_t length;
        const char *text = g_bytes_get_data(file->bytes, &length);
        if (file->kind != CONTENT_TEXT || length == 0 || !ascii_find(text, length, word))
            continue;
        Module *module = module_of(outline, file);
        for (guint j = 0; module && j < module->windows->len; j++) {
            Window *window = &g_array_index(module->windows, Window, j);
            if (!window->is_read && ascii_find(module->text + window->start, window->length, word))
                read_window(module, window);
        }
    }
}

Binding *module_binding(Module *module, const Scope *scope, const char *name)
{
    return g_tree_lookup(module->bindings, &(Binding){scope, name});
}

Binding *module_add_binding(Module *module, const Scope *scope, const char *name)
{
    Binding *binding = outline_allocate(module->outline, sizeof *binding);
    *binding = (Binding){scope, name};
    g_tree_insert(module->bindings, binding, binding);
    return binding;
}

void outline_each_binding(Outline *outline, BindingVisitor visit, void *data)
{
    g_autoptr(GPtrArray) bindings = g_ptr_array_new();
    for (guint i = 0; i < outline->files->len; i++) {
        Module *module = g_hash_table_lookup(outline->modules, outline->files->pdata[i]);
        for (GTreeNode *node = module ? g_tree_node_first(module->bindings) : NULL; node;
             node = g_tree_node_next(node))
            g_ptr_array_add(bindings, g_tree_node_value(node));
    }
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = bindings->pdata[i];
        if (binding->value)
            visit(binding->scope->module->path, binding->name, binding->value, data);
    }
}

static const Expr *find_at_top(Module *module, const char *name)
{
    Binding *binding = module_binding(module, &module->top, name);
    if (binding && binding->is_sought)
        return binding->value;
    for (guint i = 0; i < module->windows->len && !(binding && binding->value); i++) {
        Window *window = &g_array_index(module->windows, Window, i);
        if (window->is_read || module->outline->searched / MEBIBYTE > MAX_SEARCHED_MIB)
            continue;
        module->outline->searched += window->length;
        if (module->windows->len > 1 &&
            !defines(module->text + window->start, window->length, name))
            continue;
        read_window(module, window);
        binding = module_binding(module, &module->top, name);
    }
    if (!binding && module->windows->len > 1 && !outline_is_full(module->outline))
        binding = module_add_binding(module, &module->top,
                                     outline_keep_text(module->outline, name, strlen(name)));
    if (binding)
        binding->is_sought = TRUE;
    return binding ? binding->value : NULL;
}

static Module *imported_module(const Expr *import, const char *specifier)
{
    Module *from = import->scope->module;
    Outline *outline = from->outline;
    void *module;
    if (g_tree_lookup_extended(from->imported, specifier, NULL, &module))
        return module;
    module = module_of(outline, file_index_resolve(outline->index, from->path, specifier,
                                                   from->language == SYNTAX_PYTHON));
    if (g_tree_nnodes(from->imported) < MOST_IMPORTS_REMEMBERED)
        g_tree_insert(from->imported,
                      (char *)outline_keep_text(outline, specifier, strlen(specifier)), module);
    return module;
}

static const Expr *find_export(const Expr *import, const char *name, int *hops)
{
    Module *module = ++*hops > MAX_EXPORT_HOPS ? NULL : imported_module(import, import->text);
    if (!module)
        return NULL;
    g_autofree char *exported = g_strconcat(EXPORT_PREFIX, name, NULL);
    const Expr *found = find_at_top(module, exported);
    if (!found)
        found = find_at_top(module, name);
    for (const Expr *other = module->passes_on; other && !found; other = other->next)
        found = find_export(other, name, hops);
    return found;
}

/* In Python, `from a import b` may name a module. */
static const Expr *submodule(const Expr *import, const char *name)
{
    Outline *outline = import->scope->module->outline;
    g_autofree char *specifier =
        g_strconcat(import->text, g_str_has_suffix(import->text, ".") ? "" : ".", name, NULL);
    if (import->scope->module->language != SYNTAX_PYTHON || outline_is_full(outline) ||
        !imported_module(import, specifier))
        return NULL;
    Expr *inner = outline_allocate(outline, sizeof *inner);
    *inner = (Expr){EXPR_IMPORT, outline_keep_text(outline, specifier, strlen(specifier)),
                    .scope = import->scope};
    return inner;
}

const Expr *outline_find_export(const Expr *import, const char *name)
{
    int hops = 0;
    const Expr *found = submodule(import, name);
    return found ? found : find_export(import, name, &hops);
}

const Expr *outline_find_name(Scope *scope, const char *name)
{
    for (; scope->parent; scope = scope->parent) {
        const Binding *binding = module_binding(scope->module, scope, name);
        if (binding && binding->value)
            return binding->value;
    }
    const Expr *found = find_at_top(scope->module, name);
    int hops = 0;
    if (scope->module->language == SYNTAX_PYTHON)
        for (const Expr *other = scope->module->passes_on; other && !found; other = other->next)
            found = find_export(other, name, &hops);
    return found;
}

const char *expr_last_name(const Expr *expr)
{
    return expr && (expr->kind == EXPR_NAME || expr->kind == EXPR_MEMBER) ? expr->text : NULL;
}
