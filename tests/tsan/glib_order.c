/* Linked into builds with ThreadSanitizer. Debian's GLib is not instrumented and locks with bare
 * futexes, so the sanitizer would take all that those locks protect for races. Each function here
 * stands in front of one of GLib's, and states the order that GLib documents for it and no more.
 * Nothing is suppressed, so any access of ours that lacks such an order is still reported. */
#include <dlfcn.h>
#include <gio/gio.h>
#include <sanitizer/tsan_interface.h>

void AnnotateIgnoreWritesBegin(const char *file, int line);
void AnnotateIgnoreWritesEnd(const char *file, int line);

#define REAL(name)                                                                                 \
    ({                                                                                             \
        static const void *found;                                                                  \
        if (!__atomic_load_n(&found, __ATOMIC_RELAXED))                                            \
            __atomic_store_n(&found, dlsym(RTLD_NEXT, #name), __ATOMIC_RELAXED);                   \
        (__typeof__(&(name)))__atomic_load_n(&found, __ATOMIC_RELAXED);                            \
    })

/* For a call in which GLib touches only memory of its own, under a lock of its own. */
#define UNWATCHED(statement)                                                                       \
    do {                                                                                           \
        AnnotateIgnoreWritesBegin(__FILE__, __LINE__);                                             \
        statement;                                                                                 \
        AnnotateIgnoreWritesEnd(__FILE__, __LINE__);                                               \
    } while (0)

void g_mutex_lock(GMutex *mutex)
{
    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

gboolean g_mutex_trylock(GMutex *mutex)
{
    gboolean is_held = REAL(g_mutex_trylock)(mutex);
    if (is_held)
        __tsan_acquire(mutex);
    return is_held;
}

void g_mutex_unlock(GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void g_cond_wait(GCond *cond, GMutex *mutex)
{
    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

/* A queue orders the handing over of each item, and nothing between different items. */
void g_async_queue_push(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    UNWATCHED(REAL(g_async_queue_push)(queue, item));
}

void g_async_queue_push_front(GAsyncQueue *queue, gpointer item)
{
    __tsan_release(item);
    UNWATCHED(REAL(g_async_queue_push_front)(queue, item));
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
    gpointer item;
    UNWATCHED(item = REAL(g_async_queue_try_pop)(queue));
    if (item)
        __tsan_acquire(item);
    return item;
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
    gpointer item;
    UNWATCHED(item = REAL(g_async_queue_timeout_pop)(queue, timeout));
    if (item)
        __tsan_acquire(item);
    return item;
}

/* The macro around these two reads the location with an atomic that the sanitizer does see. */
gboolean(g_once_init_enter)(volatile void *location)
{
    gboolean is_first;
    UNWATCHED(is_first = REAL(g_once_init_enter)(location));
    __tsan_acquire((void *)location);
    return is_first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    __tsan_release((void *)location);
    UNWATCHED(REAL(g_once_init_leave)(location, result));
}

/* GLib allocates the lock over its error domains on first use, and publishes it by an atomic that
 * the sanitizer cannot see. A first use before any thread starts needs no such order. */
__attribute__((constructor)) static void allocate_lazy_locks(void)
{
    g_error_free(g_error_new_literal(G_FILE_ERROR, 0, "unused"));
}
