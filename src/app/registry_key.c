#include "app/registry_key.h"

#include "base/clock.h"
#include "base/text.h"
#include "store/publication_store.h"
#include "store/shared_store.h"

static gboolean read_key(const App *app, const char *name, SigningKey **key, GError **error)
{
    g_autofree char *path = app_path(app, name);
    *key = NULL;
    return !g_file_test(path, G_FILE_TEST_EXISTS) || (*key = signing_key_read(path, error));
}

gboolean folder_key_read(const App *app, SigningKey **key, GError **error)
{
    return read_key(app, SIGNING_KEY_FILE, key, error);
}

gboolean registry_key_set(App *app, const SigningKey *key, GError **error)
{
    return public_key_remember(app->store, key, clock_now(), error) &&
           shared_value_set(app->store, SHARED_SIGNING_KEY_ID, signing_key_id(key).hex, error);
}

/* Under the write lock, so that of several machines only the first makes a key. */
static char *choose_first_key(App *app, GError **error)
{
    g_autofree char *id = NULL;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !shared_value_get(app->store, SHARED_SIGNING_KEY_ID, &id, error) || id)
        return g_steal_pointer(&id);

    g_autofree char *path = app_path(app, SIGNING_KEY_FILE);
    gboolean is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(SigningKey) key = signing_key_open(path, error);
    if (!key || !registry_key_set(app, key, error) || !transaction_commit(transaction, error))
        return NULL;
    if (is_new && store_is_postgres(app->store))
        app_notice(app,
                   "made the registry's signing key, %s; keep it safe, and copy it to each machine "
                   "that should sign",
                   path);
    return g_strdup(signing_key_id(key).hex);
}

char *registry_key_id(App *app, GError **error)
{
    char *id = NULL;
    if (!shared_value_get(app->store, SHARED_SIGNING_KEY_ID, &id, error))
        return NULL;
    return id ? id : choose_first_key(app, error);
}

/* A rotation that was cut short has left the registry's key under its second name. That is read
 * first, since it may be getting its first name just now. */
static SigningKey *key_with_id(const App *app, const char *id, ErrorCode lack, GError **error)
{
    g_autoptr(SigningKey) next = NULL;
    if (read_key(app, NEXT_SIGNING_KEY_FILE, &next, NULL) && next &&
        text_equal(signing_key_id(next).hex, id))
        return g_steal_pointer(&next);
    g_autoptr(SigningKey) key = NULL;
    if (!folder_key_read(app, &key, error))
        return NULL;
    if (key && text_equal(signing_key_id(key).hex, id))
        return g_steal_pointer(&key);
    return fail_null(
        error, lack,
        "%s the registry's signing key (%.12s); copy " SIGNING_KEY_FILE
        " from a machine that has it, or if it is lost see `assay attestation rotate "
        "--help`",
        key ? "the data folder's " SIGNING_KEY_FILE " is not" : "the data folder lacks", id);
}

gboolean registry_key_check(App *app, GError **error)
{
    g_autofree char *id = NULL;
    if (!shared_value_get(app->store, SHARED_SIGNING_KEY_ID, &id, error))
        return FALSE;
    g_autoptr(SigningKey) key = id ? key_with_id(app, id, ERROR_CONFLICT, error) : NULL;
    return key || !id;
}

SigningKey *app_signing_key(App *app, GError **error)
{
    g_autofree char *id = registry_key_id(app, error);
    return id ? key_with_id(app, id, ERROR_UNAVAILABLE, error) : NULL;
}
