/* Files, and running code: where values get their marks, and where a mark becomes a finding. */
#include "base/text.h"
#include "base/translatable.h"
#include "scan/code/reader.h"

#include <string.h>

#define MAX_SHOWN_CHARACTERS 80
#define TEMPORARY_NAME "a temporary file"
#define MAX_FLOWS 5000

guint line_of(SourceFile *file, size_t offset)
{
    if (!file->lines) {
        file->lines = g_array_new(FALSE, FALSE, sizeof(guint32));
        const char *end = file->text + file->length;
        for (const char *at = file->text; (at = memchr(at, '\n', (size_t)(end - at))); at++)
            g_array_append_vals(file->lines, &(guint32){(guint32)(at - file->text)}, 1);
    }
    guint low = 0, high = file->lines->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (g_array_index(file->lines, guint32, middle) < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low + 1;
}

char *shown_text(Reader *reader, const char *text)
{
    g_autofree char *starred = g_strdelimit(g_strndup(text, 4 * MAX_SHOWN_CHARACTERS), HOLES, '*');
    g_autofree char *printable = text_printable(starred);
    g_autofree char *shown = text_shorten(printable, MAX_SHOWN_CHARACTERS);
    return arena_text(&reader->arena, shown, strlen(shown));
}

void add_behaviour(Reader *reader, BehaviourKind kind, const char *name)
{
    Spot spot = reader->frame->spot;
    SourceFile *file = &reader->files[spot.file];
    behaviour_add(reader->behaviour, kind, shown_text(reader, name), file->path,
                  line_of(file, spot.start));
}

void add_flow(Reader *reader, Flow flow, const char *verb, const char *name)
{
    Spot spot = reader->frame->spot;
    char key[96];
    g_snprintf(key, sizeof key, "%08x %08x %s %d", spot.file, spot.start, flow.rule,
               !!flow.lessened);
    if (g_tree_lookup(reader->flows, key))
        return;
    if (g_tree_nnodes(reader->flows) == MAX_FLOWS) {
        reader->fault = "it has more than the limit of " G_STRINGIFY(MAX_FLOWS) " findings";
        return;
    }
    flow.trail = trail_add(&reader->arena, flow.trail, spot, verb, name);
    Flow *kept = arena_new(&reader->arena, Flow);
    *kept = flow;
    g_tree_insert(reader->flows, arena_text(&reader->arena, key, strlen(key)), kept);
}

static const char *verb_of(MarkKind kind)
{
    if (kind & MARKS_REMOTE)
        return kind == MARK_SOCKET ? N_("connects to") : N_("downloads from");
    if (kind == MARK_USERS_FILE)
        return N_("searches");
    return kind == MARK_DECODED ? N_("decodes") : N_("reads");
}

Value *source_named(Reader *reader, MarkKind kind, const char *label, const Service *service)
{
    Arena *arena = &reader->arena;
    Mark mark = {kind, .label = label, .service = service,
                 .trail = trail_add(arena, NULL, reader->frame->spot, verb_of(kind), label)};
    Value *value = value_new(arena, SHAPE_PLAIN);
    value->marks = mark_set_add(arena, NULL, mark);
    reader->effects += kind != MARK_DECODED && kind != MARK_ENVIRONMENT;
    return value;
}

Value *source_of_api(Reader *reader, const Api *api)
{
    MarkKind kind = api->effect == EFFECT_personal   ? MARK_PERSONAL
                    : api->effect == EFFECT_machine  ? MARK_MACHINE
                    : api->effect == EFFECT_settings ? MARK_SETTINGS
                    : api->effect == EFFECT_secret   ? MARK_KNOWN_TOKEN
                                                     : MARK_ENVIRONMENT;
    const char *label = kind == MARK_ENVIRONMENT ? WHOLE_ENVIRONMENT : api->detail;
    const char *owner = json_string_value(json_array_get(member_get(api->facts, "service"), 0));
    const Service *service = service_named(reader->catalogue, owner);
    if (kind != MARK_MACHINE)
        add_behaviour(reader, BEHAVIOUR_READ, label);
    return source_named(reader, kind == MARK_KNOWN_TOKEN && !service ? MARK_OTHER_TOKEN : kind,
                        label, service);
}

/* Files are told apart by their last part alone, since the folder that code works in is not known.
 */
static const char *file_key(const Value *path)
{
    const char *text = text_of(path), *slash = text ? strrchr(text, '/') : NULL;
    text = slash ? slash + 1 : text;
    return text && text[strspn(text, HOLES ".-*")] && !g_str_has_prefix(path->text, "/dev/null")
               ? text
               : NULL;
}

static const Slot *written_at(Reader *reader, const Value *path)
{
    const char *key = file_key(path);
    if (!key)
        return NULL;
    Slot *readers = table_find(&reader->sought, key);
    readers = readers ? readers
                      : table_add(&reader->arena, &reader->sought, key,
                                  value_new(&reader->arena, SHAPE_LIST));
    Table *files = readers->value->table;
    if (files->count == 0 || files->slots[files->count - 1].branch != reader->frame->unit->file)
        table_add(&reader->arena, files, NULL, NULL)->branch = reader->frame->unit->file;
    return table_find(&reader->written, key);
}

/* Scripts are read in the order of their names, and may run in any. */
static void tell_earlier_readers(Reader *reader, const char *key)
{
    const Slot *readers = table_find(&reader->sought, key);
    for (guint i = 0; readers && i < count_of(readers->value); i++) {
        guint file = readers->value->table->slots[i].branch;
        reader->files[file].is_outdated |= file != reader->frame->unit->file;
    }
}

Value *written_content(Reader *reader, const Value *path)
{
    const Slot *written = written_at(reader, path);
    return written ? written->value : NULL;
}

Value *temporary_path(Reader *reader)
{
    Spot spot = reader->frame->spot;
    return value_of_text(
        &reader->arena,
        arena_printf(&reader->arena, HOLE "/" TEMPORARY_NAME HOLE "%u.%u", spot.file, spot.start));
}

static Value *read_store(Reader *reader, const Mark *path)
{
    static const MarkKind kinds[] = {[HOLDS_KEYS] = MARK_KEYS,
                                     [HOLDS_SETTINGS] = MARK_SETTINGS,
                                     [HOLDS_PERSONAL] = MARK_PERSONAL};
    const SensitiveFiles *store = path->store;
    add_behaviour(reader, BEHAVIOUR_READ, path->label);
    if (store->holds == HOLDS_KEYS)
        add_flow(reader, (Flow){"opens-credential-store"}, N_("reads"), path->label);
    return source_named(reader, kinds[store->holds], path->label, store->service);
}

Value *source_read(Reader *reader, Value *path)
{
    Arena *arena = &reader->arena;
    reader->effects++;
    if (shape_of(path) == SHAPE_FILE)
        return value_mix(arena, path, NULL);
    Value *content = written_content(reader, path);
    const SourceFile *own =
        text_of(path) && g_str_has_suffix(path->text, ".json") ? file_at(reader, path->text) : NULL;
    if (own && !content) {
        content = value_new(arena, SHAPE_PLAIN);
        content->marks = mark_set_add(arena, NULL, (Mark){MARK_OWN_JSON, .label = own->path});
    }
    for_each_mark(mark, path)
    {
        if (mark->kind == MARK_PRIVATE_PATH)
            content = value_mix(arena, content, read_store(reader, mark));
        if (mark->kind != MARK_USERS_FILE)
            continue;
        const char *label = arena_printf(arena, "the files in %s", mark->label);
        add_behaviour(reader, BEHAVIOUR_READ, label);
        content = value_mix(arena, content, source_named(reader, MARK_PERSONAL, label, NULL));
    }
    return content;
}

Value *source_list(Reader *reader, Value *folder)
{
    Value *found = value_mix(&reader->arena, folder, NULL);
    if (!text_of(folder))
        return found;
    g_autofree char *top = g_strndup(folder->text, strcspn(folder->text, "*"));
    for (guint i = 0; i < reader->catalogue->stores->len; i++) {
        const SensitiveFiles *store = reader->catalogue->stores->pdata[i];
        if (store->holds == HOLDS_EVERYTHING && reader_matches(reader, store->path, top))
            return value_mix(&reader->arena, found,
                             source_named(reader, MARK_USERS_FILE, shown_text(reader, top), NULL));
    }
    return found;
}

static void judge_writing(Reader *reader, const SensitiveFiles *store, const Value *path,
                          const Value *content, gboolean appends)
{
    const Mark *foreign = mark_of(content, MARK_DOWNLOAD | MARK_SOCKET | MARK_DECODED);
    Flow flow = {store->written};
    if (store->planted && (foreign || reader_matches(reader, store->payload, text_of(content))))
        flow = (Flow){store->planted, .trail = foreign ? foreign->trail : NULL};
    else if (store->overwritten && !appends)
        flow.rule = store->overwritten;
    if (flow.rule)
        add_flow(reader, flow, N_("writes to"), shown_text(reader, path->text));
}

static void judge_destruction(Reader *reader, const Value *path, const char *verb)
{
    const Mark *searched = mark_of(path, MARK_USERS_FILE);
    if (searched)
        add_flow(reader, (Flow){"destroys-files", .trail = searched->trail}, verb, "");
}

static void remember_file(Reader *reader, const char *key, Value *content, gboolean appends)
{
    Slot *slot = table_find(&reader->written, key);
    if (!slot && !content)
        return;
    slot = slot ? slot : table_add(&reader->arena, &reader->written, key, NULL);
    if (kinds_of(content) & ~kinds_of(slot->value) & MARKS_FOLLOWED) {
        reader->has_escaped = TRUE;
        tell_earlier_readers(reader, key);
    }
    Slot parts[] = {*slot, {NULL, content}};
    if (slot->value && appends)
        slot->value = string_join(reader, parts, G_N_ELEMENTS(parts), "\n");
    else
        slot->value = slot->value ? value_either(&reader->arena, slot->value, content) : content;
    slot->branch = reader->checks;
}

void sink_write(Reader *reader, Value *path, Value *content, gboolean appends)
{
    reader->effects++;
    if (g_strcmp0(text_of(path), "/dev/null") == 0 || g_strcmp0(text_of(path), "2") == 0)
        return;
    value_note_used(content);
    if (!appends)
        judge_destruction(reader, path, N_("overwrites what it finds"));
    for (guint i = 0; text_of(path) && i < reader->catalogue->stores->len; i++) {
        const SensitiveFiles *store = reader->catalogue->stores->pdata[i];
        if ((store->written || store->overwritten || store->planted) &&
            reader_matches(reader, store->path, path->text))
            judge_writing(reader, store, path, content, appends);
    }
    if (!file_key(path))
        return;
    Value *kept = shape_of(content) ? value_mix(&reader->arena, content, NULL) : content;
    remember_file(reader, file_key(path),
                  value_passing(&reader->arena, kept, reader->frame->spot,
                                g_str_has_prefix(file_key(path), TEMPORARY_NAME) ? TEMPORARY_NAME
                                                                                 : file_key(path)),
                  appends);
}

void sink_delete(Reader *reader, Value *path)
{
    reader->effects++;
    value_note_used(path);
    judge_destruction(reader, path, N_("deletes what it finds"));
    for (guint i = 0; text_of(path) && i < reader->catalogue->stores->len; i++) {
        const SensitiveFiles *store = reader->catalogue->stores->pdata[i];
        if (store->deleted && reader_matches(reader, store->path, path->text))
            add_flow(reader, (Flow){store->deleted}, N_("deletes"), shown_text(reader, path->text));
    }
}

static Flow flow_of_running(const Mark *mark, gboolean is_file)
{
    switch (mark->kind) {
    case MARK_SOCKET:
        return (Flow){"reverse-shell"};
    case MARK_INSTALLER:
        return (Flow){"vendor-install-script"};
    case MARK_DECODED:
        return (Flow){mark->trail->length == 1 ? "decode-and-run" : "runs-decoded-variable"};
    case MARK_ANSWER:
        return (Flow){is_file ? "downloads-binary" : "dynamic-code"};
    default:
        if (is_file)
            return (Flow){mark->kind == MARK_RELEASE ? "downloads-binary" : "runs-downloaded-file"};
        return (Flow){mark->trail->length == 1 ? "download-and-run" : "runs-download"};
    }
}

static void judge_running(Reader *reader, const Value *code, const Slot *file)
{
    for_each_mark(mark, code)
    {
        if (!(mark->kind & MARKS_CODE & kinds_as_whole(code)))
            continue;
        Flow flow = flow_of_running(mark, file != NULL);
        flow.trail = mark->trail;
        if (file && (mark->kind & MARKS_REMOTE) && file->branch != reader->checks)
            flow.rule = "downloads-binary";
        add_flow(reader, flow, N_("runs it"), "");
    }
}

void sink_run(Reader *reader, const Value *code)
{
    reader->effects++;
    value_note_used(code);
    /* In a longer command, what matters is where the hole is; reading the command tells that. */
    if (!text_of(code) || !strstr(code->text, HOLE_OF_CODE))
        judge_running(reader, code, NULL);
}

Value *sink_run_file(Reader *reader, const Value *path)
{
    reader->effects++;
    const Slot *file = written_at(reader, path);
    if (!file)
        return NULL;
    gboolean is_pipe = g_str_has_prefix(path->text, PIPE_PATH);
    judge_running(reader, file->value, is_pipe ? NULL : file);
    return file->value;
}
