#include "formats/releases/declared_tools.h"

#include "base/text.h"
#include "formats/releases/tool_aliases.h"
#include "formats/releases/tool_forms.h"
#include "formats/releases/tool_schema.h"

#include <string.h>

enum {
    MAX_STEPS = 40000000,
    MAX_STEPS_AT_A_SITE = 2000000,
    MAX_SUPPOSITIONS = 4,
    MAX_DOUBTS = 5,
    MAX_NAME_BYTES = 128,
};

typedef struct {
    Outline *outline;
    Evaluator evaluator;
    DeclaredTools *declared;
    json_t *by_name;
    GHashTable *prefixes; /* by the call that makes a server which another mounts */
    ToolAliases *aliases;
    Site site;
    int suppositions;
    gboolean registers_unnamed; /* so the tools may be plain objects, of a looser form */
    gboolean has_definitions;   /* unless some have the usual form */
} Search;

static void doubt(Search *search, const char *reason)
{
    GPtrArray *doubts = search->declared->doubts;
    g_autofree char *text =
        search->site.file
            ? g_strdup_printf("%s, at %s:%u", reason, search->site.file, search->site.line)
            : g_strdup(reason);
    if (doubts->len < MAX_DOUBTS &&
        !g_ptr_array_find_with_equal_func(doubts, text, g_str_equal, NULL))
        g_ptr_array_add(doubts, g_steal_pointer(&text));
}

static char *name_of(Evaluator *evaluator, const Declaration *declaration)
{
    if (declaration->key)
        return g_utf8_make_valid(declaration->key,
                                 (gssize)MIN(strlen(declaration->key), MAX_NAME_BYTES));
    Value name = value_settle(evaluator, declaration->name);
    if (value_is(declaration->function, EXPR_FUNCTION) &&
        (!declaration->name.expr || value_is(name, EXPR_LITERAL)))
        return g_strdup(declaration->function.expr->function->name);
    g_autofree char *text = value_is(name, EXPR_LITERAL) ? NULL : value_text(evaluator, name);
    gboolean is_name = text && *text && strlen(text) <= MAX_NAME_BYTES &&
                       !strstr(text, UNKNOWN_TEXT) && g_utf8_validate(text, -1, NULL);
    return is_name ? g_steal_pointer(&text) : NULL;
}

/* Python writes read_only_hint for readOnlyHint. */
static json_t *annotations_of(Evaluator *evaluator, Value options)
{
    g_autoptr(json_t) given =
        value_json(evaluator, value_member(evaluator, options, "annotations"));
    json_t *annotations = json_is_object(given) ? json_object() : NULL;
    const char *key;
    json_t *value;
    json_object_foreach(given, key, value) {
        g_autoptr(GString) camel = g_string_new(NULL);
        for (const char *at = key; *at; at++)
            g_string_append_c(camel, *at == '_' && at[1] ? g_ascii_toupper(*++at) : *at);
        json_object_set(annotations, camel->str, value);
    }
    return annotations;
}

/* As Python's own reading of a docstring, without the indent of its lines. */
static char *without_indent(const char *doc)
{
    g_auto(GStrv) lines = g_strsplit(doc, "\n", -1);
    size_t indent = G_MAXSIZE;
    for (char **line = lines + (*lines != NULL); *line; line++)
        if ((*line)[strspn(*line, " \t")])
            indent = MIN(indent, strspn(*line, " \t"));
    GString *text = g_string_new(*lines);
    for (char **line = lines + (*lines != NULL); *line; line++)
        g_string_append(g_string_append_c(text, '\n'), *line + MIN(indent, strspn(*line, " \t")));
    return g_strstrip(g_string_free(text, FALSE));
}

