#include "store/server_version_store.h"

#include "base/json_write.h"
#include "rules/server_versions.h"
#include "store/projection.h"
#include "store/sql.h"

#include <math.h>
#include <string.h>

static gboolean parse_microseconds(const char *text, gint64 *microseconds)
{
    Instant seconds;
    if (!instant_parse(text, &seconds))
        return FALSE;
    const char *fraction = strchr(text, '.');
    *microseconds = seconds * G_USEC_PER_SEC +
                    (fraction ? llround(g_ascii_strtod(fraction, NULL) * G_USEC_PER_SEC) : 0);
    return TRUE;
}

json_t *server_versions_of(Store *store, const char *name, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(
        store,
        "SELECT version, status, published_at, said_latest FROM server_versions WHERE name = $1",
        SQL_VALUES(sql_text(name)), error);
    if (!rows)
        return NULL;
    json_t *versions = json_array();
    while (sql_next(rows))
        json_array_append_new(
            versions,
            json_pack("{s:s, s:s, s:s?, s:o}", "version", sql_get_text(rows, 0), "status",
                      sql_get_text(rows, 1), "published_at", sql_get_text(rows, 2), "is_latest",
                      sql_is_null(rows, 3) ? json_null() : json_boolean(sql_get_integer(rows, 3))));
    return versions;
}

static gboolean mark_latest(Store *store, const char *name, GError **error)
{
    g_autoptr(json_t) versions = server_versions_of(store, name, error);
    return versions &&
           sql_run(store,
                   "UPDATE server_versions SET is_latest = CASE WHEN version = $2 THEN 1 ELSE 0 END"
                   " WHERE name = $1 AND (is_latest = 1 OR version = $2)",
                   SQL_VALUES(sql_text(name),
                              sql_text(member_text(latest_version(versions), "version"))),
                   error);
}

static gboolean keep_version(Store *store, const Entry *entry, const Row *row,
                             G_GNUC_UNUSED const json_t *events, GError **error)
{
    if (!row_is_about(row, TOPIC_SERVER_VERSION))
        return TRUE;
    const json_t *server = member_get(row->body, "server");
    const char *name = member_text(server, "name");
    gint64 updated;
    if (!parse_microseconds(member_text(row->body, "updated_at"), &updated))
        updated = row->at * G_USEC_PER_SEC;
    gint64 said_latest =
        member_get(row->body, "is_latest") ? member_is_true(row->body, "is_latest") : -1;
    return sql_run(store,
                   "INSERT INTO server_versions (name, version, entry, number, status, "
                   "published_at, said_latest,"
                   " is_latest, updated_microseconds) VALUES ($1, $2, $3, $4, $5, $6, nullif($7, "
                   "-1), 0, $8)"
                   " ON CONFLICT (name, version) DO UPDATE SET number = $4, status = $5, "
                   "published_at = $6,"
                   " said_latest = nullif($7, -1), updated_microseconds = $8",
                   SQL_VALUES(sql_text(name), sql_text(member_text(server, "version")),
                              sql_text(entry->id), sql_integer(row->number),
                              sql_text(member_text(row->body, "status")),
                              sql_text(member_text(row->body, "published_at")),
                              sql_integer(said_latest), sql_integer(updated)),
                   error) &&
           mark_latest(store, name, error);
}

static const char *const tables[] = {"server_versions", NULL};

const Projection server_versions_projection = {tables, keep_version};

gboolean version_query_check(const VersionQuery *query, GError **error)
{
    gint64 since;
    if (query->updated_since && !parse_microseconds(query->updated_since, &since))
        return fail(error, ERROR_INPUT,
                    "updated_since must be a time such as 2026-05-26T10:35:00Z");
    return !query->cursor || strchr(query->cursor, ':') ||
           fail(error, ERROR_INPUT, "the cursor is not one that this list gave");
}

static SqlRows *query_versions(Store *store, const VersionQuery *query, GError **error)
{
    if (!version_query_check(query, error))
        return NULL;
    gint64 since = G_MININT64;
    if (query->updated_since)
        parse_microseconds(query->updated_since, &since);
    const char *cursor = query->cursor ? query->cursor : ":";
    const char *colon = strchr(cursor, ':');
    g_autofree char *after_name = g_strndup(cursor, (gsize)(colon - cursor));
    g_autofree char *part = query->name_part ? g_ascii_strdown(query->name_part, -1) : NULL;

    g_autoptr(GString) sql =
        g_string_new("SELECT v.entry, r.body, v.is_latest, r.at FROM server_versions v CROSS JOIN "
                     "entries e CROSS JOIN record r"
                     " WHERE e.id = v.entry AND r.number = v.number AND e.is_public >= $1 AND "
                     "v.updated_microseconds > $2");
    g_string_append(sql, query->name ? " AND v.name = $5" : " AND (v.name, v.version) > ($3, $4)");
    if (!query->include_deleted)
        g_string_append(sql, " AND v.status <> '" STATUS_DELETED "'");
    if (part)
        g_string_append(sql, " AND replace(lower(v.name), $6, '') <> lower(v.name)");
    if (query->version)
        g_string_append(sql, " AND v.version = $7");
    if (query->only_latest)
        g_string_append(sql, " AND v.is_latest = 1");
    g_string_append(sql, " ORDER BY v.name, v.version LIMIT $8");
    return sql_query(store, sql->str,
                     SQL_VALUES(sql_integer(!query->include_private), sql_integer(since),
                                sql_text(after_name), sql_text(colon + 1), sql_text(query->name),
                                sql_text(part), sql_text(query->version),
                                sql_integer(query->limit > 0 ? query->limit : G_MAXINT)),
                     error);
}

json_t *server_versions_page(Store *store, const VersionQuery *query, GError **error)
{
    g_autoptr(SqlRows) rows = query_versions(store, query, error);
    if (!rows)
        return NULL;
    g_autoptr(json_t) page = json_array();
    while (sql_next(rows)) {
        json_t *body = sql_get_json(rows, 1, error);
        if (!body)
            return NULL;
        json_array_append_new(page,
                              json_pack("{s:s, s:o, s:b, s:o}", "entry", sql_get_text(rows, 0),
                                        "body", body, "is_latest", sql_get_integer(rows, 2) != 0,
                                        "recorded_at", json_instant(sql_get_integer(rows, 3))));
    }
    return g_steal_pointer(&page);
}

json_t *registry_progress_get(Store *store, const char *url, GError **error)
{
    g_autoptr(SqlRows) rows = sql_query(store, "SELECT progress FROM registry_syncs WHERE url = $1",
                                        SQL_VALUES(sql_text(url)), error);
    if (!rows)
        return NULL;
    return sql_next(rows) ? sql_get_json(rows, 0, error) : json_object();
}

gboolean registry_progress_put(Store *store, const char *url, const json_t *progress,
                               GError **error)
{
    g_autofree char *text = json_write(progress, JSON_STYLE_COMPACT);
    return sql_run(store,
                   "INSERT INTO registry_syncs (url, progress) VALUES ($1, $2) ON CONFLICT (url) "
                   "DO UPDATE SET progress = $2",
                   SQL_VALUES(sql_text(url), sql_text(text)), error);
}
