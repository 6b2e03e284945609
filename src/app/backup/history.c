#include "app/backup/history.h"

#include "app/backup/frames.h"
#include "base/text.h"
#include "store/backup/cells.h"
#include "store/publication_store.h"
#include "store/record_store.h"

json_t *backup_history(App *app, GError **error)
{
    gint64 rows;
    Digest lasting;
    g_autoptr(json_t) latest = NULL;
    if (!record_head(app->store, &rows, error) ||
        !record_lasting_digest(app->store, rows, &lasting, error) ||
        !publication_get(app->store, PUBLICATION_LATEST, &latest, error))
        return NULL;
    return json_pack("{sI ss sI ss?}", "rows", (json_int_t)rows, "lasting", lasting.hex,
                     "publications", (json_int_t)member_integer(latest, "number", 0), "digest",
                     member_text(latest, "digest"));
}

/* A table's key is its last column, and its rows come in the key's order. */
static json_t *last_key(GBytes *page)
{
    g_autoptr(GArray) cells = page_cells(page, 1, NULL);
    const char *key =
        cells && cells->len > 0 ? g_array_index(cells, PageCell, cells->len - 1).content : NULL;
    return json_integer(key ? g_ascii_strtoll(key, NULL, 10) : 0);
}

/* For a backup whose header does not say. */
static json_t *read_from_tables(FrameReader *frames)
{
    json_t *history = json_object();
    const char *figure = NULL;
    while (frames->kind != FRAME_END && frame_reader_next(frames, NULL)) {
        if (frames->kind == FRAME_PAGE && figure)
            member_set(history, figure, last_key(frames->content));
        if (frames->kind != FRAME_TABLE)
            continue;
        g_autoptr(json_t) table = frame_reader_json(frames, NULL);
        const char *name = member_text(table, "name");
        figure = text_equal(name, "record")         ? "rows"
                 : text_equal(name, "publications") ? "publications"
                                                    : NULL;
    }
    return history;
}

static gboolean refuse(const char *path, const char *what, GError **error)
{
    return fail(error, ERROR_CONFLICT,
                "%s holds %s, and was left as it is; restore it if history was lost here, or give "
                "another name",
                path, what);
}

gboolean backup_check_replaceable(App *app, const char *path, GError **error)
{
    g_autoptr(GError) unread = NULL;
    g_autoptr(FrameReader) frames = frame_reader_open(path, &unread);
    if (!frames)
        return error_code(unread) == ERROR_INPUT ||
               refuse(path, "a backup by a newer version", error);
    g_autoptr(json_t) header = frame_reader_json(frames, NULL);
    g_autoptr(json_t) saved = member_get(header, "history")
                                  ? json_incref(member_get(header, "history"))
                                  : read_from_tables(frames);
    gint64 rows;
    g_autoptr(json_t) latest = NULL;
    if (!record_head(app->store, &rows, error) ||
        !publication_get(app->store, PUBLICATION_LATEST, &latest, error))
        return FALSE;
    gint64 number = member_integer(saved, "publications", 0);
    if (member_integer(saved, "rows", 0) > rows || number > member_integer(latest, "number", 0))
        return refuse(path, "more history than this registry", error);

    const char *digest = member_text(saved, "digest");
    g_autoptr(json_t) same = NULL;
    if (digest && !publication_get(app->store, number, &same, error))
        return FALSE;
    if (digest && !text_equal(digest, member_text(same, "digest")))
        return refuse(path, "publications that are not this registry's", error);

    /* A registry that was restored may have gone another way since, with as many rows. */
    Digest lasting;
    if (!member_text(saved, "lasting"))
        return TRUE;
    return record_lasting_digest(app->store, member_integer(saved, "rows", 0), &lasting, error) &&
           (text_equal(lasting.hex, member_text(saved, "lasting")) ||
            refuse(path, "claims or decisions that this registry lacks", error));
}
