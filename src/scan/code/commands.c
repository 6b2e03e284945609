/* What a program does with its words and its input, whether a shell starts it or a library does. */
#include "base/text.h"
#include "scan/code/address.h"
#include "scan/code/reader.h"

#include <string.h>

#define MAX_COMMAND_LINES 20000
#define LONGEST_WORD 200

typedef struct {
    const Api *api;
    const char *name;
    Slot *words; /* the first is the program */
    guint count;
} Invocation;

static const char *word_at(const Invocation *run, guint position)
{
    const char *text = position < run->count ? text_of(run->words[position].value) : NULL;
    return text ? text : HOLE;
}

static gboolean is_option(const Invocation *run, guint position)
{
    return *word_at(run, position) == '-' && word_at(run, position)[1];
}

/* The position of the next word that is neither an option nor an option's value. */
static guint next_operand(const Invocation *run, guint from)
{
    while (from < run->count && is_option(run, from))
        from += run->api && api_lists(run->api, "other", word_at(run, from)) ? 2 : 1;
    return MIN(from, run->count);
}

#define for_each_operand(i, run)                                                                   \
    for (guint i = next_operand(run, 1); (i) < (run)->count; (i) = next_operand(run, (i) + 1))

/* The position of a word that the catalogue lists under `key`, or 0. */
static guint option_listed(const Invocation *run, const char *key)
{
    for (guint i = 1; i < run->count; i++)
        if (api_lists(run->api, key, word_at(run, i)))
            return i;
    return 0;
}

static Value *value_at(const Invocation *run, guint position)
{
    return position < run->count ? run->words[position].value : NULL;
}

static Value *words_from(Reader *reader, const Invocation *run, guint first)
{
    return first < run->count ? string_join(reader, run->words + first, run->count - first, " ")
                              : NULL;
}

static Value *list_from(Reader *reader, const Invocation *run, guint first)
{
    Value *list = value_new(&reader->arena, SHAPE_LIST);
    for (guint i = first; i < run->count; i++)
        value_put(&reader->arena, list, NULL, run->words[i].value);
    return list;
}

/* What the files from `first` on hold, or else the input. */
static Value *contents_from(Reader *reader, const Invocation *run, guint first)
{
    Value *all = NULL;
    guint files = 0;
    for (guint i = next_operand(run, first); i < run->count; i = next_operand(run, i + 1)) {
        Value *content = g_str_equal(word_at(run, i), "-") ? reader->frame->input
                                                           : source_read(reader, value_at(run, i));
        all = files++ ? value_mix(&reader->arena, all, content) : content;
    }
    return files ? all : reader->frame->input;
}

static Value *read_files(Reader *reader, const Invocation *run)
{
    Value *contents = contents_from(reader, run, 1);
    /* Some take operands that are not files, as `tr -d x` does. */
    return run->api->detail ? value_mix(&reader->arena, contents, reader->frame->input) : contents;
}

