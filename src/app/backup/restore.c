#include "app/backup/backup.h"
#include "app/backup/folder_files.h"
#include "app/backup/frames.h"
#include "app/backup/transfer.h"
#include "base/text.h"
#include "store/backup/tables.h"
#include "store/migrate.h"

typedef struct {
    FrameReader *frames;
    const json_t *migrations;
    json_t *tables; /* as those migrations make them */
    json_t *files;  /* that have been restored */
} Restoring;

static gboolean restore_file(App *app, const Restoring *restoring, GError **error)
{
    FrameReader *frames = restoring->frames;
    g_autoptr(json_t) about = frame_reader_json(frames, error);
    g_autoptr(IncomingFile) file =
        about ? incoming_file_begin(app, member_text(about, "name"), error) : NULL;
    while (file && frame_reader_next(frames, error)) {
        if (frames->kind != FRAME_BYTES) {
            json_array_append(restoring->files, member_get(about, "name"));
            return incoming_file_finish(file, error);
        }
        if (!incoming_file_add(frames->content, file, error))
            break;
    }
    return FALSE;
}

static gboolean load_table(App *app, FrameReader *frames, const json_t *table, Loader *loader,
                           GError **error)
{
    g_autoptr(json_t) about = frame_reader_json(frames, NULL);
    if (frames->kind != FRAME_TABLE ||
        !text_equal(member_text(about, "name"), member_text(table, "name")))
        return fail(error, ERROR_INPUT, "the backup lacks the table %s",
                    member_text(table, "name"));
    while (frame_reader_next(frames, error)) {
        if (frames->kind != FRAME_PAGE)
            return TRUE;
        app_progress(app, "Restoring", frames->at, frames->size);
        if (!loader_add_page(table, frames->content, loader, error))
            break;
    }
    return FALSE;
}

static gboolean load_tables(App *app, const Restoring *restoring, Loader *loader, GError **error)
{
    FrameReader *frames = restoring->frames;
    for (size_t i = 0; i < json_array_size(restoring->tables); i++)
        if (!load_table(app, frames, json_array_get(restoring->tables, i), loader, error))
            return FALSE;
    app_progress(app, "Restoring", frames->size, frames->size);
    return frames->kind == FRAME_END || fail(error, ERROR_INPUT, "the backup is damaged");
}

/* Rows of an earlier format go through a temporary database, which the migrations then update. */
static Store *load_and_migrate(App *app, const Restoring *restoring, GError **error)
{
    g_autoptr(Store) stage = store_open_in_format(restoring->migrations, error);
    g_autoptr(Loader) loader = stage ? loader_begin(stage, restoring->tables, error) : NULL;
    return loader && load_tables(app, restoring, loader, error) && loader_finish(loader, error) &&
                   store_migrate(stage, error)
               ? g_steal_pointer(&stage)
               : NULL;
}

/* The files come first: after a crash the database is then still unused, and a second try works. */
static gboolean fill_from_backup(App *app, Loader *loader, gpointer data, GError **error)
{
    const Restoring *restoring = data;
    while (restoring->frames->kind == FRAME_FILE)
        if (!restore_file(app, restoring, error))
            return FALSE;
    g_autoptr(json_t) present = migration_names();
    if (json_equal(present, restoring->migrations))
        return load_tables(app, restoring, loader, error);
    g_autoptr(Store) stage = load_and_migrate(app, restoring, error);
    return stage && fill_from_store(app, loader, stage, error);
}

/* SQL is made from our own description of the tables, never from the file's. */
static json_t *tables_of_backup(const json_t *header, const char *path, GError **error)
{
    const json_t *migrations = member_get(header, "migrations");
    if (json_array_size(migrations) == 0)
        return fail_null(error, ERROR_INPUT, "the backup is damaged");
    g_autoptr(json_t) tables = migrations_check_known(migrations, path, error)
                                   ? tables_of_format(migrations, error)
                                   : NULL;
    if (tables && !json_equal(tables, member_get(header, "tables")))
        return fail_null(error, ERROR_INPUT, "the tables in %s are not those of its format", path);
    return g_steal_pointer(&tables);
}

json_t *backup_restore(App *app, const char *path, GError **error)
{
    g_autoptr(FrameReader) frames = frame_reader_open(path, error);
    g_autoptr(json_t) header = frames ? frame_reader_json(frames, error) : NULL;
    g_autoptr(json_t) tables = header ? tables_of_backup(header, path, error) : NULL;
    g_autoptr(json_t) files = json_array();
    Restoring restoring = {frames, member_get(header, "migrations"), tables, files};
    if (!tables || !frame_reader_next(frames, error) ||
        !transfer_into(app, member_text(header, "key_id"), fill_from_backup, &restoring, error))
        return NULL;
    return transfer_summary(app, files, error);
}
