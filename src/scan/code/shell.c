/* The shell's own forms: variables, pipes and redirections. */
#include "scan/code/reader.h"

#include <string.h>

static Value *shell_variable(Reader *reader, Node *node)
{
    const char *name = node->text;
    reader->frame->spot = spot_of(reader, node);
    gboolean is_position = g_ascii_isdigit(*name);
    const Slot *slot = scope_find(reader->frame->scope, is_position || *name == '*' ? "@" : name);
    if (!slot)
        return variable_value(reader, name);
    if (is_position) {
        guint64 position = g_ascii_strtoull(name, NULL, 10) - 1;
        return position < count_of(slot->value) ? slot->value->table->slots[position].value : NULL;
    }
    /* An empty variable is usually filled somewhere that the reader has not been. */
    return text_of(slot->value) && !*slot->value->text ? NULL : slot->value;
}

static Value *command(Reader *reader, Node *node)
{
    Table words = {0};
    gboolean is_plain = !reader->frame->unit->string;
    for (Node *word = node->first; word; word = word->next) {
        Value *value = evaluate(reader, word);
        is_plain &= word->kind == NODE_TEXT && word->end - word->start == strlen(word->text);
        for (guint i = 0; shape_of(value) == SHAPE_LIST && i < count_of(value); i++)
            table_add(&reader->arena, &words, NULL, value->table->slots[i].value);
        if (shape_of(value) != SHAPE_LIST || value->subject)
            table_add(&reader->arena, &words, NULL,
                      shape_of(value) == SHAPE_LIST ? value->subject : value);
    }
    reader->frame->spot = spot_of(reader, node);
    reader->is_as_written = is_plain;
    return reader->fault ? NULL : run_command(reader, words.slots, words.count);
}

/* Bash opens /dev/tcp/HOST/PORT itself. */
static gboolean is_socket(const Value *path)
{
    const char *text = text_of(path);
    return text && (g_str_has_prefix(text, "/dev/tcp/") || g_str_has_prefix(text, "/dev/udp/"));
}

static Value *socket_at(Reader *reader, Value *path, Value *sent)
{
    if (!is_socket(path))
        return NULL;
    Value *address = string_made(reader, path->text + strlen("/dev/tcp/"), path);
    return sink_send(reader, (Sending){CHANNEL_SOCKET, address, sent});
}

/* The path that a descriptor was opened on is kept as the variable "&3", and the latest socket's as
 * "&", for a descriptor whose number is not known. */
static Value *opened_at(const Reader *reader, const char *number)
{
    char name[16];
    g_snprintf(name, sizeof name, "&%s", number ? number : "");
    const Slot *slot = scope_find(reader->frame->scope, name);
    return slot ? slot->value : NULL;
}

static Value *input_from(Reader *reader, Value *path)
{
    return is_socket(path) ? socket_at(reader, path, NULL) : source_read(reader, path);
}

Value *descriptor_input(Reader *reader, const Value *number)
{
    return input_from(reader, opened_at(reader, whole_text_of(number)));
}

static Value *outputs(Reader *reader, Node *node)
{
    g_autoptr(GArray) printed = g_array_new(FALSE, FALSE, sizeof(Slot));
    gboolean has_unknown = FALSE;
    for (Node *statement = node->first; statement; statement = statement->next) {
        Slot slot = {NULL, evaluate(reader, statement)};
        if (slot.value)
            socket_at(reader, opened_at(reader, "1"), slot.value);
        has_unknown |= !slot.value;
        if (slot.value)
            g_array_append_val(printed, slot);
    }
    if (printed->len == 0)
        return NULL;
    Value *all = string_join(reader, (Slot *)(void *)printed->data, printed->len, "\n");
    return has_unknown ? value_either(&reader->arena, NULL, all) : all;
}

