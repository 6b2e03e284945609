#include "app/import/roster_import.h"

#include "base/clock.h"
#include "base/text.h"
#include "formats/roster.h"
#include "rules/lifecycle.h"
#include "store/record_store.h"

enum {
    MAX_COLUMNS_NAMED = 30
};

typedef struct {
    Import *import;
    FILE *file;
    long size;
    gint64 rows;
    gint64 head; /* of the record, before the file was read */
} RosterImport;

/* Only a new entry, since an import undoes no decision. */
static gboolean hide_if_asked(const RosterImport *work, const RosterRow *row, Entry *entry,
                              GError **error)
{
    if (!row->is_hidden || entry->hidden || entry->first_row <= work->head)
        return TRUE;
    g_autoptr(json_t) body =
        json_pack("{s:b, s:s}", "hidden", TRUE, "reason", "The imported row says so");
    Row hiding = {ROW_DECISION, TOPIC_HIDING, import_options(work->import)->actor, body};
    return import_append(work->import, entry, &hiding, error);
}

static gboolean add_row(const RosterRow *row, gpointer data, GError **error)
{
    RosterImport *work = data;
    work->rows++;
    App *app = import_app(work->import);
    g_autofree char *place =
        g_strdup_printf("%s:%" G_GINT64_FORMAT, row->source->path, row->source->line);
    Draft draft = {row->claims, row->signals, row->observed_at, place};
    g_autoptr(Entry) entry = import_add(work->import, &draft, error);
    if (!entry || !hide_if_asked(work, row, entry, error))
        return FALSE;

    const char *id = member_text(row->claims, "id");
    if (id && !text_equal(id, entry->id))
        app_notice(app, "%s: '%s' has the repository of '%s', so they are one entry", place, id,
                   entry->id);
    if (text_equal(member_text(row->claims, "listing_status"), state_name(STATE_WARNING)) &&
        lifecycle_state(entry) == STATE_LISTED)
        app_notice(app, "%s: '%s' is listed without a warning, since no evidence raises one", place,
                   entry->id);
    if (row->observed_at &&
        member_instant(row->signals, "pushed_at") > row->observed_at + 2 * DAY_SECONDS)
        app_notice(app, "warning: %s: pushed_at is later than observed_at, so one is wrong", place);
    app_progress(app, "Importing", MIN(ftell(work->file), work->size - 1), work->size);
    return TRUE;
}

static void report_unknown_columns(const App *app, const char *path, json_t *unknown)
{
    g_auto(GStrv) columns = roster_columns();
    g_autoptr(GString) names = g_string_new(NULL);
    int count = 0;
    for (void *at = json_object_iter(unknown); at && count < MAX_COLUMNS_NAMED;
         at = json_object_iter_next(unknown, at)) {
        g_autofree char *name = text_shorten(json_object_iter_key(at), 60);
        g_autofree char *folded = text_fold(name);
        const char *nearest = text_nearest(folded, (const char *const *)columns);
        g_string_append_printf(names, "%s'%s'", count++ > 0 ? ", " : "", name);
        if (nearest && text_distance(folded, nearest) <= 2)
            g_string_append_printf(names, " (did you mean %s?)", nearest);
    }
    if (count > 0)
        app_notice(app, "warning: %s: unknown %s ignored: %s%s", path,
                   count == 1 ? "column" : "columns", names->str,
                   json_object_size(unknown) > MAX_COLUMNS_NAMED ? " and more" : "");
}

gboolean import_roster(Import *import, const ImportSource *source, GError **error)
{
    const ImportOptions *given = import_options(import);
    g_autoptr(json_t) total_lines = json_array();
    RosterOptions options = {.now = clock_now(),
                             .total_lines = total_lines,
                             .decimal_mark =
                                 (char)(given->decimal_mark ? *given->decimal_mark : '\0')};
    if (given->date_order)
        options.date_order =
            text_equal(given->date_order, "dmy") ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;

    fseek(source->text, 0, SEEK_END);
    RosterImport work = {import, source->text, ftell(source->text)};
    if (!record_head(import_app(import)->store, &work.head, error))
        return FALSE;
    g_autoptr(json_t) unknown = json_object();
    gboolean read =
        roster_each(source->text, source->path, &options, add_row, &work, unknown, error);
    app_progress(import_app(import), "Importing", work.size, work.size);
    report_unknown_columns(import_app(import), source->path, unknown);
    for (size_t i = 0; i < json_array_size(total_lines); i++)
        app_notice(import_app(import),
                   "%s:%" JSON_INTEGER_FORMAT
                   ": a row of totals was passed over; if it is an entry, give it an id",
                   source->path, json_integer_value(json_array_get(total_lines, i)));
    if (read && work.rows == 0)
        app_notice(import_app(import), "warning: %s holds no rows", source->path);
    return read;
}