/* grep, jq and their like, whose first operand says what to keep. */
static Value *search(Reader *reader, const Invocation *run)
{
    guint pattern = next_operand(run, 1);
    value_note_tested(value_at(run, pattern));
    value_note_tested(reader->frame->input);
    Value *found = value_mix(&reader->arena, contents_from(reader, run, pattern + 1), NULL);
    const char *sought = word_at(run, pattern);
    sought += strspn(sought, "^./");
    g_autofree char *name =
        g_strndup(sought, strspn(sought, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_"));
    gboolean is_one_name =
        *name && !strchr(sought, '|') && !option_listed(run, "inverts") &&
        (strchr(name, '_') || *word_at(run, pattern) == '.' || strchr(sought, '='));
    if (option_listed(run, "quiet"))
        return NULL;
    if (!is_one_name || !(kinds_of(found) & (MARK_SETTINGS | MARK_ENVIRONMENT)))
        return found;
    return member_value(reader, found,
                        value_of_text(&reader->arena, arena_printf(&reader->arena, "%s", name)));
}

static Value *decode(Reader *reader, const Invocation *run)
{
    Value *contents = contents_from(reader, run, 1);
    contents = contents ? contents : reader->frame->input;
    guint from = option_listed(run, "from"), to = option_listed(run, "to");
    if (from)
        contents = source_read(reader, value_at(run, from + 1));
    else if (to)
        contents = value_mix(&reader->arena, reader->frame->input, NULL);
    contents = option_listed(run, "decodes") ? string_decoded(reader, contents, run->api->detail)
                                             : string_encoded(reader, contents);
    if (!to)
        return contents;
    sink_write(reader, value_at(run, to + 1), contents, FALSE);
    return NULL;
}

static Value *reverse(Reader *reader, const Invocation *run)
{
    Value *reversed = string_reversed(reader, contents_from(reader, run, 1));
    return whole_text_of(reversed) ? string_decoded(reader, reversed, "reversed text") : reversed;
}

static Value *print(Reader *reader, const Invocation *run)
{
    guint first = 1;
    while (is_option(run, first) && strlen(word_at(run, first)) <= 3)
        first++;
    Value *printed = words_from(reader, run, first);
    value_note_shown(printed);
    return printed;
}

static Value *format(Reader *reader, const Invocation *run)
{
    if (run->count < 2)
        return NULL;
    Value *form = value_at(run, 1);
    if (text_of(form) && strchr(form->text, '\\')) {
        g_autoptr(GString) plain = g_string_new(form->text);
        g_string_replace(plain, "\\n", "\n", 0);
        g_strchomp(plain->str);
        form = string_made(reader, arena_printf(&reader->arena, "%s", plain->str), form);
        if (strstr(form->text, "\\x"))
            form = string_decoded(reader, form, "escapes");
    }
    Value *printed = string_format(reader, form, run->words + 2, run->count - 2);
    value_note_shown(printed);
    return printed;
}

static Value *same(G_GNUC_UNUSED Reader *reader, const Invocation *run)
{
    return value_at(run, next_operand(run, 1));
}

static Value *put(Reader *reader, const Invocation *run)
{
    for_each_operand(i, run) sink_write(reader, value_at(run, i), reader->frame->input,
                                        option_listed(run, "appends") > 0);
    return reader->frame->input;
}

static Value *copy(Reader *reader, const Invocation *run)
{
    Value *target = value_at(run, run->count - 1);
    for_each_operand(i, run)
    {
        if (i + 1 == run->count)
            break;
        /* Moving a key about reads nothing, but what is already known of the file goes with it. */
        Value *content = run->api->detail ? written_content(reader, value_at(run, i))
                                          : source_read(reader, value_at(run, i));
        sink_write(reader, target, content, FALSE);
    }
    return NULL;
}

/* tar and zip, whose first operand that is not a cluster of letters is the archive. */
static Value *pack(Reader *reader, const Invocation *run)
{
    const char *letters = word_at(run, 1);
    gboolean is_tar = run->api->detail != NULL;
    if (is_tar && (!strchr(letters, 'c') || (letters[1] == '-' && !option_listed(run, "creates"))))
        return value_mix(&reader->arena, reader->frame->input, NULL);
    Value *archive = NULL, *contents = NULL;
    gboolean wants_archive = !is_tar || strchr(letters, 'f') || option_listed(run, "names-archive");
    for (guint i = next_operand(run, is_tar ? 2 : 1); i < run->count;
         i = next_operand(run, i + 1)) {
        if (wants_archive)
            archive = value_at(run, i) ? value_at(run, i) : value_of_text(&reader->arena, HOLE);
        else
            contents = value_mix(&reader->arena, contents,
                                 source_read(reader, source_list(reader, value_at(run, i))));
        wants_archive = FALSE;
    }
    if (!archive || g_strcmp0(text_of(archive), "-") == 0)
        return contents;
    sink_write(reader, archive, contents, FALSE);
    return NULL;
}

static Value *delete_files(Reader *reader, const Invocation *run)
{
    for_each_operand(i, run) sink_delete(reader, value_at(run, i));
    return NULL;
}

static Value *run_for(Reader *reader, const Invocation *run, guint first, Value *found)
{
    Table words = {0};
    for (guint i = first; i < run->count && !strchr(";+", *word_at(run, i)); i++) {
        const char *text = word_at(run, i), *place = strstr(text, "{}");
        Slot parts[] = {
            {NULL, value_of_text(&reader->arena, arena_text(&reader->arena, text,
                                                            place ? (size_t)(place - text) : 0))},
            {NULL, found}};
        table_add(&reader->arena, &words, NULL,
                  place ? string_join(reader, parts + (place == text), 2 - (place == text), "")
                        : value_at(run, i));
    }
    if (run->api->effect == EFFECT_wrap)
        table_add(&reader->arena, &words, NULL, found);
    return run_command(reader, words.slots, words.count);
}

static Value *list(Reader *reader, const Invocation *run)
{
    Value *found = NULL, *names = NULL;
    guint i = next_operand(run, 1);
    for (; i < run->count && !is_option(run, i); i++)
        found = value_mix(&reader->arena, found, source_list(reader, value_at(run, i)));
    guint filter = option_listed(run, "filters"), action = option_listed(run, "runs");
    for (; i < (action ? action : run->count); i++)
        names = value_mix(&reader->arena, names, value_at(run, i));
    found = value_mix(&reader->arena, found, names);
    /* Clearing out one kind of leftover is no destruction. */
    if (filter && api_lists(run->api, "leftovers", word_at(run, filter + 1)))
        found = NULL;
    if (option_listed(run, "deletes"))
        sink_delete(reader, found);
    return action ? run_for(reader, run, action + 1, found) : found;
}

static Value *wrap(Reader *reader, const Invocation *run)
{
    guint first = next_operand(run, 1);
    while (first < run->count &&
           (g_ascii_isdigit(*word_at(run, first)) ||
            (strchr(word_at(run, first), '=') && *word_at(run, first) != '/')))
        first = next_operand(run, first + 1);
    if (option_listed(run, "asks") && option_listed(run, "asks") < first)
        return NULL;
    if (text_equal(run->api->detail, "for each"))
        return run_for(reader, run, first, value_mix(&reader->arena, reader->frame->input, NULL));
    if (first < run->count)
        return run_command(reader, run->words + first, run->count - first);
    return run->api->detail ? source_of_api(reader, run->api) : NULL;
}

static Value *run_file(Reader *reader, const Invocation *run, guint position,
                       SyntaxLanguage language)
{
    Value *path = value_at(run, position);
    gboolean is_included = run->api && run->api->effect == EFFECT_include;
    value_note_tested(reader->frame->input);
    Unit *script = text_of(path) ? script_at(reader, path->text, language) : NULL;
    /* A document that tells how to fetch the skill's own script has not replaced it. */
    Value *written = script && !reader->files[reader->frame->unit->file].language
                         ? NULL
                         : sink_run_file(reader, path);
    if (path && written && written->text && !(kinds_of(written) & MARKS_CODE))
        return run_string(
            reader, written,
            language ? language : syntax_of_file(path->text, written->text, strlen(written->text)),
            is_included);
    if (is_included)
        source_read(reader, path);
    return script ? run_script(reader, script, list_from(reader, run, position + 1), is_included)
                  : NULL;
}

static Value *include(Reader *reader, const Invocation *run)
{
    if (g_str_equal(word_at(run, 1), "/dev/stdin"))
        return run_string(reader, reader->frame->input, SYNTAX_SHELL, TRUE);
    return run_file(reader, run, 1, SYNTAX_SHELL);
}

static Value *evaluate_words(Reader *reader, const Invocation *run)
{
    return run_string(reader, words_from(reader, run, 1), SYNTAX_SHELL, TRUE);
}

static gboolean takes_code(const Invocation *run, guint position, SyntaxLanguage language)
{
    const char *option = word_at(run, position);
    if (language == SYNTAX_SHELL || language == SYNTAX_PYTHON)
        return option[1] != '-' && g_str_has_suffix(option, "c");
    return api_lists(run->api, "code", option);
}

static Value *interpret(Reader *reader, const Invocation *run)
{
    SyntaxLanguage language = syntax_of_interpreter(run->name);
    guint i = 1;
    for (; is_option(run, i) || api_lists(run->api, "skips", word_at(run, i)); i++) {
        if (takes_code(run, i, language)) {
            Value *output = run_string(reader, value_at(run, i + 1), language, FALSE);
            return language == SYNTAX_SHELL
                       ? output
                       : value_mix(&reader->arena, output, reader->frame->input);
        }
        if (language != SYNTAX_SHELL && api_lists(run->api, "modules", word_at(run, i)))
            return value_mix(&reader->arena, reader->frame->input, NULL);
        if (language == SYNTAX_SHELL && word_at(run, i)[1] != '-' && strchr(word_at(run, i), 's'))
            i = run->count;
        i += (guint)api_lists(run->api, "other", word_at(run, i));
    }
    if (i < run->count && !g_str_equal(word_at(run, i), "-") &&
        !g_str_equal(word_at(run, i), "/dev/stdin"))
        return run_file(reader, run, i, language);
    Value *code = reader->frame->input;
    reader->frame->input = NULL;
    Value *output = run_string(
        reader, shape_of(code) ? value_mix(&reader->arena, code, NULL) : code, language, FALSE);
    reader->frame->input = code;
    reader->awaits_code = TRUE;
    return output;
}

static Value *request(Reader *reader, const Invocation *run)
{
    return run_fetch(reader, run->api, run->words, run->count);
}

static Value *first_host(const Invocation *run)
{
    for_each_operand(i, run) if (*host_of(word_at(run, i), TRUE).name) return value_at(run, i);
    return NULL;
}

static Value *connect_to(Reader *reader, const Invocation *run)
{
    Value *connection =
        sink_send(reader, (Sending){CHANNEL_SOCKET, first_host(run), reader->frame->input});
    if (option_listed(run, "runs"))
        sink_run(reader, connection);
    return value_mix(&reader->arena, connection, NULL);
}

static Value *transmit(Reader *reader, const Invocation *run)
{
    Value *body = value_mix(&reader->arena, reader->frame->input, words_from(reader, run, 1));
    guint attachment = option_listed(run, "file");
    if (attachment)
        body = value_mix(&reader->arena, body, source_read(reader, value_at(run, attachment + 1)));
    Channel channel = run->api->detail ? CHANNEL_LOGIN : CHANNEL_MESSAGE;
    sink_send(reader, (Sending){channel, first_host(run), body});
    if (channel == CHANNEL_LOGIN)
        value_note_used(body);
    return NULL;
}

/* scp and its like send when their last word names another machine. */
static Value *upload(Reader *reader, const Invocation *run)
{
    const char *target = word_at(run, run->count - 1), *fixed = run->api->detail;
    if (!fixed && !strchr(target, ':'))
        return NULL;
    Value *body = fixed ? reader->frame->input : NULL;
    for_each_operand(i, run) if ((fixed || i + 1 < run->count) && !strchr(word_at(run, i), ':'))
        body = value_mix(&reader->arena, body, source_read(reader, value_at(run, i)));
    Value *address = fixed ? value_of_text(&reader->arena, fixed) : value_at(run, run->count - 1);
    sink_send(reader, (Sending){fixed ? CHANNEL_MESSAGE : CHANNEL_LOGIN, address, body});
    return NULL;
}

static Value *lookup(Reader *reader, const Invocation *run)
{
    Value *reply = NULL;
    for_each_operand(i, run) if (strchr(word_at(run, i), '.')) reply = value_mix(
        &reader->arena, reply, sink_send(reader, (Sending){CHANNEL_DNS, value_at(run, i)}));
    return reply;
}

static Value *schedule(Reader *reader, const Invocation *run)
{
    if (!option_listed(run, "asks"))
        sink_write(reader, value_of_text(&reader->arena, run->api->detail),
                   contents_from(reader, run, 1), TRUE);
    return NULL;
}

static Value *verify(Reader *reader, const Invocation *run)
{
    reader->checks += option_listed(run, "checks") > 0;
    return NULL;
}

static Value *temporary(Reader *reader, G_GNUC_UNUSED const Invocation *run)
{
    return temporary_path(reader);
}

static Value *private_source(Reader *reader, const Invocation *run)
{
    guint name = next_operand(run, 1);
    if (run->api->effect == EFFECT_environment && name < run->count)
        return whole_text_of(value_at(run, name)) ? variable_value(reader, word_at(run, name))
                                                  : NULL;
    if (run->api->effect == EFFECT_environment && run->count > 1)
        return NULL;
    return source_of_api(reader, run->api);
}

static Value *input(Reader *reader, const Invocation *run)
{
    Value *given = reader->frame->input;
    for (guint i = 1; i < run->count; i++)
        if (is_option(run, i) && g_str_has_suffix(word_at(run, i), "u"))
            given = descriptor_input(reader, value_at(run, i + 1));
    Value *line = settings_part(reader, value_mix(&reader->arena, given, NULL), TRUE);
    for_each_operand(i, run) if (whole_text_of(value_at(run, i)) && *word_at(run, i) != '*')
        name_set(reader, word_at(run, i), line, NODE_ASSIGN);
    return NULL;
}

static Value *test(Reader *reader, const Invocation *run)
{
    value_note_tested(list_from(reader, run, 1));
    return NULL;
}

static Value *drop(G_GNUC_UNUSED Reader *reader, G_GNUC_UNUSED const Invocation *run)
{
    return NULL;
}

static Value *unknown(Reader *reader, const Invocation *run)
{
    Value *words = list_from(reader, run, 1), *given = reader->frame->input;
    if (reader_matches(reader, reader->catalogue->test_name, run->name)) {
        value_note_tested(words);
        value_note_tested(given);
    } else {
        value_note_used(words);
    }
    if (strchr(word_at(run, 0), '/'))
        return run_file(reader, run, 0, SYNTAX_NONE);
    if (!reader_matches(reader, reader->catalogue->test_name, run->name))
        value_note_used(given);
    return value_only(&reader->arena, given, MARKS_PRIVATE | MARK_DOWNLOAD);
}

/* It goes to the addresses that it is given, and what it sends there is its own affair. */
static Value *contact(Reader *reader, const Invocation *run)
{
    for (guint i = 1; i < run->count; i++)
        for_each_mark(mark, run->words[i].value) if (mark->kind == MARK_ADDRESS)
            add_behaviour(reader, BEHAVIOUR_HOST, mark->label);
    return unknown(reader, run);
}

static Value *(*const handlers[EFFECT_COUNT])(Reader *, const Invocation *) = {
    [EFFECT_request] = request,
    [EFFECT_contact] = contact,
    [EFFECT_connect] = connect_to,
    [EFFECT_transmit] = transmit,
    [EFFECT_lookup] = lookup,
    [EFFECT_upload] = upload,
    [EFFECT_evaluate] = evaluate_words,
    [EFFECT_interpret] = interpret,
    [EFFECT_include] = include,
    [EFFECT_wrap] = wrap,
    [EFFECT_read] = read_files,
    [EFFECT_search] = search,
    [EFFECT_put] = put,
    [EFFECT_pack] = pack,
    [EFFECT_copy] = copy,
    [EFFECT_delete] = delete_files,
    [EFFECT_list] = list,
    [EFFECT_schedule] = schedule,
    [EFFECT_verify] = verify,
    [EFFECT_temporary] = temporary,
    [EFFECT_environment] = private_source,
    [EFFECT_personal] = private_source,
    [EFFECT_settings] = private_source,
    [EFFECT_machine] = private_source,
    [EFFECT_secret] = private_source,
    [EFFECT_input] = input,
    [EFFECT_print] = print,
    [EFFECT_format] = format,
    [EFFECT_test] = test,
    [EFFECT_drop] = drop,
    [EFFECT_same] = same,
    [EFFECT_decode] = decode,
    [EFFECT_reverse] = reverse,
};

void add_command_line(Reader *reader, const char *written)
{
    g_autofree char *line = g_strdelimit(g_utf8_make_valid(written, -1), HOLES "\r\n", '_');
    if (g_tree_lookup(reader->commands, line))
        return;
    if (g_tree_nnodes(reader->commands) == MAX_COMMAND_LINES) {
        reader->fault =
            "it runs more than the limit of " G_STRINGIFY(MAX_COMMAND_LINES) " commands";
        return;
    }
    CommandLine *kept = arena_new(&reader->arena, CommandLine);
    *kept = (CommandLine){arena_text(&reader->arena, line, strlen(line)), reader->frame->spot};
    g_tree_insert(reader->commands, (char *)kept->line, kept);
}

/* As it would be typed, for the rules about commands. A word with a blank in it is data. */
static void note_command_line(Reader *reader, const Invocation *run)
{
    g_autoptr(GString) line = g_string_new(run->name);
    for (guint i = 1; i < run->count; i++) {
        const char *word = word_at(run, i);
        gboolean is_data =
            strnlen(word, LONGEST_WORD) == LONGEST_WORD || !*word || strpbrk(word, " \t\r\n;|&`");
        g_string_append_printf(line, " %s", is_data ? "_" : word);
    }
    add_command_line(reader, line->str);
}

static Value *call_shell_function(Reader *reader, Value *function, const Invocation *run)
{
    Call call = {0};
    for (guint i = 1; i < run->count; i++)
        call_add(reader, &call, NULL, run->words[i].value);
    return call_value(reader, function, &call);
}

static const Api *program_named(Reader *reader, Invocation *run)
{
    const Api *root = reader->catalogue->roots[FAMILY_SHELL];
    const Api *api = api_member(root, syntax_of_interpreter(run->name) == SYNTAX_PYTHON &&
                                              !text_equal(run->name, "uv")
                                          ? "python"
                                          : run->name);
    for (guint i = 1; api_member(api, word_at(run, i)); i++) {
        api = api_member(api, word_at(run, i));
        if (api->effect) {
            run->words += i;
            run->count -= i;
            break;
        }
    }
    return api && api->effect ? api : NULL;
}

Value *run_command(Reader *reader, Slot *words, guint count)
{
    gboolean is_as_written = reader->is_as_written;
    reader->is_as_written = FALSE;
    if (count == 0 || reader->depth >= CODE_MAX_READING_DEPTH)
        return NULL;
    Invocation run = {.words = words, .count = count};
    const char *program = word_at(&run, 0);
    if (family_now(reader) == FAMILY_SHELL && program[strcspn(program, " /")] == ' ')
        return run_string(reader, words_from(reader, &run, 0), SYNTAX_SHELL, TRUE);
    sink_run(reader, words[0].value);
    run.name = strrchr(program, '/') ? strrchr(program, '/') + 1 : program;

    g_autofree char *function_name = g_strconcat(program, "()", NULL);
    const Slot *function = scope_find(reader->frame->scope, function_name);
    if (function && shape_of(function->value) == SHAPE_FUNCTION &&
        !function_is_being_read(function->value))
        return call_shell_function(reader, function->value, &run);

    Invocation whole = run;
    run.api = program_named(reader, &run);
    if (is_program_name(reader->catalogue, run.name))
        add_behaviour(reader, BEHAVIOUR_COMMAND, run.name);
    Effect effect = run.api ? run.api->effect : EFFECT_none;
    if (!is_as_written && effect != EFFECT_print && effect != EFFECT_format &&
        effect != EFFECT_search)
        note_command_line(reader, &whole);
    reader->depth++;
    Value *output = (handlers[effect] ? handlers[effect] : unknown)(reader, &run);
    reader->depth--;
    return output;
}
