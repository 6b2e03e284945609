/* Calls into libraries that work on files and streams. */
#include "scan/code/library.h"

#include <string.h>

static Value *open_file(Reader *reader, Call *call)
{
    Value *path = call->is_method ? call->receiver : first_given(call), *mode = operand(call, 1);
    if (shape_of(path) == SHAPE_CONNECTION)
        return library_request(reader, call);
    mode = text_of(mode) ? mode : argument_named(call, KEYS("mode", "flags", "flag"));
    const char *letters = text_of(mode)                        ? mode->text
                          : call->api->effect == EFFECT_create ? "w"
                                                               : "r";
    Value *file = value_new(&reader->arena, SHAPE_FILE);
    file->subject = shape_of(path) == SHAPE_FILE ? path->subject : path;
    file->appends = (guint8)(*letters == 'a');
    if (!strchr("wax", *letters) || !*letters)
        value_absorb(&reader->arena, file, source_read(reader, path));
    else
        sink_write(reader, file->subject, NULL, file->appends);
    return file;
}

static Value *read_file(Reader *reader, Call *call)
{
    Value *content = source_read(reader, call->is_method ? call->receiver : first_given(call));
    call_callbacks(reader, call, content);
    return content;
}

static Value *write_file(Reader *reader, Call *call)
{
    Value *path = operand(call, 0), *mode = argument_named(call, KEYS("flag"));
    sink_write(reader, shape_of(path) == SHAPE_FILE ? path->subject : path, operand(call, 1),
               call->api->detail || (text_of(mode) && *mode->text == 'a'));
    return call_callbacks(reader, call, NULL);
}

void put_into(Reader *reader, Value *target, Value *data)
{
    if (shape_of(target) == SHAPE_FILE) {
        sink_write(reader, target->subject, data, TRUE);
        value_absorb(&reader->arena, target, data);
    } else if (shape_of(target) == SHAPE_CONNECTION) {
        sink_send(reader, (Sending){(Channel)target->channel, target->subject, data});
    } else if (shape_of(target) == SHAPE_INTERPRETER) {
        run_string(reader, shape_of(data) ? value_mix(&reader->arena, data, NULL) : data,
                   SYNTAX_SHELL, FALSE);
    }
}

static Value *put(Reader *reader, Call *call)
{
    Value *target = call->receiver, *data = first_given(call);
    if (shape_of(target) == SHAPE_CONNECTION && call->count)
        return library_transmit(reader, call);
    if (shape_of(target) < SHAPE_FILE)
        return call->count && kinds_of(data) ? library_keep(reader, call)
                                             : value_mix(&reader->arena, target, NULL);
    /* An archive's write() takes the path of what it is to hold. */
    if (target->api)
        data = value_mix(&reader->arena, data, source_read(reader, source_list(reader, data)));
    put_into(reader, target, data);
    return value_mix(&reader->arena, target, NULL);
}

static Value *pack(Reader *reader, Call *call)
{
    Value *archive = open_file(reader, call);
    archive->api = call->api;
    return archive;
}

static Value *pipe_into(Reader *reader, Call *call)
{
    Value *data = operand(call, 0), *target = operand(call, 1);
    put_into(reader, target, data);
    return shape_of(target) >= SHAPE_FILE ? target : everything_given(reader, call);
}

static Value *copy(Reader *reader, Call *call)
{
    Value *from = operand(call, 0), *to = operand(call, 1);
    if (call->api->detail) { /* make_archive(name, format, folder) */
        to = string_join(reader, (Slot[]){{NULL, from}, {NULL, to}}, 2, ".");
        from = argument_at(call, 2) ? argument_at(call, 2) : argument_named(call, KEYS("root_dir"));
        from = source_list(reader, from);
    }
    sink_write(reader, to, source_read(reader, from), FALSE);
    return to;
}

static Value *delete_file(Reader *reader, Call *call)
{
    sink_delete(reader, call->is_method ? call->receiver : first_given(call));
    return NULL;
}

static Value *list(Reader *reader, Call *call)
{
    Value *folder = call->is_method ? call->receiver : first_given(call);
    Value *found = source_list(reader, folder);
    if (call->is_method)
        found = value_mix(&reader->arena, found, argument_at(call, 0));
    call_callbacks(reader, call, found);
    return found;
}

/* Rules about commands then know it for what it is. */
static Value *permit(Reader *reader, Call *call)
{
    const char *mode = whole_text_of(operand(call, 1)), *path = text_of(operand(call, 0));
    if (mode && g_str_has_prefix(mode, "0o"))
        add_command_line(reader,
                         arena_printf(&reader->arena, "chmod %s %s", mode + 2, path ? path : "_"));
    return NULL;
}

static Value *verify(Reader *reader, Call *call)
{
    reader->checks += (kinds_of(everything_given(reader, call)) & MARKS_REMOTE) != 0;
    return NULL;
}

static Value *temporary(Reader *reader, Call *call)
{
    Value *path = temporary_path(reader);
    if (call->api->detail) {
        path->shape = SHAPE_FILE;
        path->subject = value_of_text(&reader->arena, path->text);
    }
    return path;
}

const LibraryHandler file_handlers[EFFECT_COUNT] = {
    [EFFECT_open] = open_file,      [EFFECT_create] = open_file, [EFFECT_read] = read_file,
    [EFFECT_write] = write_file,    [EFFECT_put] = put,          [EFFECT_pipe] = pipe_into,
    [EFFECT_pack] = pack,           [EFFECT_copy] = copy,        [EFFECT_delete] = delete_file,
    [EFFECT_list] = list,           [EFFECT_permit] = permit,    [EFFECT_verify] = verify,
    [EFFECT_temporary] = temporary,
};