static Value *pipeline(Reader *reader, Node *node)
{
    Frame *frame = reader->frame;
    Value *outer = frame->input;
    for (Node *stage = node->first; stage; stage = stage->next)
        frame->input = evaluate(reader, stage);
    Value *output = frame->input;
    frame->input = outer;
    return output;
}

static gboolean is_bare_exec(const Node *statement)
{
    const Node *word = statement->kind == NODE_COMMAND ? statement->first : NULL;
    return word && word->kind == NODE_TEXT && g_str_equal(word->text, "exec") && !word->next;
}

/* The path that a redirection leads to, through any descriptor that it names. One that has a
 * number of its own, or that `exec` makes last, is remembered. */
static Value *redirection_path(Reader *reader, const Node *statement, Node *redirection)
{
    Value *path = evaluate(reader, redirection->first);
    const char *text = whole_text_of(path), *sign = redirection->text;
    Value *opened = NULL;
    if (g_str_has_suffix(sign, "&"))
        opened = opened_at(reader, text);
    else if (text && g_str_has_prefix(text, "/dev/fd/"))
        opened = opened_at(reader, text + strlen("/dev/fd/"));
    path = opened ? opened : path;

    int digits = (int)strspn(sign, G_CSET_DIGITS);
    const char *usual = redirection->kind == NODE_TO_FILE ? "&1" : "&0";
    if (is_socket(path))
        name_set(reader, "&", path, NODE_ASSIGN);
    if (is_bare_exec(statement) || (digits > 0 && *sign > '2'))
        name_set(reader, digits ? arena_printf(&reader->arena, "&%.*s", digits, sign) : usual, path,
                 NODE_ASSIGN);
    return path;
}

static Value *redirected(Reader *reader, Node *node)
{
    Frame *frame = reader->frame;
    Value *outer = frame->input;
    for (Node *each = node->first->next; each; each = each->next) {
        if (each->kind == NODE_TO_FILE)
            continue;
        Value *from = each->kind == NODE_FROM_FILE
                          ? redirection_path(reader, node->first, each)
                          : evaluate(reader, each->kind == NODE_TEST ? each : each->first);
        frame->spot = spot_of(reader, node);
        if (each->kind == NODE_FROM_FILE)
            frame->input = input_from(reader, from);
        else if (each->kind == NODE_FROM_TEXT)
            frame->input = from;
        if (is_bare_exec(node->first) && each->text && *each->text == '<')
            outer = frame->input;
    }
    reader->awaits_code = FALSE;
    Value *output = evaluate(reader, node->first), *left = output;
    gboolean is_interpreter = reader->awaits_code;
    frame->input = outer;
    for (Node *each = node->first->next; each; each = each->next) {
        if (each->kind != NODE_TO_FILE)
            continue;
        Value *path = redirection_path(reader, node->first, each);
        frame->spot = spot_of(reader, node);
        Value *socket = socket_at(reader, path, output);
        if (socket && is_interpreter)
            sink_run(reader, socket);
        else if (!socket)
            sink_write(reader, path, output,
                       strstr(each->text, ">>") || g_str_has_suffix(each->text, "&"));
        left = NULL;
    }
    return left;
}

static Value *output_file(Reader *reader, Node *node)
{
    Value *output = outputs(reader, node);
    Value *path = value_of_text(&reader->arena,
                                arena_printf(&reader->arena, PIPE_PATH "%u", ++reader->pipes));
    table_add(&reader->arena, &reader->written, strrchr(path->text, '/') + 1, output);
    return path;
}

Value *evaluate_shell(Reader *reader, Node *node)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        return shell_variable(reader, node);
    case NODE_COMMAND:
        return command(reader, node);
    case NODE_OUTPUTS:
        return outputs(reader, node);
    case NODE_PIPELINE:
        return pipeline(reader, node);
    case NODE_REDIRECTED:
        return redirected(reader, node);
    case NODE_OUTPUT_FILE:
        return output_file(reader, node);
    default:
        return evaluate(reader, node->first);
    }
}
