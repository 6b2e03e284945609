#include "app/import/roster_import.h"
#include "formats/json_stream.h"
#include "formats/text_file.h"

gboolean import_path(Import *import, const char *path, GError **error)
{
    gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GError) not_text = NULL;
    g_autoptr(FILE) text = text_file_open_as(path, import_app(import)->encoding, &not_text);
    g_autoptr(json_t) first_members = text ? json_stream_first_members(text) : NULL;
    ImportSource source = {path, is_folder, text, first_members};

    gboolean exists = text || g_file_test(path, G_FILE_TEST_EXISTS);
    for (const Importer *const *importer = importers; exists && *importer; importer++) {
        gboolean recognised = (*importer)->recognises(&source);
        if (text)
            fseek(text, 0, SEEK_SET);
        if (recognised)
            return (*importer)->read(import, &source, error);
    }
    if (text)
        return import_roster(import, &source, error);
    g_propagate_error(error, g_steal_pointer(&not_text));
    return FALSE;
}
