#include "store/company/use_store.h"

#include "base/digest.h"
#include "base/json_write.h"
#include "store/admin/select.h"
#include "store/damage.h"
#include "store/entry_table.h"

#define OF_REPORTER " FROM use_reports WHERE name = $1 AND kind = $2 AND holder = $3"
#define IS_UNUSED(thing) "NOT EXISTS (SELECT 1 FROM use_places p WHERE p.thing = " thing ")"

/* A row of use_counts, times `sign`, for each target in the reports that `which` chooses. */
#define COUNTS_OF(sign, which)                                                                     \
    "SELECT t.target_digest, min(t.target), min(t.kind),"                                          \
    " " sign "count(DISTINCT CASE r.kind WHEN 'project' THEN r.number END) AS projects,"           \
    " " sign "count(DISTINCT CASE r.kind WHEN 'machine' THEN r.number END) AS machines"            \
    " FROM use_reports r CROSS JOIN use_places p CROSS JOIN use_things t"                          \
    " WHERE " which " AND p.report = r.number AND t.number = p.thing"                              \
    " AND t.target IS NOT NULL GROUP BY t.target_digest"
#define ADD_COUNTS(sign)                                                                           \
    "INSERT INTO use_counts (target_digest, target, kind, projects, machines) " COUNTS_OF(         \
        sign, "r.number = $1") " ON CONFLICT (target_digest) DO UPDATE SET projects = "            \
                               "use_counts.projects + excluded.projects,"                          \
                               " machines = use_counts.machines + excluded.machines"

static gboolean uncount_report(Store *store, const SqlValue *report, GError **error)
{
    return sql_send(store, ADD_COUNTS("-"), report, error) &&
           sql_send(store,
                    "DELETE FROM use_counts WHERE projects + machines = 0 AND target_digest IN"
                    " (SELECT t.target_digest FROM use_places p CROSS JOIN use_things t"
                    " WHERE p.report = $1 AND t.number = p.thing)",
                    report, error);
}

gboolean use_store_end_report(Store *store, gint64 report, GError **error)
{
    return sql_send(store, ADD_COUNTS(""), SQL_VALUES(sql_integer(report)), error);
}

/* Only the things of these reports can have become unused. */
static gboolean remove_reports(Store *store, const char *sql, const SqlValue *values,
                               GError **error)
{
    g_autoptr(SqlRows) reports = sql_query(store, sql, values, error);
    while (reports && sql_next(reports)) {
        const SqlValue *report = SQL_VALUES(sql_integer(sql_get_integer(reports, 0)));
        if (!uncount_report(store, report, error))
            return FALSE;
        g_autoptr(SqlRows) things = sql_query(
            store, "DELETE FROM use_places WHERE report = $1 RETURNING thing", report, error);
        while (things && sql_next(things)) {
            const SqlValue *thing = SQL_VALUES(sql_integer(sql_get_integer(things, 0)));
            if (!sql_send(store, "DELETE FROM use_names WHERE thing = $1 AND " IS_UNUSED("$1"),
                          thing, error) ||
                !sql_send(store, "DELETE FROM use_things WHERE number = $1 AND " IS_UNUSED("$1"),
                          thing, error))
                return FALSE;
        }
        if (!things || !sql_send(store, "DELETE FROM use_reports WHERE number = $1", report, error))
            return FALSE;
    }
    return reports != NULL;
}

gboolean use_store_begin_report(Store *store, const UseReporter *reporter, Instant now,
                                gint64 *report, GError **error)
{
    SqlValue name = sql_text(reporter->name), kind = sql_text(reporter->kind),
             holder = sql_text(reporter->holder);
    return remove_reports(store, "SELECT number" OF_REPORTER, SQL_VALUES(name, kind, holder),
                          error) &&
           sql_fetch_integer(store,
                             "INSERT INTO use_reports (name, kind, holder, reported_at)"
                             " VALUES ($1, $2, $3, $4) RETURNING number",
                             SQL_VALUES(name, kind, holder, sql_integer(now)), report, error);
}

gboolean use_store_expire(Store *store, Instant before, GError **error)
{
    return remove_reports(store, "SELECT number FROM use_reports WHERE reported_at < $1",
                          SQL_VALUES(sql_integer(before)), error);
}

static Digest fingerprint_of(const UsedThing *thing)
{
    g_autoptr(json_t) parts = json_pack("[s, s?, s?, s?, s?]", thing->kind, thing->target,
                                        thing->purl, thing->url, thing->digest);
    for (guint i = 0; i < thing->names->len; i++) {
        const Naming *name = &g_array_index(thing->names, Naming, i);
        json_array_append_new(parts, json_pack("[s, s?]", name->key, name->versions));
    }
    return digest_json(parts);
}

