/* Whole pieces of code: scripts, the modules that they import, and strings that they run. */
#include "scan/code/reader.h"

#include <string.h>

#define MAX_NESTED_STRINGS 6
#define MAX_NESTED_SCRIPTS 8

Unit *unit_new(Reader *reader, guint32 file, SyntaxLanguage language, Node *code)
{
    Unit *unit = arena_new(&reader->arena, Unit);
    *unit = (Unit){file, language, code};
    return unit;
}

Node *parse_code(Reader *reader, guint32 file, CodeText code)
{
    g_autoptr(GError) error = NULL;
    Node *node = node_from_code(&reader->arena, code, reader->deadline, &error);
    if (error && g_get_monotonic_time() > reader->deadline)
        reader->fault = OUT_OF_TIME;
    else if (error)
        reader->files[file].fault = arena_printf(&reader->arena, "%s", error->message);
    return node;
}

static Value *read_in(Reader *reader, Unit *unit, Scope *scope)
{
    Frame *caller = reader->frame;
    Frame frame = {unit, scope, .input = caller ? caller->input : NULL,
                   .branch = caller && caller->scope == scope ? caller->branch : 0};
    reader->frame = &frame;
    Value *output = evaluate(reader, unit->code);
    reader->frame = caller;
    if (unit->language == SYNTAX_SHELL)
        return output;
    return unit->string && caller && scope == caller->scope ? output : frame.printed;
}

void read_unit(Reader *reader, Unit *unit)
{
    if (unit->scope)
        return;
    Arena *arena = &reader->arena;
    unit->scope = scope_new(reader, NULL, FALSE);
    unit->module = value_new(arena, SHAPE_OBJECT);
    unit->module->table = &unit->scope->names;
    if (family_of(unit->language) == FAMILY_JAVASCRIPT) {
        table_add(arena, unit->module->table, "module", unit->module);
        table_add(arena, unit->module->table, "exports", unit->module);
    }
    unit->output = read_in(reader, unit, unit->scope);
}

/* Whatever its name, a file is in the language of what runs it. */
static Unit *script_as(Reader *reader, SourceFile *file, SyntaxLanguage language)
{
    guint32 number = (guint32)(file - reader->files);
    language = file->language ? file->language : language;
    if (!file->script && language)
        file->script = unit_new(
            reader, number, language,
            parse_code(reader, number,
                       (CodeText){language, file->text, file->length, .trees = reader->trees}));
    return file->script;
}

Unit *script_of(Reader *reader, guint32 number)
{
    return script_as(reader, &reader->files[number], SYNTAX_NONE);
}

static SourceFile *file_named(Reader *reader, const char *folder, const char *name,
                              const char *suffix)
{
    gboolean is_top = !*folder || g_str_equal(folder, ".");
    g_autofree char *joined =
        g_strconcat(is_top ? "" : "/", is_top ? "" : folder, "/", name, suffix, NULL);
    /* Every import is tried in many places, and most paths are already plain. */
    g_autofree char *path = strstr(joined, "/.") || strstr(joined, "//")
                                ? g_canonicalize_filename(joined, "/")
                                : g_steal_pointer(&joined);
    const Slot *slot = table_find(&reader->paths, path + strspn(path, "/"));
    return slot ? &reader->files[slot->branch] : NULL;
}

static Unit *script_named(Reader *reader, const char *folder, const char *name, const char *suffix)
{
    SourceFile *file = file_named(reader, folder, name, suffix);
    return file ? script_as(reader, file, SYNTAX_NONE) : NULL;
}

static char *folder_now(const Reader *reader)
{
    return g_path_get_dirname(reader->files[reader->frame->unit->file].path);
}

SourceFile *file_at(Reader *reader, const char *path)
{
    /* What comes before the skill's own folder is seldom known, so each ending is tried. */
    g_autofree char *folder = folder_now(reader);
    for (const char *rest = strlen(path) < 1024 ? path : NULL; rest; rest = strchr(rest + 1, '/')) {
        SourceFile *file = file_named(reader, folder, rest, "");
        file = file ? file : file_named(reader, "", rest, "");
        if (file || !*rest)
            return file;
    }
    return NULL;
}

Unit *script_at(Reader *reader, const char *path, SyntaxLanguage language)
{
    SourceFile *file = file_at(reader, path);
    return file ? script_as(reader, file, language) : NULL;
}

static Unit *javascript_module(Reader *reader, const char *name)
{
    static const char *const suffixes[] = {"",     ".js",  ".ts",  ".mjs",      ".cjs",      ".mts",
                                           ".tsx", ".jsx", ".cts", "/index.js", "/index.ts", NULL};
    g_autofree char *folder = folder_now(reader);
    g_autofree char *stem = g_strndup(name, strlen(name) - (g_str_has_suffix(name, ".js") ? 3 : 0));
    Unit *module = NULL;
    for (const char *const *suffix = suffixes; *name == '.' && *suffix && !module; suffix++)
        module = script_named(reader, folder, stem, *suffix);
    return module;
}

