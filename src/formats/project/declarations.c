#include "formats/project/declarations.h"

#include "base/text.h"
#include "formats/project/declaring.h"
#include "formats/project/server.h"

#include <string.h>

#define LAUNCHING "command cmd bash powershell"

static void declaration_free(Declaration *declaration)
{
    g_free(declaration->name);
    g_free(declaration->label);
    json_decref(declaration->config);
    g_free(declaration->plugin);
    g_free(declaration);
}

static void linked_file_free(LinkedFile *linked)
{
    g_free(linked->path);
    g_free(linked->plugin);
    g_free(linked);
}

void declarations_free(Declarations *declarations)
{
    if (!declarations)
        return;
    g_ptr_array_unref(declarations->items);
    g_ptr_array_unref(declarations->linked);
    g_string_free(declarations->prose, TRUE);
    json_decref(declarations->labels);
    g_free(declarations);
}

/* What is left over must not be servers or hooks in a shape that is not known. */
static gboolean declare_rest(const Declaring *declaring, json_t *document, const char *suspect,
                             GError **error)
{
    const char *name;
    json_t *value;
    json_object_foreach(document, name, value) {
        gboolean is_inputs = text_equal(name, "inputs");
        if (!is_inputs && (name_fits(name, LAUNCHING) || document_mentions(value, suspect)))
            return fail(error, ERROR_INPUT, "its member '%s' is not understood", name);
        gboolean matters =
            is_inputs ? document_mentions(value, "command default")
                      : !declaring->row->is_common &&
                            !name_fits(name, "$* //* _* name version schema description mcp");
        if (matters)
            declare(declaring, ITEM_SETTING, name, name, json_pack("{sO}", name, value));
    }
    return TRUE;
}

static gboolean read_servers(const Declaring *declaring, const char *path, json_t *document,
                             GError **error)
{
    if (!declare_servers(declaring, document, error))
        return FALSE;
    /* A plugin's file may have its servers at the top, and one of Continue's may be one server. */
    g_autoptr(json_t) bare = json_object();
    if (member_text(document, "command") || (server_url(document) && !declaring->row->is_common)) {
        g_autofree char *name = g_path_get_basename(path);
        json_object_set_new_nocheck(bare, name, json_copy(document));
        json_object_clear(document);
    }
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(document, next, name, value) {
        if (!server_is_likely(value))
            continue;
        json_object_set(bare, name, value);
        json_object_del(document, name);
    }
    return declare_servers_in(declaring, bare, TRUE, error) &&
           declare_rest(declaring, document,
                        declaring->row->is_common ? LAUNCHING " *servers" : LAUNCHING " *url",
                        error);
}

static gboolean read_own_servers(const Declaring *declaring, json_t *document, GError **error)
{
    const char *folder;
    json_t *project;
    json_object_foreach(member_get(document, "projects"), folder, project) {
        g_autofree char *prefix = g_strconcat(folder, "/", NULL);
        if (!declare_servers(&(Declaring){declaring->all, declaring->row, prefix}, project, error))
            return FALSE;
    }
    return declare_servers(declaring, document, error);
}

static gboolean read_hooks(const Declaring *declaring, json_t *document, GError **error)
{
    if (declaring->row->is_common && !document_mentions(document, LAUNCHING " matcher prompt url"))
        return TRUE;
    /* Devin's has its events at the top. */
    g_autoptr(json_t) bare = json_pack("{s{}}", "hooks");
    const char *name;
    json_t *value;
    void *next;
    json_object_foreach_safe(document, next, name, value) {
        if (text_equal(name, "hooks") || !json_is_object(json_array_get(value, 0)))
            continue;
        json_object_set(member_get(bare, "hooks"), name, value);
        json_object_del(document, name);
    }
    return declare_hooks(declaring, document, error) && declare_hooks(declaring, bare, error) &&
           declare_rest(declaring, document, LAUNCHING, error);
}

static void read_one_hook(const Declaring *declaring, json_t *document)
{
    const char *event = member_text(member_get(document, "when"), "type");
    json_object_del(document, "description");
    declare(declaring, ITEM_HOOK, event ? event : "hook", event ? event : "hook",
            json_incref(document));
}

