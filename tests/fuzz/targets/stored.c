/* What Assay writes and reads back: stored JSON and entries, deltas, CSV cells and backups. */
#include "target.h"

#include "app/backup/frames.h"
#include "base/digest.h"
#include "base/json_write.h"
#include "formats/csv_cell.h"
#include "formats/delta.h"
#include "rules/entry_form.h"

static void read_json(const char *text)
{
    g_autoptr(json_t) value = json_parse(text, -1, NULL);
    g_autofree char *stored = value ? json_write(value, JSON_STYLE_COMPACT) : NULL;
    g_autoptr(json_t) again = stored ? json_parse(stored, -1, NULL) : NULL;
    g_assert_true(!value || json_equal(value, again));
}

static void read_entry(const char *text)
{
    g_autoptr(Entry) entry = entry_from_text(text, NULL);
    if (entry)
        check_json(entry_to_json(entry));
}

/* With a right checksum, since a wrong one is refused before any frame is read. */
static void read_backup(const FuzzInput *input)
{
    g_autoptr(GString) whole = g_string_new_len(input->bytes, (gssize)input->length);
    g_string_append(whole, digest_bytes(input->bytes, input->length).hex);
    g_auto(InputFile) saved = input_file(&(FuzzInput){whole->str, whole->len});
    g_autoptr(FrameReader) reader = frame_reader_open(saved.path, NULL);
    for (gboolean has_frame = reader != NULL; has_frame;
         has_frame = frame_reader_next(reader, NULL))
        check_json(frame_reader_json(reader, NULL));
}

static void run(const FuzzInput *input)
{
    read_json(input->text);
    read_entry(input->text);
    read_backup(input);

    g_autoptr(GBytes) delta = g_bytes_new_static(input->bytes, input->length);
    g_free(delta_apply("{\"name\":\"Quill\"}", delta));

    check_text(csv_cell_unguard(input->text));
    g_autofree char *guarded = csv_cell_guard(input->text);
    g_autofree char *restored = csv_cell_unguard(guarded);
    g_assert_cmpstr(restored, ==, input->text);
    g_assert_true(!*guarded || !strchr("=+-@", *guarded));
}

const FuzzTarget stored_target = {"stored", run};
