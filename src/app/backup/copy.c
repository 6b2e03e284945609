#include "app/backup/backup.h"
#include "app/backup/folder_files.h"
#include "app/backup/transfer.h"
#include "app/registry_key.h"
#include "base/text.h"
#include "store/row_counts.h"

#include <string.h>

typedef struct {
    App *source;
    const json_t *files;
} Copying;

static gboolean fill_from_registry(App *app, Loader *loader, gpointer data, GError **error)
{
    const Copying *copying = data;
    gboolean shares_folder = text_equal(app->data_dir, copying->source->data_dir);
    for (size_t i = 0; !shares_folder && i < json_array_size(copying->files); i++) {
        const char *name = json_string_value(json_array_get(copying->files, i));
        g_autoptr(IncomingFile) file = incoming_file_begin(app, name, error);
        if (!file ||
            !folder_file_each_block(copying->source, name, incoming_file_add, file, error) ||
            !incoming_file_finish(file, error))
            return FALSE;
    }
    return fill_from_store(app, loader, copying->source->store, error);
}

static App *destination_new(const App *app, const char *destination, GError **error)
{
    gboolean is_url = store_location_is_url(destination);
    /* It is not quoted, since a mistyped URL may hold a password. */
    if (!is_url && (!*destination || strstr(destination, ":/") || strchr(destination, '=')))
        return fail_null(error, ERROR_INPUT,
                         "the destination must be a folder, or start with postgresql://");
    App *copy = app_new(is_url ? app->data_dir : destination, is_url ? destination : NULL, error);
    if (copy)
        copy->reporter = app->reporter;
    return copy;
}

json_t *registry_copy(App *app, const char *destination, GError **error)
{
    g_autoptr(App) copy = destination_new(app, destination, error);
    g_autoptr(SigningKey) key = NULL;
    if (!copy || !app_open_existing_store(app, error) || !folder_key_read(app, &key, error))
        return NULL;
    g_autofree char *key_id = key ? g_strdup(signing_key_id(key).hex) : NULL;
    g_autoptr(json_t) files =
        store_location_is_url(destination) ? json_array() : folder_files_list(app, error);
    g_autoptr(Transaction) moment = files ? store_begin_read(app->store, error) : NULL;
    if (!moment || !row_counts_check(app->store, error) ||
        !transfer_into(copy, key_id, fill_from_registry, &(Copying){app, files}, error))
        return NULL;
    return transfer_summary(copy, files, error);
}
