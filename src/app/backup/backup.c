#include "app/backup/backup.h"

#include "app/backup/folder_files.h"
#include "app/backup/frames.h"
#include "app/backup/history.h"
#include "app/backup/transfer.h"
#include "app/registry_key.h"
#include "base/text.h"
#include "store/backup/tables.h"
#include "store/migrate.h"
#include "store/row_counts.h"

#include <sys/stat.h>

static gboolean check_destination(const char *path, GError **error)
{
    struct stat status;
    if (text_equal(path, "-") || !*path)
        return fail(error, ERROR_INPUT, "a backup needs the name of a file");
    return stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0) ||
           file_is_backup(path) ||
           fail(error, ERROR_CONFLICT, "%s exists and is not a backup; give another name", path);
}

static gboolean write_header(App *app, FrameWriter *writer, json_t *tables, GError **error)
{
    g_autoptr(SigningKey) key = NULL;
    g_autoptr(json_t) history = backup_history(app, error);
    if (!history || !folder_key_read(app, &key, error))
        return FALSE;
    g_autoptr(json_t) header = json_pack("{ss so so sO sO}", "version", ASSAY_VERSION, "made_at",
                                         json_instant(app_now(app)), "migrations",
                                         migration_names(), "tables", tables, "history", history);
    if (key)
        member_set_text(header, "key_id", signing_key_id(key).hex);
    return frame_write_json(writer, FRAME_HEADER, header, error);
}

static gboolean write_name(FrameWriter *writer, FrameKind kind, const char *name, GError **error)
{
    g_autoptr(json_t) content = json_pack("{ss}", "name", name);
    return frame_write_json(writer, kind, content, error);
}

static gboolean write_block(GBytes *block, gpointer writer, GError **error)
{
    return frame_write(writer, FRAME_BYTES, block, error);
}

static gboolean write_files(const App *app, FrameWriter *writer, const json_t *files,
                            GError **error)
{
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!write_name(writer, FRAME_FILE, name, error) ||
            !folder_file_each_block(app, name, write_block, writer, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_page(G_GNUC_UNUSED const json_t *table, GBytes *page, gpointer writer,
                           GError **error)
{
    return frame_write(writer, FRAME_PAGE, page, error);
}

static gboolean write_tables(App *app, FrameWriter *writer, const json_t *tables, GError **error)
{
    for (size_t i = 0; i < json_array_size(tables); i++) {
        const json_t *table = json_array_get(tables, i);
        if (!write_name(writer, FRAME_TABLE, member_text(table, "name"), error) ||
            !table_each_page(app->store, table, write_page, writer, error))
            return FALSE;
        app_progress(app, "Saving tables", (gint64)i + 1, (gint64)json_array_size(tables));
    }
    return TRUE;
}

json_t *backup_write(App *app, const char *path, GError **error)
{
    if (!check_destination(path, error) || !app_open_existing_store(app, error) ||
        !backup_check_replaceable(app, path, error))
        return NULL;
    g_autoptr(json_t) tables = present_tables(error);
    g_autoptr(json_t) files = tables ? folder_files_list(app, error) : NULL;
    g_autoptr(Transaction) moment = files ? store_begin_read(app->store, error) : NULL;
    g_autoptr(json_t) summary =
        moment && row_counts_check(app->store, error) ? transfer_summary(app, files, error) : NULL;
    g_autoptr(FrameWriter) writer = summary ? frame_writer_new(path, error) : NULL;
    gint64 size = 0;
    if (!writer || !write_header(app, writer, tables, error) ||
        !write_files(app, writer, files, error) || !write_tables(app, writer, tables, error) ||
        !frame_writer_finish(writer, &size, error))
        return NULL;
    member_set(summary, "bytes", json_integer(size));
    return g_steal_pointer(&summary);
}
