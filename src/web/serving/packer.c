#include "web/serving/packer.h"

#include <string.h>
#include <zdict.h>
#include <zstd.h>

enum {
    SAMPLE_COUNT = 256,
    DICTIONARY_BYTES = 16 * 1024,
    LEVEL = 3,
};

typedef struct {
    GString *samples; /* end to end; NULL once it has learnt */
    size_t sample_lengths[SAMPLE_COUNT];
    unsigned sample_count;
    ZSTD_CDict *for_packing; /* both NULL until then, and if there was nothing to learn */
    ZSTD_DDict *for_unpacking;
} Lesson;

struct Packer {
    GMutex packing_lock;
    ZSTD_CCtx *packing;
    GHashTable *lessons; /* by route, under the same lock */
    GMutex unpacking_lock;
    ZSTD_DCtx *unpacking;
};

static void free_lesson(gpointer data)
{
    Lesson *lesson = data;
    if (lesson->samples)
        g_string_free(lesson->samples, TRUE);
    ZSTD_freeCDict(lesson->for_packing);
    ZSTD_freeDDict(lesson->for_unpacking);
    g_free(lesson);
}

Packer *packer_new(void)
{
    Packer *packer = g_new0(Packer, 1);
    g_mutex_init(&packer->packing_lock);
    g_mutex_init(&packer->unpacking_lock);
    packer->packing = ZSTD_createCCtx();
    packer->unpacking = ZSTD_createDCtx();
    packer->lessons = g_hash_table_new_full(NULL, NULL, NULL, free_lesson);
    return packer;
}

void packer_free(Packer *packer)
{
    g_hash_table_unref(packer->lessons);
    ZSTD_freeDCtx(packer->unpacking);
    ZSTD_freeCCtx(packer->packing);
    g_mutex_clear(&packer->unpacking_lock);
    g_mutex_clear(&packer->packing_lock);
    g_free(packer);
}

/* Each header's name and value with their NULs, one more NUL, and the body. */
static GString *flatten(const Reply *reply)
{
    gsize length;
    const char *body = g_bytes_get_data(reply->body, &length);
    GString *flat = g_string_sized_new(length + 256);
    const char *name;
    json_t *value;
    json_object_foreach(reply->headers, name, value) {
        g_string_append_printf(flat, "%s%c%s%c", name, 0, json_string_value(value), 0);
    }
    return g_string_append_len(g_string_append_c(flat, 0), body, (gssize)length);
}

/* Takes `flat`. */
static Reply *unflatten(char *flat, size_t length)
{
    Reply *reply = g_new(Reply, 1);
    *reply = (Reply){200, json_object()};
    const char *name = flat;
    while (*name) {
        const char *value = name + strlen(name) + 1;
        json_object_set_new_nocheck(reply->headers, name, json_string_nocheck(value));
        name = value + strlen(value) + 1;
    }
    const char *body = name + 1;
    reply->body = g_bytes_new_with_free_func(body, length - (size_t)(body - flat), g_free, flat);
    return reply;
}

static void learn(Lesson *lesson, const GString *sample)
{
    g_string_append_len(lesson->samples, sample->str, (gssize)sample->len);
    lesson->sample_lengths[lesson->sample_count++] = sample->len;
    if (lesson->sample_count < SAMPLE_COUNT)
        return;
    g_autoptr(GString) samples = g_steal_pointer(&lesson->samples);
    g_autofree void *dictionary = g_malloc(DICTIONARY_BYTES);
    size_t length = ZDICT_trainFromBuffer(dictionary, DICTIONARY_BYTES, samples->str,
                                          lesson->sample_lengths, SAMPLE_COUNT);
    if (ZDICT_isError(length))
        return;
    lesson->for_packing = ZSTD_createCDict(dictionary, length, LEVEL);
    lesson->for_unpacking = ZSTD_createDDict(dictionary, length);
}

static Lesson *lesson_for(Packer *packer, const Route *route)
{
    Lesson *lesson = g_hash_table_lookup(packer->lessons, route);
    if (!lesson) {
        lesson = g_new0(Lesson, 1);
        lesson->samples = g_string_new(NULL);
        g_hash_table_insert(packer->lessons, (gpointer)route, lesson);
    }
    return lesson;
}

GBytes *packer_pack(Packer *packer, const Route *route, const Reply *reply,
                    const PackerDictionary **dictionary)
{
    g_autoptr(GString) flat = flatten(reply);
    size_t room = ZSTD_compressBound(flat->len);
    void *packed = g_malloc(room);

    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&packer->packing_lock);
    Lesson *lesson = lesson_for(packer, route);
    if (lesson->samples)
        learn(lesson, flat);
    *dictionary = lesson->for_unpacking;
    size_t length =
        lesson->for_packing
            ? ZSTD_compress_usingCDict(packer->packing, packed, room, flat->str, flat->len,
                                       lesson->for_packing)
            : ZSTD_compressCCtx(packer->packing, packed, room, flat->str, flat->len, LEVEL);
    if (ZSTD_isError(length))
        g_error("cannot pack a reply: %s", ZSTD_getErrorName(length));
    return g_bytes_new_take(packed, length);
}

Reply *packer_unpack(Packer *packer, const void *packed, size_t length,
                     const PackerDictionary *dictionary)
{
    size_t room = (size_t)ZSTD_getFrameContentSize(packed, length);
    char *flat = g_malloc(room);
    g_mutex_lock(&packer->unpacking_lock);
    size_t made =
        ZSTD_decompress_usingDDict(packer->unpacking, flat, room, packed, length, dictionary);
    g_mutex_unlock(&packer->unpacking_lock);
    if (ZSTD_isError(made))
        g_error("cannot unpack a reply: %s", ZSTD_getErrorName(made));
    return unflatten(flat, made);
}