static gboolean find_or_add_thing(Store *store, const UsedThing *thing, gint64 *number,
                                  GError **error)
{
    Digest fingerprint = fingerprint_of(thing);
    if (!sql_fetch_integer(store, "SELECT number FROM use_things WHERE fingerprint = $1",
                           SQL_VALUES(sql_text(fingerprint.hex)), number, error))
        return FALSE;
    if (*number)
        return TRUE;
    g_autoptr(json_t) target = json_pack("[s?]", thing->target);
    Digest target_digest = digest_json(target);
    if (!sql_fetch_integer(store,
                           "INSERT INTO use_things (fingerprint, kind, target, purl, url, digest,"
                           " target_digest) VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING number",
                           SQL_VALUES(sql_text(fingerprint.hex), sql_text(thing->kind),
                                      sql_text(thing->target), sql_text(thing->purl),
                                      sql_text(thing->url), sql_text(thing->digest),
                                      sql_text(target_digest.hex)),
                           number, error))
        return FALSE;
    /* Each has a row here, so that a lost one shows. */
    const Naming nameless = {(char *)""};
    for (guint i = 0; i < MAX(thing->names->len, 1); i++) {
        const Naming *name =
            thing->names->len ? &g_array_index(thing->names, Naming, i) : &nameless;
        g_autofree char *key = stored_key(name->key);
        g_autofree char *versions = stored_key(name->versions ? name->versions : "");
        if (!sql_send(store,
                      "INSERT INTO use_names (key, thing, versions) VALUES ($1, $2, $3)"
                      " ON CONFLICT DO NOTHING",
                      SQL_VALUES(sql_text(key), sql_integer(*number), sql_text(versions)), error))
            return FALSE;
    }
    return TRUE;
}

gboolean use_store_add(Store *store, gint64 report, gint64 place, const UsedThing *thing,
                       const char *name, const char *file, GError **error)
{
    gint64 number = 0;
    return find_or_add_thing(store, thing, &number, error) &&
           sql_send(store,
                    "INSERT INTO use_places (thing, report, place, name, file)"
                    " VALUES ($1, $2, $3, $4, $5)",
                    SQL_VALUES(sql_integer(number), sql_integer(report), sql_integer(place),
                               sql_text(name), sql_text(file)),
                    error);
}

gboolean use_store_check(Store *store, GError **error)
{
    gint64 differs = 0;
    if (!sql_fetch_integer(
            store,
            "SELECT 1 WHERE (SELECT coalesce(sum(projects + machines), 0) FROM use_counts) <>"
            " (SELECT coalesce(sum(projects + machines), 0) FROM (" COUNTS_OF(
                "", "1 = 1") ") c)"
                             " OR EXISTS (SELECT 1 FROM use_things t WHERE"
                             " NOT EXISTS (SELECT 1 FROM use_names n WHERE n.thing = t.number))",
            NULL, &differs, error))
        return FALSE;
    if (differs)
        g_set_error(error, STORE_DAMAGE, 0, "the reports of use have lost rows; " DAMAGE_ADVICE);
    return !differs;
}

gboolean use_store_count_reports(Store *store, Instant since, gint64 *count, GError **error)
{
    return sql_fetch_integer(store, "SELECT count(*) FROM use_reports WHERE reported_at >= $1",
                             SQL_VALUES(sql_integer(since)), count, error);
}

json_t *use_store_things_named(Store *store, const char *key, GError **error)
{
    static const Column columns[] = {{"thing", COLUMN_INTEGER}, {"versions"}, {0}};
    g_autofree char *stored = stored_key(key);
    return select_objects(store, "SELECT thing, NULLIF(versions, '') FROM use_names WHERE key = $1",
                          SQL_VALUES(sql_text(stored)), columns, error);
}

json_t *use_store_places(Store *store, const json_t *things, Instant since, GError **error)
{
    static const Column columns[] = {{"project"}, {"reporter"}, {"reported_at", COLUMN_TIME},
                                     {"name"},    {"kind"},     {"file"},
                                     {"purl"},    {"url"},      {"digest"},
                                     {0}};
    g_autofree char *list = json_write(things, JSON_STYLE_COMPACT);
    return select_objects(
        store,
        SQL_IN_LIST(store,
                    "SELECT r.name, r.kind, r.reported_at, p.name, t.kind, p.file, t.purl, t.url,"
                    " t.digest FROM use_things t CROSS JOIN use_places p CROSS JOIN use_reports r"
                    " WHERE p.thing = t.number AND r.number = p.report AND r.reported_at >= $2"
                    " AND t.number",
                    "BIGINT", " ORDER BY r.name, r.number, p.place"),
        SQL_VALUES(sql_text(list), sql_integer(since)), columns, error);
}

/* Reports that have expired are still counted until a job removes them. */
json_t *use_store_tally(Store *store, Instant since, gint64 limit, GError **error)
{
    static const Column columns[] = {
        {"target"}, {"kind"}, {"projects", COLUMN_INTEGER}, {"machines", COLUMN_INTEGER}, {0}};
    return select_objects(
        store,
        "SELECT * FROM (SELECT c.target, c.kind, c.projects - coalesce(x.projects, 0) AS projects,"
        " c.machines - coalesce(x.machines, 0) AS machines FROM use_counts c"
        " LEFT JOIN (" COUNTS_OF(
            "", "r.reported_at < $1") ") x"
                                      " ON x.target_digest = c.target_digest) counts"
                                      " WHERE projects + machines > 0 ORDER BY projects + machines "
                                      "DESC, target LIMIT $2",
        SQL_VALUES(sql_integer(since), sql_integer(limit)), columns, error);
}
