/* Opening the registry, and telling a new folder from one whose database is lost. */
#include "app/app.h"
#include "app/data_folder.h"
#include "app/rewrites.h"
#include "base/file.h"
#include "store/shared_store.h"

#include <errno.h>
#include <glib/gstdio.h>

static gboolean folder_has(const App *app, const char *name)
{
    g_autofree char *path = app_path(app, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* A folder that is mounted read-only does without it. */
static void write_if_absent(const App *app, const char *name, const char *text)
{
    g_autofree char *path = app_path(app, name);
    g_autoptr(GError) cause = NULL;
    if (!folder_has(app, name) && !file_replace(path, text, -1, 0600, &cause))
        g_debug("%s", cause->message);
}

/* A key beside an empty database file tells the same as the mark, of a folder that has none. */
static gboolean has_held_registry(const App *app)
{
    GStatBuf status;
    return folder_has(app, HELD_FILE) ||
           (folder_has(app, SIGNING_KEY_FILE) && !store_location_is_url(app->database) &&
            g_stat(app->database, &status) == 0 && status.st_size == 0);
}

static gboolean report_loss(const App *app, GError **error)
{
    return fail(error, ERROR_UNAVAILABLE,
                "the registry of %s is lost: the folder has held one, but %s. Run `assay restore` "
                "with a backup, or choose a new data folder to start again",
                app->data_dir,
                store_location_is_url(app->database)
                    ? "the database that ASSAY_DATABASE_URL names has none"
                    : DATABASE_FILE " is missing or empty, and ASSAY_DATABASE_URL is not set");
}

/* Leaves `store` NULL where there has never been a registry. */
static gboolean open_if_there(App *app, GError **error)
{
    if (app->store)
        return TRUE;
    /* Asked first, since another process that makes the registry marks the folder last. */
    gboolean has_held = has_held_registry(app);
    if (!store_open_if_used(app->database, &app->store, error))
        return FALSE;
    return app->store || !has_held || report_loss(app, error);
}

gboolean app_open_store_to_fill(App *app, GError **error)
{
    if (g_mkdir_with_parents(app->data_dir, 0700) != 0)
        return fail(error, ERROR_INPUT, "cannot use %s as the data folder: %s", app->data_dir,
                    g_strerror(errno));
    if (!app->store && (!store_refuse_if_newer(app->database, error) ||
                        !(app->store = store_open(app->database, error))))
        return FALSE;
    write_if_absent(app, SETTINGS_FILE, NO_SETTINGS_TEXT);
    return TRUE;
}

gboolean app_mark_held(App *app, GError **error)
{
    g_autofree char *in_use = NULL;
    if (!shared_value_get(app->store, SHARED_IN_USE, &in_use, error) ||
        (!in_use && !shared_value_set(app->store, SHARED_IN_USE, "true", error)))
        return FALSE;
    write_if_absent(app, HELD_FILE, HELD_TEXT);
    return TRUE;
}

/* A failure leaves it for the next time, so that a damaged registry opens for `assay rebuild`. */
static void finish_upgrade(App *app)
{
    g_autoptr(GError) cause = NULL;
    if (app->as_of == INSTANT_UNKNOWN && !rewrites_catch_up(app, &cause))
        app_notice(app, "listings rewritten before the upgrade are not yet checked: %s",
                   cause->message);
}

static gboolean open_unless_newer(App *app, GError **error)
{
    if (app->store)
        return TRUE;
    if (!store_refuse_if_newer(app->database, error) || !open_if_there(app, error))
        return FALSE;
    if (app->store)
        finish_upgrade(app);
    return TRUE;
}

gboolean app_open_store(App *app, GError **error)
{
    return open_unless_newer(app, error) && app_open_store_to_fill(app, error) &&
           (folder_has(app, HELD_FILE) || app_mark_held(app, error));
}

static gboolean report_absence(const App *app, ErrorCode code, GError **error)
{
    return fail(error, code, "there is no registry in %s",
                store_location_is_url(app->database) ? "the database that ASSAY_DATABASE_URL names"
                                                     : app->data_dir);
}

gboolean app_open_existing_store(App *app, GError **error)
{
    return open_unless_newer(app, error) &&
           (app->store || report_absence(app, ERROR_NOT_FOUND, error));
}

gboolean app_open_store_if_any(App *app, GError **error)
{
    return open_unless_newer(app, error) &&
           (app->store || !app->is_named || report_absence(app, ERROR_UNAVAILABLE, error));
}

gboolean app_reconnect(App *app, GError **error)
{
    return open_if_there(app, error) && (app->store || report_loss(app, error));
}