static json_t *tool_of(Search *search, const char *name, const Declaration *declaration)
{
    Evaluator *evaluator = &search->evaluator;
    gboolean is_function = value_is(declaration->function, EXPR_FUNCTION);
    g_autofree char *description = value_text(evaluator, declaration->description);
    if (declaration->description.expr &&
        (!description || !description[strspn(description, UNKNOWN_TEXT " \n")]) &&
        !value_is(value_settle(evaluator, declaration->description), EXPR_LITERAL) &&
        !text_equal(description, ""))
        doubt(search, "a tool's description is made when the server runs");
    if (!description && is_function && declaration->function.expr->function->doc)
        description = without_indent(declaration->function.expr->function->doc);
    g_autofree char *title =
        value_text(evaluator, value_member(evaluator, declaration->options, "title"));
    return json_pack("{s:s, s:o*, s:o*, s:o, s:o*}", "name", name, "title",
                     title ? json_text(title) : NULL, "description",
                     description ? json_text(description) : NULL, "inputSchema",
                     is_function ? schema_of_function(evaluator, declaration->function)
                                 : schema_of_value(evaluator, declaration->schema),
                     "annotations", annotations_of(evaluator, declaration->options));
}

/* Which of two declarations runs cannot be told, so the text of both is kept. */
static void merge_tool(json_t *known, const json_t *other)
{
    const char *first = member_text(known, "description"),
               *second = member_text(other, "description");
    if (first && second && !strstr(first, second))
        member_set_printf(known, "description", "%s\n%s", first, second);
    json_object_update_missing(known, (json_t *)other);
    json_t *ours = member_get(member_get(known, "inputSchema"), "properties"), *property;
    const char *name;
    json_object_foreach(member_get(member_get(other, "inputSchema"), "properties"), name,
                        property) {
        if (json_is_object(member_get(ours, name)) && json_is_object(property))
            merge_tool(member_get(ours, name), property);
        else
            json_object_set(ours, name, property);
    }
}

static void add_tool(Search *search, const char *name, const Declaration *declaration)
{
    g_autoptr(json_t) tool = tool_of(search, name, declaration);
    if (member_get(search->by_name, name)) {
        merge_tool(member_get(search->by_name, name), tool);
    } else if (json_object_size(search->by_name) == DECLARED_MAX_TOOLS) {
        doubt(search, "there are more than " G_STRINGIFY(DECLARED_MAX_TOOLS) " tools");
    } else {
        json_object_set(search->by_name, name, tool);
        json_array_append(search->declared->tools, tool);
    }
}

static gboolean is_call_of(Evaluator *evaluator, const Expr *call, const Function *function)
{
    if (call->kind != EXPR_CALL || !text_equal(expr_last_name(call->subject), function->name))
        return FALSE;
    Value callee = value_settle(evaluator, (Value){call->subject});
    return value_is(callee, EXPR_FUNCTION)
               ? callee.expr->function == function
               : function->is_method && call->subject->kind == EXPR_MEMBER;
}

/* Of Item: the calls of a parameter's function, or the items of a loop. */
static GArray *cases_of(Search *search, const Expr *wanted)
{
    if (wanted->kind == EXPR_EACH)
        return value_items(&search->evaluator, (Value){wanted->subject});
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Item));
    if (!wanted->function->name)
        return calls;
    outline_read_mentions(search->outline, wanted->function->name);
    const GArray *sites = outline_sites(search->outline);
    search->evaluator.steps_left -= sites->len + MAX_STEPS / 1000;
    for (guint i = 0; i < sites->len; i++) {
        Item call = {.value = {g_array_index(sites, Site, i).expr}};
        if (is_call_of(&search->evaluator, call.value.expr, wanted->function))
            g_array_append_val(calls, call);
    }
    return calls;
}

static gboolean take(Search *search, Form form, Value value);

/* Tries a declaration once for each thing that its unknown could be. */
static gboolean take_each_case(Search *search, Form form, Value value, const Expr *wanted)
{
    Evaluator *evaluator = &search->evaluator;
    if (!wanted || search->suppositions == MAX_SUPPOSITIONS || evaluator->steps_left <= 0)
        return FALSE;
    evaluator->wanted = NULL;
    evaluator->met_unknown = FALSE;
    g_autoptr(GArray) cases = cases_of(search, wanted);
    gboolean is_whole = cases->len > 0 && (wanted->kind != EXPR_EACH || !evaluator->met_unknown);
    search->suppositions++;
    if (cases->len == 0 && evaluator->wanted != wanted)
        is_whole = take_each_case(search, form, value, evaluator->wanted);
    Frame frame = {wanted->kind == EXPR_EACH ? (const void *)wanted->subject : wanted->function,
                   .outer = evaluator->supposed};
    for (guint i = 0; i < cases->len; i++) {
        frame.value = g_array_index(cases, Item, i).value;
        evaluator->supposed = &frame;
        is_whole &= take(search, form, value);
    }
    evaluator->supposed = frame.outer;
    search->suppositions--;
    return is_whole;
}

