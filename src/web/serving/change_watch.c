#include "web/serving/change_watch.h"

#include "base/clock.h"
#include "base/keyed_hash.h"
#include "base/text.h"
#include "base/wait.h"
#include "formats/policy/policy_file.h"
#include "store/changes.h"
#include "store/page_cache.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    /* Names share slots, which only ends some answers early. */
    SLOT_COUNT = 1 << 20,
    /* Listing more would hold requests up for longer than making their replies again. */
    MOST_CHANGED_ENTRIES = 10000,
    POSTGRES_TRUSTED_US = 10 * 1000,
    IDLE_LOOK_MS = 500,
    /* Some file systems keep times so coarsely that a second edit could go unseen. */
    FILE_SETTLES_SECONDS = 2,
};

typedef struct {
    guint64 inode;
    Instant changed_at;
    gint64 nanoseconds;
} FileStamp;

/* The connection through which it looks. */
typedef struct {
    App *app;
    char *snapshot;         /* at the last look */
    CommitCounter *counter; /* may be NULL */
} WatchConnection;

struct ChangeWatch {
    const App *app;
    Outage *outage;
    atomic_bool is_asking; /* the holder of `lock` is waiting for PostgreSQL */
    gboolean is_remote;
    int data_folder;
    HashKey *key;
    GCancellable *stop;
    GThread *thread;
    _Atomic guint64 *changed_in; /* by slot, the generation of its last change */
    _Atomic guint64 all_changed_in;

    GMutex lock;                 /* over the rest */
    WatchConnection *connection; /* NULL while the database is out of reach */
    guint64 generation;
    gint64 trusted_until_us;
    StorePlace place;
    FileStamp policy;
};

static void connection_free(WatchConnection *connection)
{
    if (!connection)
        return;
    commit_counter_close(connection->counter);
    app_free(connection->app);
    g_free(connection->snapshot);
    g_free(connection);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WatchConnection, connection_free)

static WatchConnection *connection_open(const App *app, GError **error)
{
    g_autoptr(WatchConnection) connection = g_new0(WatchConnection, 1);
    if (!(connection->app = app_clone(app, error)) ||
        !page_cache_shrink(connection->app->store, error))
        return NULL;
    connection->counter = changes_counter(connection->app->store);
    return g_steal_pointer(&connection);
}

static guint32 slot_of(const ChangeWatch *watch, const char *name)
{
    return (guint32)(keyed_hash(watch->key, name).low % SLOT_COUNT);
}

static void note_name(const char *name, gpointer data)
{
    ChangeWatch *watch = data;
    atomic_store_explicit(&watch->changed_in[slot_of(watch, name)], watch->generation,
                          memory_order_relaxed);
}

static void note_everything(ChangeWatch *watch)
{
    watch->all_changed_in = ++watch->generation;
}

static gboolean note_commits(ChangeWatch *watch, GError **error)
{
    Store *store = watch->connection->app->store;
    StorePlace place;
    /* With no transaction, the names may be of later commits too. Those are noted again. */
    if (!changes_place(store, &place, error))
        return FALSE;
    watch->generation++;
    gboolean touches_all = place.last_row < watch->place.last_row ||
                           !text_equal(place.shared.hex, watch->place.shared.hex);
    if (!touches_all && place.last_row > watch->place.last_row &&
        !changes_each_name(store, &watch->place, &place, MOST_CHANGED_ENTRIES, note_name, watch,
                           &touches_all, error))
        return FALSE;
    if (touches_all)
        note_everything(watch);
    watch->place = place;
    return TRUE;
}

static gboolean catch_up(ChangeWatch *watch, GError **error)
{
    WatchConnection *connection = watch->connection;
    if (connection->counter ? !commit_counter_has_moved(connection->counter)
                            : g_get_monotonic_time() < watch->trusted_until_us)
        return TRUE;

    g_autofree char *before = connection->snapshot;
    watch->is_asking = watch->is_remote;
    gboolean is_told = (connection->snapshot = changes_snapshot(connection->app->store, error)) &&
                       (text_equal(connection->snapshot, before) || note_commits(watch, error));
    watch->is_asking = FALSE;
    if (is_told && watch->is_remote)
        watch->trusted_until_us = g_get_monotonic_time() + POSTGRES_TRUSTED_US;
    return is_told;
}

