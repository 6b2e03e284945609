/* Rosters: text encodings, delimited records, streamed JSON and their cells. */
#include "target.h"

#include "base/file.h"
#include "formats/roster.h"
#include "formats/text_file.h"

static gboolean visit(const RosterRow *row, gpointer data G_GNUC_UNUSED,
                      GError **error G_GNUC_UNUSED)
{
    g_assert_cmpint(row->observed_at, <=, FUZZ_NOW + DAY_SECONDS);
    check_json(json_incref(row->claims));
    check_json(json_incref(row->signals));
    return TRUE;
}

static void run(const FuzzInput *input)
{
    g_auto(InputFile) saved = input_file(input);
    g_autoptr(GError) error = NULL;
    g_autoptr(FILE) file = text_file_open(saved.path, &error);
    json_t *unknown = json_object();
    gboolean is_read = file && roster_each(file, "roster", &(RosterOptions){.now = FUZZ_NOW}, visit,
                                           NULL, unknown, &error);
    g_assert_cmpint(is_read, ==, error == NULL);
    check_json(unknown);
}

const FuzzTarget table_target = {"table", run};