/* A task that starts by itself is a hook, and may start any of the others. */
static void read_tasks(const Declaring *declaring, json_t *document)
{
    if (document_mentions(document, "runon"))
        declare(declaring, ITEM_HOOK, "folderOpen", "folderOpen", json_incref(document));
}

static gboolean read_document(const Declaring *declaring, const char *path, json_t *document,
                              GError **error)
{
    switch (declaring->row->holds) {
    case HOLDS_SERVERS:
        return read_servers(declaring, path, document, error);
    case HOLDS_OWN_SERVERS:
        return read_own_servers(declaring, document, error);
    case HOLDS_HOOKS:
        return read_hooks(declaring, document, error);
    case HOLDS_ONE_HOOK:
        read_one_hook(declaring, document);
        return TRUE;
    case HOLDS_EDITOR_TASKS:
        read_tasks(declaring, document);
        return TRUE;
    case HOLDS_VARIABLES:
        declare_variables(
            declaring, "env", member_get(document, "env"),
            "gemini_sandbox* gemini_system_md google_*_base_url code_assist_endpoint codex_home");
        return TRUE;
    case HOLDS_PLUGIN:
        return declare_plugin(declaring, path, document, error);
    case HOLDS_MARKETPLACE:
        return declare_marketplace(declaring, document, error);
    default:
        return declare_settings(declaring, document, error);
    }
}

/* An editor's file is mostly about other things, so one that never mentions agents need not be
 * valid. An escape could spell any word. */
static gboolean is_beside_the_point(const ClientFile *row, const char *text)
{
    if (row->holds == HOLDS_EDITOR_TASKS)
        return !strstr(text, "folderOpen") && !strstr(text, "\\u00");
    return row->only &&
           !g_regex_match_simple("\"(mcp|chat|github\\.copilot|claude|amp|cline|roo|gemini|cursor|"
                                 "kiro|continue|terminal|task\\.|http|servers)|\\\\u00[67]",
                                 text, G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static gboolean read_text(const Declaring *declaring, const char *path, const char *text,
                          GError **error)
{
    const ClientFile *row = declaring->row;
    if (row->holds == HOLDS_INSTRUCTIONS || row->holds == HOLDS_COMMAND)
        return declare_instructions(declaring, path, text, error);
    DocumentSyntax syntax = document_syntax_of(path);
    g_autoptr(GError) fault = NULL;
    g_autoptr(json_t) document =
        document_parse(syntax == DOCUMENT_PROSE ? DOCUMENT_JSON : syntax, text, &fault);
    if (!document)
        return is_beside_the_point(row, text) || fail(error, ERROR_INPUT, "%s", fault->message);
    if (json_is_array(document) && row->holds == HOLDS_SETTINGS && row->is_part) {
        g_autofree char *name = g_path_get_basename(path);
        declare(declaring, ITEM_SETTING, name, NULL, json_pack("{sO}", "list", document));
        return TRUE;
    }
    if (!json_is_object(document))
        return (row->is_common && !document_mentions(document, LAUNCHING)) ||
               fail(error, ERROR_INPUT, "it must hold an object");
    /* Variables are masked by stricter rules than settings. */
    g_autoptr(json_t) whole =
        syntax == DOCUMENT_ASSIGNMENTS ? json_pack("{sO}", "env", document) : json_incref(document);
    return read_document(declaring, path, whole, error);
}

Declarations *declarations_read(const ClientFile *row, const char *path, const char *text,
                                GError **error)
{
    g_autoptr(Declarations) all = g_new(Declarations, 1);
    *all = (Declarations){g_ptr_array_new_with_free_func((GDestroyNotify)declaration_free),
                          g_ptr_array_new_with_free_func((GDestroyNotify)linked_file_free),
                          g_string_new(NULL), json_object()};
    return read_text(&(Declaring){all, row, ""}, path, text, error) ? g_steal_pointer(&all) : NULL;
}
