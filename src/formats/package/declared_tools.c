#include "formats/package/declared_tools.h"

#include "base/text.h"
#include "formats/package/tool_schema.h"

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
    Site site;
    int suppositions;
    gboolean registers_unnamed; /* so the tools may be plain objects, of a looser form */
    gboolean has_definitions;   /* unless some have the usual form */
} Search;

/* The parts of one declaration; any may be unknown. */
typedef struct {
    Value name, description, schema, options;
    Value function; /* in Python, which gives whatever else is not said */
} Declaration;

/* FALSE when the value declares no tool. */
typedef gboolean (*Form)(Evaluator *evaluator, Value value, Declaration *declaration);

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

static Value first_member(Evaluator *evaluator, Value object, const char *const *names)
{
    Value found = {0};
    for (; *names && !found.expr; names++)
        found = value_member(evaluator, object, *names);
    return found;
}

static const char *const schema_keys[] = {"inputSchema", "input_schema", "parameters", "schema",
                                          "params",      "args",         "argsShape",  NULL};

static void take_options(Evaluator *evaluator, Value options, Declaration *declaration)
{
    declaration->options = options;
    declaration->description = value_member(evaluator, options, "description");
    declaration->schema = first_member(evaluator, options, schema_keys);
}

static gboolean as_definition(Evaluator *evaluator, Value object, Declaration *declaration)
{
    declaration->name = value_member(evaluator, object, "name");
    take_options(evaluator, object, declaration);
    return TRUE;
}

/* registerTool(name, {...}, handler) */
static gboolean as_registration(Evaluator *evaluator, Value call, Declaration *declaration)
{
    Value first = value_argument(call, 0, "name");
    if (value_member(evaluator, first, "name").expr)
        return as_definition(evaluator, first, declaration);
    declaration->name = first;
    take_options(evaluator, value_argument(call, 1, NULL), declaration);
    return TRUE;
}

/* tool(name, description, shape, annotations, handler), where the middle three may be left out. */
static gboolean as_positional(Evaluator *evaluator, Value call, Declaration *declaration)
{
    declaration->name = value_argument(call, 0, NULL);
    for (const Expr *part = call.expr->first->next; part && part->next; part = part->next) {
        Value argument = value_within(call, part);
        g_autofree char *text = value_text(evaluator, argument);
        if (text && !declaration->description.expr)
            declaration->description = argument;
        else if (!declaration->schema.expr &&
                 !first_member(evaluator, argument,
                               (const char *const[]){"readOnlyHint", "destructiveHint", NULL})
                      .expr)
            declaration->schema = argument;
    }
    return TRUE;
}

/* `decorator` is `x.tool`, `x.tool(...)` or `x.add_tool(function, ...)`. */
static gboolean take_function(Evaluator *evaluator, Value function, Value decorator,
                              Declaration *declaration)
{
    declaration->function = value_settle(evaluator, function);
    if (value_is(decorator, EXPR_CALL)) {
        declaration->options = decorator;
        declaration->description = value_argument(decorator, -1, "description");
        Value first = value_argument(decorator, 0, NULL);
        declaration->name = value_argument(decorator, -1, "name");
        if (!declaration->name.expr && first.expr != function.expr)
            declaration->name = first;
    }
    return TRUE;
}

static gboolean is_tool_decorator(const Expr *decorator)
{
    const Expr *callee = decorator->kind == EXPR_CALL ? decorator->subject : decorator;
    const char *name = expr_last_name(callee);
    return text_equal(name, "tool") || text_equal(name, "mcp_tool") ||
           text_equal(name, "register_tool");
}

static gboolean as_decorated(Evaluator *evaluator, Value function, Declaration *declaration)
{
    for (const Expr *decorator = function.expr->function->decorators; decorator;
         decorator = decorator->next)
        if (is_tool_decorator(decorator))
            return take_function(evaluator, function, value_within(function, decorator),
                                 declaration);
    return FALSE;
}

/* x.tool(...)(function) */
static gboolean as_applied_decorator(Evaluator *evaluator, Value call, Declaration *declaration)
{
    return take_function(evaluator, value_argument(call, 0, NULL),
                         value_within(call, call.expr->subject), declaration);
}

/* x.add_tool(function, ...), x.tool(function) and Tool.from_function(function). */
static gboolean as_added_function(Evaluator *evaluator, Value call, Declaration *declaration)
{
    Value function = value_argument(call, 0, "fn"), settled = value_settle(evaluator, function);
    /* A tool that is made by a call is found there, and a name is a decorator's argument. */
    if (!function.expr || value_is(settled, EXPR_CALL) || value_is(settled, EXPR_TEXT) ||
        value_is(settled, EXPR_JOIN))
        return FALSE;
    return take_function(evaluator, function, call, declaration);
}

static gboolean has_key(const Expr *object, const char *const *keys)
{
    for (const Expr *part = object->first; part; part = part->next)
        if (part->key && g_strv_contains(keys, part->key))
            return TRUE;
    return FALSE;
}

#define HAS_KEY(object, ...) has_key(object, (const char *const[]){__VA_ARGS__, NULL})

static gboolean has_tools_form(const Expr *object, gboolean is_loose)
{
    if (!HAS_KEY(object, "name"))
        return FALSE;
    if (HAS_KEY(object, "inputSchema"))
        return TRUE;
    return HAS_KEY(object, "description") && has_key(object, schema_keys) &&
           (is_loose || HAS_KEY(object, "input_schema", "execute", "handler"));
}

