#include "app/app.h"

#include "app/data_folder.h"
#include "base/clock.h"
#include "base/scheduling.h"
#include "formats/text_file.h"

enum {
    MAX_SETTINGS_BYTES = 1024 * 1024
};

static gboolean read_settings(App *app, GError **error)
{
    g_autofree char *path = app_path(app, SETTINGS_FILE);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autofree char *text = text_file_read(path, MAX_SETTINGS_BYTES, error);
    if (!text)
        return FALSE;
    if (settings_apply_ini(app->settings, text, error))
        return TRUE;
    g_prefix_error(error, "%s: ", path);
    return FALSE;
}

App *app_new(const char *data_dir, const char *database_url, GError **error)
{
    if (database_url && !store_location_is_url(database_url))
        return fail_null(error, ERROR_INPUT, "the database URL must start with postgresql://");

    g_autoptr(App) app = g_new0(App, 1);
    app->data_dir = data_dir ? g_canonicalize_filename(data_dir, NULL)
                             : g_build_filename(g_get_user_data_dir(), "assay", NULL);
    app->database = database_url ? g_strdup(database_url) : app_path(app, DATABASE_FILE);
    app->is_named = data_dir || database_url;
    app->settings = settings_new();
    app->operator_name = g_utf8_make_valid(g_get_user_name(), -1);
    app->as_of = INSTANT_UNKNOWN;
    return read_settings(app, error) ? g_steal_pointer(&app) : NULL;
}

App *app_clone(const App *app, GError **error)
{
    g_autoptr(App) clone = g_new(App, 1);
    *clone = (App){
        .data_dir = g_strdup(app->data_dir),
        .database = g_strdup(app->database),
        .settings = settings_ref(app->settings),
        .offline = app->offline,
        .operator_name = g_strdup(app->operator_name),
        .as_of = app->as_of,
        .encoding = app->encoding,
        .is_named = app->is_named,
    };
    return app_reconnect(clone, error) ? g_steal_pointer(&clone) : NULL;
}

void app_free(App *app)
{
    if (!app)
        return;
    store_close(app->store);
    settings_unref(app->settings);
    g_free(app->operator_name);
    g_free(app->database);
    g_free(app->data_dir);
    g_free(app);
}

Instant app_now(const App *app)
{
    return app->as_of != INSTANT_UNKNOWN ? app->as_of : clock_now();
}

RuleContext app_rule_context(const App *app)
{
    return (RuleContext){app_now(app), app->settings};
}

char *app_path(const App *app, const char *name)
{
    return g_build_filename(app->data_dir, name, NULL);
}

const char *app_site_url(const App *app)
{
    const char *url = settings_text(app->settings, "site.url");
    return url ? url : "";
}

char *app_entry_url(const App *app, const char *prefix, const char *id, const char *suffix)
{
    g_autofree char *escaped = g_uri_escape_string(id, NULL, FALSE);
    return g_strconcat(app_site_url(app), prefix, escaped, suffix, NULL);
}

void app_notice(const App *app, const char *format, ...)
{
    if (!app->reporter.notice)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    app->reporter.notice(message, app->reporter.data);
}

void app_progress(const App *app, const char *task, gint64 done, gint64 total)
{
    if (app->reporter.progress)
        app->reporter.progress(task, done, total, app->reporter.data);
}

void app_yield_processor(const App *app)
{
    thread_be_as_nice_as((int)settings_integer(app->settings, "jobs.niceness"));
}