static FileStamp policy_stamp(const ChangeWatch *watch)
{
    struct stat status;
    if (fstatat(watch->data_folder, POLICY_FILE, &status, AT_SYMLINK_NOFOLLOW) != 0)
        return (FileStamp){0};
    struct stat target;
    if (S_ISLNK(status.st_mode) && fstatat(watch->data_folder, POLICY_FILE, &target, 0) == 0)
        status = target;
    return (FileStamp){status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

static void note_policy(ChangeWatch *watch, FileStamp policy)
{
    if (memcmp(&policy, &watch->policy, sizeof policy) != 0)
        note_everything(watch);
    watch->policy = policy;
}

static Moment moment_at(const ChangeWatch *watch, Instant now)
{
    gboolean is_settled = ABS(now - watch->policy.changed_at) > FILE_SETTLES_SECONDS;
    return (Moment){now, watch->connection && is_settled ? watch->generation : 0};
}

Moment change_watch_look(ChangeWatch *watch)
{
    Instant now = clock_now();
    FileStamp policy = policy_stamp(watch);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    note_policy(watch, policy);

    g_autoptr(GError) error = NULL;
    gint64 began_ms = watch->is_remote ? clock_steady_ms() : 0;
    if (watch->connection && !catch_up(watch, &error)) {
        app_notice(watch->app, "the cache is off until the database answers: %s", error->message);
        if (store_is_lost(watch->connection->app->store))
            outage_note_failure(watch->outage, began_ms);
        g_clear_pointer(&watch->connection, connection_free);
    }
    return moment_at(watch, now);
}

gboolean change_watch_glance(ChangeWatch *watch, Moment *moment)
{
    if (!watch->is_remote) {
        *moment = change_watch_look(watch);
        return TRUE;
    }
    Instant now = clock_now();
    FileStamp policy = policy_stamp(watch);
    for (; !g_mutex_trylock(&watch->lock); g_thread_yield())
        if (watch->is_asking)
            return FALSE;
    note_policy(watch, policy);
    *moment = moment_at(watch, now);
    gboolean is_known = !watch->connection || g_get_monotonic_time() < watch->trusted_until_us;
    g_mutex_unlock(&watch->lock);
    return is_known;
}

void change_watch_expect_change(ChangeWatch *watch)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    watch->trusted_until_us = 0;
}

/* Connecting can take long, so no request waits for it. */
static void reconnect_if_lost(ChangeWatch *watch)
{
    g_mutex_lock(&watch->lock);
    gboolean is_lost = !watch->connection;
    g_mutex_unlock(&watch->lock);
    WatchConnection *connection =
        is_lost && !outage_is_on(watch->outage) ? connection_open(watch->app, NULL) : NULL;
    if (!connection)
        return;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    watch->connection = connection;
    watch->trusted_until_us = 0;
    watch->place.last_row = G_MAXINT64; /* whatever happened meanwhile changed everything */
}

/* So that the next look asks the database, which other programs may have written, and so that a
 * counter whose file was removed is made again. */
static void renew_counter(ChangeWatch *watch)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    if (!watch->connection)
        return;
    commit_counter_close(watch->connection->counter);
    watch->connection->counter = changes_counter(watch->connection->app->store);
}

/* Without requests too, or a long sweep would pile up more changes than are worth listing. */
static gpointer keep_looking(gpointer data)
{
    ChangeWatch *watch = data;
    while (wait_unless_stopped(IDLE_LOOK_MS, watch->stop)) {
        reconnect_if_lost(watch);
        renew_counter(watch);
        change_watch_look(watch);
    }
    return NULL;
}

ChangeWatch *change_watch_start(const App *app, Outage *outage)
{
    ChangeWatch *watch = g_new0(ChangeWatch, 1);
    watch->app = app;
    watch->outage = outage;
    watch->is_remote = store_location_is_url(app->database);
    watch->data_folder = open(app->data_dir, O_PATH | O_DIRECTORY | O_CLOEXEC);
    watch->key = hash_key_new();
    watch->stop = g_cancellable_new();
    watch->changed_in = g_malloc0_n(SLOT_COUNT, sizeof *watch->changed_in);
    g_mutex_init(&watch->lock);
    reconnect_if_lost(watch);
    watch->thread = g_thread_new("changes", keep_looking, watch);
    return watch;
}

void change_watch_stop(ChangeWatch *watch)
{
    g_cancellable_cancel(watch->stop);
    g_thread_join(watch->thread);
    connection_free(watch->connection);
    g_mutex_clear(&watch->lock);
    g_free((void *)watch->changed_in);
    g_object_unref(watch->stop);
    hash_key_free(watch->key);
    if (watch->data_folder >= 0)
        close(watch->data_folder);
    g_free(watch);
}

Validity change_watch_validity(const ChangeWatch *watch, const AnswerInputs *inputs, Moment began)
{
    /* The rules count time in whole seconds, so any answer holds to the end of its own. */
    Validity validity = {began.generation, inputs->are_stated ? inputs->until : began.now + 1};
    if (inputs->is_whole_store)
        return validity;
    for (size_t i = 0; i < json_array_size(inputs->names); i++) {
        guint32 slot = slot_of(watch, json_string_value(json_array_get(inputs->names, i)));
        guint32 place = 0;
        while (place < validity.slot_count && validity.slots[place] != slot)
            place++;
        if (place == MAX_VALIDITY_SLOTS)
            return (Validity){validity.generation, validity.until};
        validity.slots[place] = slot;
        validity.slot_count = MAX(validity.slot_count, place + 1);
    }
    return validity;
}

gboolean change_watch_is_valid(const ChangeWatch *watch, const Validity *validity, Moment asked)
{
    if (asked.generation == 0 || asked.now >= validity->until)
        return FALSE;
    if (validity->generation >= asked.generation)
        return TRUE;
    if (validity->slot_count == 0 || watch->all_changed_in > validity->generation)
        return FALSE;
    for (guint32 i = 0; i < validity->slot_count; i++)
        if (atomic_load_explicit(&watch->changed_in[validity->slots[i]], memory_order_relaxed) >
            validity->generation)
            return FALSE;
    return TRUE;
}
