#include "rules/gate/passages.h"

#include "base/json.h"

#include <string.h>

enum {
    HASH_BYTES = 6,
    HASH_CHARACTERS = 8,
    /* One line in so many ends a passage, or one word in so many of a long line. */
    LINES_PER_PASSAGE = 4,
    WORDS_PER_PASSAGE = 16,
    LONG_PASSAGE_BYTES = 300,
    MAX_PASSAGE_BYTES = 2000,
};

static size_t passage_length(const char *text, size_t length)
{
    guint32 recent = 0;
    for (size_t i = 0; i < length; i++) {
        guint32 luck = recent * 2654435761U >> 24;
        if ((text[i] == '\n' && i > 0 && luck % LINES_PER_PASSAGE == 0 && text[i - 1] != '\n') ||
            (i > LONG_PASSAGE_BYTES && strchr(" \n;,", text[i]) && luck % WORDS_PER_PASSAGE == 0) ||
            (i > MAX_PASSAGE_BYTES && i + 1 < length && (text[i + 1] & 0xC0) != 0x80))
            return i + 1;
        recent = (recent << 2) + (guchar)text[i];
    }
    return length;
}

static void append_hash(GString *out, const char *text, size_t length)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    guint8 bytes[32];
    gsize size = sizeof bytes;
    g_checksum_update(checksum, (const guchar *)text, (gssize)length);
    g_checksum_get_digest(checksum, bytes, &size);
    g_autofree char *encoded = g_base64_encode(bytes, HASH_BYTES);
    g_string_append(out, encoded);
}

char *passages_hash(const char *text, size_t length)
{
    GString *hashes = g_string_new(NULL);
    for (size_t at = 0, size; at < length; at += size) {
        size = passage_length(text + at, length - at);
        append_hash(hashes, text + at, size);
    }
    return g_string_free(hashes, FALSE);
}

GArray *passages_changed(const char *hashes, const char *text, size_t length)
{
    size_t count = strlen(hashes) / HASH_CHARACTERS;
    g_autoptr(json_t) places = json_object();
    for (size_t i = count; i-- > 0;)
        json_object_setn_new(places, hashes + i * HASH_CHARACTERS, HASH_CHARACTERS,
                             json_integer((json_int_t)i));

    GArray *changed = g_array_new(FALSE, FALSE, sizeof(Passage));
    g_autoptr(GString) hash = g_string_new(NULL);
    Passage passage = {.line = 1};
    size_t expected = 0;
    gboolean follows_new = FALSE;
    for (; passage.start < length; passage.start += passage.length) {
        passage.length = passage_length(text + passage.start, length - passage.start);
        append_hash(g_string_truncate(hash, 0), text + passage.start, passage.length);
        const json_t *place = json_object_get(places, hash->str);
        gboolean is_next =
            expected < count && g_str_has_prefix(hashes + expected * HASH_CHARACTERS, hash->str);
        size_t found = is_next ? expected : (size_t)json_integer_value(place);
        /* A new passage takes the place of one or two old ones. */
        if (!place || (!is_next && !(follows_new && found >= expected && found <= expected + 2)))
            g_array_append_val(changed, passage);
        expected = place ? found + 1 : expected;
        follows_new = !place;
        for (size_t i = 0; i < passage.length; i++)
            passage.line += text[passage.start + i] == '\n';
    }
    passage.length = 0;
    if (expected + (follows_new ? 2 : 0) < count)
        g_array_append_val(changed, passage);
    return changed;
}
