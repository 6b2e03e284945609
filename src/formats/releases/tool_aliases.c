#include "formats/releases/tool_aliases.h"

#include "base/text.h"

#include <string.h>

enum {
    MAX_HOPS = 8,
    MAX_NAMES_SOUGHT = 20,
};

struct ToolAliases {
    GHashTable *unfollowed; /* of the servers' expressions, which copies of a method share */
    GPtrArray *names;
    gboolean has_any;
};

static gboolean is_named_among(const Expr *expr, const char *const *names)
{
    return expr_last_name(expr) && g_strv_contains(names, expr_last_name(expr));
}

#define IS_NAMED(expr, ...) is_named_among(expr, (const char *const[]){__VA_ARGS__, NULL})

static gboolean is_declaring_method(const Expr *expr)
{
    return expr && expr->kind == EXPR_MEMBER &&
           IS_NAMED(expr, "tool", "add_tool", "addTool", "registerTool", "registerToolTask");
}

/* Plenty of other things have a member named `tool`. */
static gboolean is_of_python_server(const Expr *expr, const char *file)
{
    if (!is_declaring_method(expr) || !g_str_has_suffix(file, ".py"))
        return FALSE;
    const Expr *owner = expr->subject;
    if (IS_NAMED(owner, "mcp", "server", "app") || !text_equal(expr->text, "tool"))
        return TRUE;
    const Expr *made =
        owner->kind == EXPR_NAME ? outline_find_name(owner->scope, owner->text) : NULL;
    const char *maker = made && made->kind == EXPR_CALL ? expr_last_name(made->subject) : NULL;
    return maker && (strstr(maker, "MCP") || strstr(maker, "Server"));
}

/* The method that bind(), call(), apply() or partial() is given; else NULL. */
static const Expr *method_wrapped_by(const Expr *call)
{
    if (call->kind != EXPR_CALL)
        return NULL;
    const Expr *method = IS_NAMED(call->subject, "partial") ? call->first : NULL;
    if (call->subject->kind == EXPR_MEMBER && IS_NAMED(call->subject, "bind", "call", "apply"))
        method = call->subject->subject;
    return is_declaring_method(method) ? method : NULL;
}

static void note_alias(ToolAliases *aliases, const Expr *method)
{
    g_hash_table_add(aliases->unfollowed, method->subject);
    aliases->has_any = TRUE;
}

static void note_binding(const char *file, const char *name, const Expr *value, void *data)
{
    ToolAliases *aliases = data;
    while (value->kind == EXPR_CHOICE && !method_wrapped_by(value->first) &&
           !is_declaring_method(value->first))
        value = value->subject;
    value = value->kind == EXPR_CHOICE ? value->first : value;
    const Expr *method = is_of_python_server(value, file) ? value : method_wrapped_by(value);
    if (!method)
        return;
    note_alias(aliases, method);
    g_ptr_array_add(aliases->names, (char *)(strrchr(name, '.') ? strrchr(name, '.') + 1 : name));
}

ToolAliases *tool_aliases_find(Outline *outline)
{
    ToolAliases *aliases = g_new(ToolAliases, 1);
    *aliases = (ToolAliases){g_hash_table_new(NULL, NULL), g_ptr_array_new()};
    outline_each_binding(outline, note_binding, aliases);
    const GArray *sites = outline_sites(outline);
    for (guint i = 0; i < sites->len; i++) {
        Site site = g_array_index(sites, Site, i);
        if (method_wrapped_by(site.expr))
            note_alias(aliases, method_wrapped_by(site.expr));
        for (const Expr *part = site.expr->first; part; part = part->next)
            if (is_of_python_server(part, site.file))
                note_alias(aliases, part);
    }
    g_ptr_array_sort(aliases->names, text_compare_items);
    for (guint i = 0; i < MIN(aliases->names->len, MAX_NAMES_SOUGHT); i++)
        outline_read_mentions(outline, aliases->names->pdata[i]);
    return aliases;
}

void tool_aliases_free(ToolAliases *aliases)
{
    g_hash_table_unref(aliases->unfollowed);
    g_ptr_array_unref(aliases->names);
    g_free(aliases);
}

static Expr *method_behind(ToolAliases *aliases, Evaluator *evaluator, const Expr *callee,
                           const char *file)
{
    if (is_declaring_method(callee) && !text_equal(callee->text, "tool"))
        return NULL;
    Value value = {callee};
    for (int hops = 0;
         hops < MAX_HOPS && (value_is(value, EXPR_NAME) || value_is(value, EXPR_MEMBER)); hops++) {
        value = value_step(evaluator, value);
        const Expr *method = !value.expr ? NULL
                             : is_of_python_server(value.expr, file)
                                 ? value.expr
                                 : method_wrapped_by(value.expr);
        if (method) {
            g_hash_table_remove(aliases->unfollowed, method->subject);
            return (Expr *)method;
        }
    }
    return NULL;
}

/* `use` is a call, or a decorator without one. */
static gboolean undo_use(ToolAliases *aliases, Evaluator *evaluator, const Expr *use,
                         const char *file, Expr *plain)
{
    gboolean is_call = use->kind == EXPR_CALL;
    Expr *method = method_behind(aliases, evaluator, is_call ? use->subject : use, file);
    if (!method)
        return FALSE;
    *plain = is_call ? *use : *method;
    plain->subject = is_call ? method : method->subject;
    plain->next = NULL;
    return TRUE;
}

const Expr *tool_aliases_undo(ToolAliases *aliases, Evaluator *evaluator, const Site *site,
                              PlainSite *room)
{
    const Expr *expr = site->expr;
    if (!aliases->has_any || expr->kind == EXPR_OBJECT)
        return expr;
    if (expr->kind == EXPR_CALL && expr->subject->kind == EXPR_CALL &&
        undo_use(aliases, evaluator, expr->subject, site->file, &room->decorator)) {
        room->site = *expr;
        room->site.subject = &room->decorator;
        return &room->site;
    }
    if (expr->kind == EXPR_CALL)
        return undo_use(aliases, evaluator, expr, site->file, &room->site) ? &room->site : expr;
    for (const Expr *each = expr->function->decorators; each; each = each->next) {
        if (!undo_use(aliases, evaluator, each, site->file, &room->decorator))
            continue;
        room->function = *expr->function;
        room->function.decorators = &room->decorator;
        room->site = *expr;
        room->site.function = &room->function;
        return &room->site;
    }
    return expr;
}

gboolean tool_aliases_have_unfollowed(const ToolAliases *aliases)
{
    return g_hash_table_size(aliases->unfollowed) > 0;
}