/* Looks where a script's own folder, or any above it, is on Python's path. */
static Unit *python_module(Reader *reader, const char *name)
{
    size_t dots = strspn(name, ".");
    g_autofree char *path = g_strdelimit(g_strdup(name + dots), ".", '/');
    g_autofree char *folder = folder_now(reader);
    for (size_t level = 1;; level++) {
        Unit *module = level >= dots ? script_named(reader, folder, path, ".py") : NULL;
        module =
            module || level < dots ? module : script_named(reader, folder, path, "/__init__.py");
        if (module || !*folder || level == dots)
            return module;
        *(strrchr(folder, '/') ? strrchr(folder, '/') : folder) = '\0';
    }
}

const Api *library_named(Reader *reader, const char *name)
{
    name += g_str_has_prefix(name, "node:") ? strlen("node:") : 0;
    const Api *api = reader->catalogue->roots[family_now(reader)];
    char step[64];
    for (size_t length; api && *name; name += length + (name[length] != '\0')) {
        length = strcspn(name, "./");
        g_strlcpy(step, name, MIN(length + 1, sizeof step));
        api = api_member(api, step);
    }
    return api == reader->catalogue->roots[family_now(reader)] ? NULL : api;
}

Value *import_module(Reader *reader, const char *name)
{
    Arena *arena = &reader->arena;
    gboolean is_python = family_now(reader) == FAMILY_PYTHON;
    /* A file named after a library cannot pass for it, and is read by itself anyway. */
    const Api *library = library_named(reader, name);
    if (library && library->members)
        return api_value(reader, library);
    if (!is_python && g_str_has_suffix(name, ".json"))
        return document_of(reader, file_at(reader, name));
    Unit *unit = NULL;
    if (reader->depth < CODE_MAX_READING_DEPTH / 2 && strlen(name) < 256)
        unit = is_python ? python_module(reader, name) : javascript_module(reader, name);
    if (unit)
        read_unit(reader, unit);
    if (!is_python) {
        const Slot *exports = unit ? table_find(unit->module->table, "exports") : NULL;
        return exports ? exports->value : api_value(reader, library);
    }
    if (!unit && (library || strlen(name) >= 64))
        return api_value(reader, library);

    /* A folder is a package even with no code of its own, so its name is kept for its members. */
    Value *module = unit ? value_copy(arena, unit->module) : value_new(arena, SHAPE_OBJECT);
    module->text = strspn(name, ".") == strlen(name) ? name + MIN(1, strlen(name)) : name;
    return unit || *name == '.' ||
                   table_find(&reader->folders, strrchr(name, '.') ? strrchr(name, '.') + 1 : name)
               ? module
               : NULL;
}

Value *run_string(Reader *reader, Value *code, SyntaxLanguage language, gboolean is_included)
{
    sink_run(reader, code);
    Frame *frame = reader->frame;
    if (!text_of(code) || !language)
        return NULL;
    if (frame->unit->depth == MAX_NESTED_STRINGS) {
        reader->files[frame->unit->file].fault =
            "its code is wrapped in too many strings to follow";
        return NULL;
    }
    if (strstr(code->text, CUT_SHORT))
        reader->files[frame->unit->file].fault = "it puts together code that is too long to follow";
    Spot spot = frame->spot;
    Unit *unit = unit_new(reader, frame->unit->file, language,
                          parse_code(reader, frame->unit->file,
                                     (CodeText){language, code->text, strlen(code->text)}));
    unit->string = code;
    unit->spot = spot;
    unit->depth = frame->unit->depth + 1;
    Value *output =
        read_in(reader, unit, is_included ? frame->scope : scope_new(reader, NULL, FALSE));
    frame->spot = spot;
    return output;
}

Value *run_script(Reader *reader, Unit *script, Value *arguments, gboolean is_included)
{
    gboolean is_told_more = is_included || kinds_of(arguments) || kinds_of(reader->frame->input);
    if (!is_told_more || script->runs >= MAX_NESTED_SCRIPTS) {
        if (reader->depth < CODE_MAX_READING_DEPTH / 2)
            read_unit(reader, script);
        return script->output;
    }
    Scope *scope = is_included ? reader->frame->scope : scope_new(reader, NULL, FALSE);
    if (!is_included)
        table_add(&reader->arena, &scope->names, "@", arguments);
    script->runs += !is_included || script->is_running;
    script->is_running = TRUE;
    Value *output = read_in(reader, script, scope);
    script->is_running = FALSE;
    return output;
}