static Form form_of_call(const Site *site)
{
    const Expr *call = site->expr, *callee = call->subject;
    const char *name = expr_last_name(callee);
    gboolean is_method = callee->kind == EXPR_MEMBER;
    if (!call->first)
        return NULL;
    if (g_str_has_suffix(site->file, ".py")) {
        if (callee->kind == EXPR_CALL && is_tool_decorator(callee))
            return as_applied_decorator;
        if (is_method &&
            (text_equal(name, "add_tool") || text_equal(name, "tool") ||
             (text_equal(name, "from_function") &&
              strstr(expr_last_name(callee->subject) ? expr_last_name(callee->subject) : "",
                     "Tool"))))
            return as_added_function;
        return has_tools_form(call, FALSE) ? as_definition : NULL;
    }
    if (is_method && (text_equal(name, "registerTool") || text_equal(name, "registerToolTask")))
        return as_registration;
    if (is_method && text_equal(name, "tool"))
        return call->first->next ? as_positional : as_registration;
    return is_method && text_equal(name, "addTool") ? as_registration : NULL;
}

static char *name_of(Evaluator *evaluator, const Declaration *declaration)
{
    Value name = value_settle(evaluator, declaration->name);
    if (value_is(declaration->function, EXPR_FUNCTION) &&
        (!declaration->name.expr || value_is(name, EXPR_LITERAL)))
        return g_strdup(declaration->function.expr->function->name);
    g_autofree char *text = value_is(name, EXPR_LITERAL) ? NULL : value_text(evaluator, name);
    gboolean is_name = !text_is_empty(text) && strlen(text) <= MAX_NAME_BYTES &&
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
    add_tool(search, name, &declaration);
    return TRUE;
}

/* The function that answers tools/list, or NULL. */
static Value list_handler(Value site)
{
    const Expr *expr = site.expr;
    for (const Expr *each = expr->kind == EXPR_FUNCTION ? expr->function->decorators : NULL; each;
         each = each->next)
        if (each->kind == EXPR_CALL && text_equal(expr_last_name(each->subject), "list_tools"))
            return site;
    if (expr->kind != EXPR_CALL || !expr->first)
        return (Value){0};
    if (!text_equal(expr_last_name(expr->subject), "setRequestHandler"))
        return value_argument(site, -1, "on_list_tools");
    const char *request = expr->first->text;
    if (request &&
        (text_equal(request, "tools/list") || g_str_has_prefix(request, "ListToolsRequestSchema")))
        return value_argument(site, 1, NULL);
    return (Value){0};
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

static void visit(Search *search, gboolean is_loose)
{
    Value value = {search->site.expr};
    if (value_is(value, EXPR_OBJECT)) {
        size_t known = json_object_size(search->by_name);
        if (has_tools_form(value.expr, is_loose) && !take(search, as_definition, value) &&
            HAS_KEY(value.expr, "inputSchema")) {
            search->registers_unnamed = TRUE;
            doubt(search, "a tool is named when the server runs");
        }
        search->has_definitions |= json_object_size(search->by_name) > known;
        return;
    }
    if (is_loose)
        return;
    Form form = value_is(value, EXPR_CALL) ? form_of_call(&search->site) : as_decorated;
    Value handler = list_handler(value);
    if ((form && !take(search, form, value)) || (handler.expr && !take_listed(search, handler))) {
        search->registers_unnamed = TRUE;
        doubt(search, handler.expr ? "the list is put together when the server runs"
                                   : "a tool is named when the server runs");
    }
    if (value_is(value, EXPR_CALL))
        take_server(search, value);
}

static void visit_sites(Search *search, gboolean is_loose, gint64 *steps_left)
{
    const GArray *sites = outline_sites(search->outline);
    for (guint i = 0; i<sites->len && * steps_left> 0; i++) {
        search->site = g_array_index(sites, Site, i);
        search->evaluator.steps_left = MAX_STEPS_AT_A_SITE;
        visit(search, is_loose);
        g_ptr_array_set_size(search->evaluator.owned, 0);
        *steps_left -= MAX_STEPS_AT_A_SITE - search->evaluator.steps_left;
        if (search->evaluator.steps_left <= 0 || *steps_left <= 0)
            doubt(search, "a declaration is too involved to follow");
    }
    search->site = (Site){0};
}

DeclaredTools *declared_tools_read(const GPtrArray *files)
{
    static const char *const cues[] = {
        "inputSchema", "input_schema", "registerTool",  "addTool",          ".tool",
        "_tool",       "@tool",        "from_function", "ListToolsRequest", "tools/list",
        "MCPTool",     "FastMCP",      "MCPServer",     "FastApiMCP"};
    DeclaredTools *declared = g_new(DeclaredTools, 1);
    *declared = (DeclaredTools){json_array(), .doubts = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(Outline) outline = outline_new(files);
    g_autoptr(json_t) by_name = json_object();
    Search search = {outline, evaluator_start(0), declared, by_name};
    gint64 steps_left = MAX_STEPS;
    for (size_t i = 0; i < G_N_ELEMENTS(cues); i++)
        outline_read_mentions(outline, cues[i]);
    visit_sites(&search, FALSE, &steps_left);
    if (search.registers_unnamed && !search.has_definitions) {
        outline_read_mentions(outline, "description");
        visit_sites(&search, TRUE, &steps_left);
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
