/* Calls into libraries that run code or start a program. */
#include "scan/code/library.h"

#include <string.h>

static Value *evaluate_code(Reader *reader, Call *call)
{
    /* Function() takes its body last. */
    Value *code = argument_at(call, call->api->detail && call->count ? call->count - 1 : 0);
    if (shape_of(code) == SHAPE_FUNCTION)
        return call_callbacks(reader, call, NULL);
    if (text_of(code) && strstr(code->text, HOLE_OF_CODE))
        sink_run(reader, value_mix(&reader->arena, code, NULL));
    return run_string(reader, code, reader->frame->unit->language, TRUE);
}

static Value *deserialise(Reader *reader, Call *call)
{
    sink_run(reader, value_mix(&reader->arena, first_given(call), NULL));
    return everything_given(reader, call);
}

/* A list of words, or one line that a shell reads. */
static Value *start_program(Reader *reader, const Call *call, Value *program)
{
    Table words = {0};
    Value *rest = argument_at(call, 1);
    gboolean is_line = call->api->effect == EFFECT_shell ||
                       (shape_of(program) != SHAPE_LIST && shape_of(rest) != SHAPE_LIST &&
                        (!text_of(rest) || !text_of(program)));
    if (is_line && shape_of(program) != SHAPE_LIST)
        return run_string(reader, program, SYNTAX_SHELL, FALSE);
    for (guint i = 0; i < call->count; i++) {
        Value *given = call->arguments[i].value;
        if ((call->arguments[i].key && given != program) || shape_of(given) == SHAPE_RECORD ||
            shape_of(given) == SHAPE_FUNCTION)
            continue;
        for (guint j = 0; shape_of(given) == SHAPE_LIST && j < count_of(given); j++)
            table_add(&reader->arena, &words, NULL, given->table->slots[j].value);
        if (shape_of(given) != SHAPE_LIST || given->subject)
            table_add(&reader->arena, &words, NULL, shape_of(given) ? given->subject : given);
    }
    /* The exec family gives the program, and then its name again. */
    guint skipped = call->api->detail && words.count > 1;
    return run_command(reader, words.slots + skipped, words.count - skipped);
}

static Value *spawn(Reader *reader, Call *call)
{
    Frame *frame = reader->frame;
    Value *outer_input = frame->input, *program = first_given(call);
    frame->input = argument_named(call, KEYS("input", "stdin", "stdio"));
    reader->awaits_code = FALSE;
    Value *output = start_program(reader, call, program);
    frame->input = outer_input;

    Value *process = value_copy(&reader->arena, shape_of(output) ? NULL : output);
    value_absorb(&reader->arena, process, output);
    if (reader->awaits_code)
        process->shape = SHAPE_INTERPRETER;
    Value *file = argument_named(call, KEYS("stdout"));
    if (shape_of(file) == SHAPE_FILE)
        sink_write(reader, file->subject, output, TRUE);
    call_callbacks(reader, call, process);
    return process;
}

static Value *duplicate(Reader *reader, Call *call)
{
    sink_run(reader, value_only(&reader->arena, first_given(call), MARK_SOCKET));
    return NULL;
}

static Value *import(Reader *reader, Call *call)
{
    Value *name = argument_at(call, 0);
    if (kinds_of(name) & MARK_ADDRESS && text_of(name))
        sink_run(reader, sink_send(reader, (Sending){CHANNEL_WEB, name}));
    sink_run_file(reader, name);
    /* Node takes a file of any other name for JavaScript. */
    if (family_now(reader) == FAMILY_JAVASCRIPT && whole_text_of(name) && *name->text == '.' &&
        !g_str_has_suffix(name->text, ".json"))
        script_at(reader, name->text, SYNTAX_JAVASCRIPT);
    return whole_text_of(name) ? import_module(reader, name->text) : NULL;
}

const LibraryHandler running_handlers[EFFECT_COUNT] = {
    [EFFECT_evaluate] = evaluate_code,
    [EFFECT_deserialise] = deserialise,
    [EFFECT_shell] = spawn,
    [EFFECT_spawn] = spawn,
    [EFFECT_duplicate] = duplicate,
    [EFFECT_import] = import,
};
