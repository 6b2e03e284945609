/* What every use case works with. One thread uses an App; another takes an app_clone(). */
#pragma once

#include "base/signing.h"
#include "rules/axis.h"
#include "store/store.h"

/* How a front hears of work under way. Either function may be NULL. */
typedef struct {
    void (*notice)(const char *message, gpointer data);
    void (*progress)(const char *task, gint64 done, gint64 total, gpointer data);
    gpointer data;
} Reporter;

typedef struct {
    char *data_dir;
    char *database; /* a SQLite path or a PostgreSQL URL, which may hold a password */
    Settings *settings;
    Store *store; /* NULL until app_open_store() */
    gboolean offline;
    char *operator_name;
    Instant as_of;        /* INSTANT_UNKNOWN for the present */
    const char *encoding; /* --encoding, or NULL; borrowed */
    gboolean is_named;    /* the folder or the database was chosen, and is not the default */
    Reporter reporter;
} App;

/* Reads assay.ini if the folder has one, and creates nothing. NULL selects the default folder, or
 * SQLite within it. */
MUST_CHECK App *app_new(const char *data_dir, const char *database_url, GError **error);

/* A folder that has held a registry is never taken for a new one: when its database is missing or
 * emptied, each of the next three fails with ERROR_UNAVAILABLE. */

/* Makes the data folder and the registry on first use. */
MUST_CHECK gboolean app_open_store(App *app, GError **error);

/* Makes nothing. No registry is ERROR_NOT_FOUND. */
MUST_CHECK gboolean app_open_existing_store(App *app, GError **error);

/* For work that can do without a registry, and makes none. Where the default folder has none,
 * `store` stays NULL. Where a named folder or database has none, that is ERROR_UNAVAILABLE. */
MUST_CHECK gboolean app_open_store_if_any(App *app, GError **error);

/* Opens an unused or lost database, to be filled. app_mark_held() then makes it a registry. */
MUST_CHECK gboolean app_open_store_to_fill(App *app, GError **error);
MUST_CHECK gboolean app_mark_held(App *app, GError **error);

/* For an App whose process has opened the registry before. */
MUST_CHECK gboolean app_reconnect(App *app, GError **error);

/* The same App, with a connection of its own and no reporter. */
MUST_CHECK App *app_clone(const App *app, GError **error);

void app_free(App *app);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(App, app_free)

/* The time to answer for: --as-of, or the clock's. Commands that write refuse --as-of. */
Instant app_now(const App *app);
RuleContext app_rule_context(const App *app);

/* A path within the data folder. The caller frees. */
char *app_path(const App *app, const char *name);

/* site.url, or "" without it, so that an address which starts with it is then relative. */
const char *app_site_url(const App *app);
/* `prefix`, an entry's id and `suffix` as an address on this site. The caller frees. */
char *app_entry_url(const App *app, const char *prefix, const char *id, const char *suffix);

#define SIGNING_KEY_FILE "signing.key"

/* The registry's key, made on its first use; see registry_key.h. The caller frees. */
MUST_CHECK SigningKey *app_signing_key(App *app, GError **error);

/* A line for the operator, on standard error. */
void app_notice(const App *app, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Cheap enough to call for every item. `done == total` ends the task. */
void app_progress(const App *app, const char *task, gint64 done, gint64 total);

/* Lets requests go before the calling thread, and those that it starts, for good. It still gets a
 * share: starved while it had the turn to write, it would hold up every writer. */
void app_yield_processor(const App *app);