/* FALSE if a tool is declared whose name could not be worked out. */
static gboolean take(Search *search, Form form, Value value)
{
    Evaluator *evaluator = &search->evaluator;
    Declaration declaration = {0};
    evaluator->wanted = NULL;
    if (!form(evaluator, value, &declaration))
        return TRUE;
    const Expr *wanted_by_form = evaluator->wanted;
    evaluator->wanted = NULL;
    g_autofree char *name = name_of(evaluator, &declaration);
    if (!name)
        return take_each_case(search, form, value,
                              evaluator->wanted ? evaluator->wanted : wanted_by_form);
    const char *prefix =
        g_hash_table_lookup(search->prefixes, value_settle(evaluator, declaration.server).expr);
    g_autofree char *listed = prefix ? g_strconcat(prefix, "_", name, NULL) : g_strdup(name);
    add_tool(search, listed, &declaration);
    return TRUE;
}

static gboolean take_listed(Search *search, Value handler)
{
    Evaluator *evaluator = &search->evaluator;
    handler = value_settle(evaluator, handler);
    if (!value_is(handler, EXPR_FUNCTION))
        return FALSE;
    Value result = value_within(handler, handler.expr->function->result),
          inner = value_member(evaluator, result, "tools");
    evaluator->met_unknown = FALSE;
    g_autoptr(GArray) items = value_items(evaluator, inner.expr ? inner : result);
    gboolean is_whole = !evaluator->met_unknown;
    for (guint i = 0; i < items->len; i++)
        is_whole &= take(search, as_definition, g_array_index(items, Item, i).value);
    return is_whole;
}

static void take_server(Search *search, Value call)
{
    static const char *const borrowing[] = {
        "as_proxy", "create_proxy", "from_openapi", "from_fastapi", "FastApiMCP", "proxyServer",
        NULL};
    const char *name = expr_last_name(call.expr->subject);
    if (name && g_strv_contains(borrowing, name))
        doubt(search, "tools are taken from another server or from an API's description");
    if (!name || (!strstr(name, "Server") && !strstr(name, "MCP")))
        return;
    Value given = value_argument(call, -1, "instructions");
    for (const Expr *part = call.expr->first; part && !given.expr; part = part->next)
        given = value_member(&search->evaluator, value_within(call, part), "instructions");
    g_autofree char *text = value_text(&search->evaluator, given),
                    *before = search->declared->instructions;
    gboolean is_new = text && !(before && strstr(before, text));
    search->declared->instructions =
        !is_new ? g_steal_pointer(&before)
                : g_strconcat(before ? before : "", before ? "\n" : "", text, NULL);
}

static void visit_object(Search *search, Form form)
{
    size_t known = json_object_size(search->by_name);
    gboolean is_usual = object_has_input_schema(search->site.expr);
    if (form && !take(search, form, (Value){search->site.expr}) && is_usual) {
        search->registers_unnamed = TRUE;
        doubt(search, "a tool is named when the server runs");
    }
    search->has_definitions |= is_usual && json_object_size(search->by_name) > known;
}

static void visit_strictly(Search *search)
{
    PlainSite room;
    search->site.expr =
        tool_aliases_undo(search->aliases, &search->evaluator, &search->site, &room);
    Value value = {search->site.expr}, handler = list_handler(value);
    Form form = form_of_site(&search->site, FALSE);
    if (value_is(value, EXPR_OBJECT)) {
        visit_object(search, form);
    } else if ((form && !take(search, form, value)) ||
               (handler.expr && !take_listed(search, handler))) {
        search->registers_unnamed = TRUE;
        doubt(search, handler.expr ? "the list is put together when the server runs"
                                   : "a tool is named when the server runs");
    }
    if (value_is(value, EXPR_CALL))
        take_server(search, value);
    search->site.expr = NULL;
}

