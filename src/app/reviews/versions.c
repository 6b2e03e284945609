#include "app/reviews/versions.h"

#include "app/find.h"
#include "base/json_write.h"
#include "base/text.h"
#include "rules/reviews/review_axis.h"
#include "store/blob_store.h"

#include <string.h>

gboolean review_version_parse(const char *text, gint64 *version, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, 1, G_MAXINT, version, NULL) ||
           fail(error, ERROR_NOT_FOUND, "a review's version is a number from 1");
}

json_t *review_versions(App *app, const Entry *entry, gint64 *next, GError **error)
{
    g_autoptr(GPtrArray) rows = find_rows(app, entry, error);
    if (!rows)
        return NULL;
    json_t *versions = json_array();
    gint64 count = 0;
    for (guint i = rows->len; i-- > 0;) {
        const Row *row = rows->pdata[i];
        if (!row_is_about(row, TOPIC_REVIEW))
            continue;
        count++;
        if (row->retracted_by)
            continue;
        json_t *version = json_copy(row->body);
        member_set(version, "published_at", json_instant(row->at));
        member_set(version, "row", json_integer(row->number));
        json_array_append_new(versions, version);
    }
    if (next)
        *next = count + 1;
    return versions;
}

json_t *review_version(App *app, const Entry *entry, gint64 version, GError **error)
{
    if (!entry_review(entry))
        return fail_null(error, ERROR_NOT_FOUND, "'%s' has no published review", entry->id);
    if (version == REVIEW_CURRENT)
        version = entry_review(entry)->version;
    g_autoptr(json_t) versions = review_versions(app, entry, NULL, error);
    if (!versions)
        return NULL;
    for (size_t i = 0; i < json_array_size(versions); i++)
        if (member_integer(json_array_get(versions, i), "version", 0) == version)
            return json_incref(json_array_get(versions, i));
    return fail_null(error, ERROR_NOT_FOUND, "the review of '%s' has no version %" G_GINT64_FORMAT,
                     entry->id, version);
}

const json_t *review_item_with_digest(const json_t *list, const char *sha256)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (text_equal(member_text(json_array_get(list, i), "sha256"), sha256))
            return json_array_get(list, i);
    return NULL;
}

json_t *review_scorecard(App *app, const json_t *version, GError **error)
{
    return document_get(app, member_text(version, "sha256"), error);
}

GBytes *review_file(App *app, const Entry *entry, const char *sha256, char **media_type,
                    GError **error)
{
    g_autoptr(json_t) versions = review_versions(app, entry, NULL, error);
    if (!versions)
        return NULL;
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const json_t *file =
            review_item_with_digest(member_get(json_array_get(versions, i), "files"), sha256);
        if (file) {
            *media_type = g_strdup(member_text(file, "media_type"));
            return blob_get(app->store, sha256, error);
        }
    }
    return fail_null(error, ERROR_NOT_FOUND, "no review of '%s' has that evidence", entry->id);
}

gboolean document_put(App *app, const json_t *document, Digest *digest, GError **error)
{
    g_autofree char *text = json_write(document, JSON_STYLE_CANONICAL);
    return blob_put(app->store, text, strlen(text), digest, error);
}

json_t *document_get(App *app, const char *sha256, GError **error)
{
    g_autoptr(GBytes) bytes = blob_get(app->store, sha256, error);
    if (!bytes)
        return NULL;
    /* The canonical form writes 1e20 as an integer, which is too large for Jansson's. */
    json_t *document =
        json_parse(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL);
    if (!document)
        document = json_loadb(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes),
                              JSON_DECODE_INT_AS_REAL, NULL);
    return document ? document : fail_null(error, ERROR_UNAVAILABLE, "body %s is damaged", sha256);
}