static void visit_loosely(Search *search)
{
    if (search->site.expr->kind == EXPR_OBJECT)
        visit_object(search, form_of_site(&search->site, TRUE));
}

/* main.mount(other, prefix="a") lists the other's tools as a_NAME. */
static void visit_mount(Search *search)
{
    Evaluator *evaluator = &search->evaluator;
    Value call = {search->site.expr};
    const char *method = value_is(call, EXPR_CALL) ? expr_last_name(call.expr->subject) : NULL;
    if (!text_equal(method, "mount") && !text_equal(method, "import_server"))
        return;
    const Expr *server = NULL;
    g_autofree char *prefix = NULL;
    for (const Expr *part = call.expr->first; part; part = part->next) {
        Value argument = value_settle(evaluator, value_within(call, part));
        if (value_is(argument, EXPR_CALL))
            server = argument.expr;
        else if (!prefix && value_is(argument, EXPR_TEXT) &&
                 strlen(argument.expr->text) < MAX_NAME_BYTES)
            prefix = g_utf8_make_valid(argument.expr->text, -1);
    }
    if (server && !text_is_empty(prefix))
        g_hash_table_insert(search->prefixes, (gpointer)server, g_steal_pointer(&prefix));
}

static void visit_sites(Search *search, void (*visit_one)(Search *search), gint64 *steps_left)
{
    const GArray *sites = outline_sites(search->outline);
    for (guint i = 0; i<sites->len && * steps_left> 0; i++) {
        search->site = g_array_index(sites, Site, i);
        search->evaluator.steps_left = MAX_STEPS_AT_A_SITE;
        visit_one(search);
        g_ptr_array_set_size(search->evaluator.owned, 0);
        *steps_left -= MAX_STEPS_AT_A_SITE - search->evaluator.steps_left;
        if (search->evaluator.steps_left <= 0 || *steps_left <= 0)
            doubt(search, "a declaration is too involved to follow");
    }
    search->site = (Site){0};
}

DeclaredTools *declared_tools_read(const GPtrArray *files, SyntaxStore *trees)
{
    static const char *const cues[] = {
        "inputSchema", "input_schema", "registerTool",  "addTool",          ".tool",
        "_tool",       "@tool",        "from_function", "ListToolsRequest", "tools/list",
        "MCPTool",     "FastMCP",      "MCPServer",     "FastApiMCP",       "Tool(",
        "argsShape",   "readOnlyHint"};
    DeclaredTools *declared = g_new(DeclaredTools, 1);
    *declared = (DeclaredTools){json_array(), .doubts = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(Outline) outline = outline_new(files, trees);
    g_autoptr(json_t) by_name = json_object();
    g_autoptr(GHashTable) prefixes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Search search = {outline, evaluator_start(0), declared, by_name, prefixes};
    gint64 steps_left = MAX_STEPS;
    for (size_t i = 0; i < G_N_ELEMENTS(cues); i++)
        outline_read_mentions(outline, cues[i]);
    g_autoptr(ToolAliases) aliases = search.aliases = tool_aliases_find(outline);
    visit_sites(&search, visit_mount, &steps_left);
    visit_sites(&search, visit_strictly, &steps_left);
    if (tool_aliases_have_unfollowed(aliases))
        doubt(&search, "the method that declares tools is passed on to other code");
    if (search.registers_unnamed && !search.has_definitions) {
        outline_read_mentions(outline, "description");
        visit_sites(&search, visit_loosely, &steps_left);
    }
    if (outline_shortfall(outline))
        doubt(&search, outline_shortfall(outline));
    evaluator_clear(&search.evaluator);
    return declared;
}

void declared_tools_free(DeclaredTools *declared)
{
    json_decref(declared->tools);
    g_free(declared->instructions);
    g_ptr_array_unref(declared->doubts);
    g_free(declared);
}
