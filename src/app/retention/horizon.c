#include "app/retention/horizon.h"

#include "app/audit/witness.h"
#include "app/publish.h"
#include "base/clock.h"
#include "base/text.h"
#include "store/record_store.h"

enum {
    LONGEST_SILENCE_DAYS = 35
};

static json_t *manifest_of(Store *store, gint64 number, GError **error)
{
    g_autoptr(json_t) publication = NULL;
    if (!publication_get(store, number, &publication, error))
        return NULL;
    if (!publication)
        return fail_null(error, ERROR_NOT_FOUND, "there is no publication %" G_GINT64_FORMAT,
                         number);
    return json_incref(member_get(publication, "manifest"));
}

/* A publication, or with the number after the latest, the present. */
typedef struct {
    gint64 number;
    Instant at;
} Moment;

static gboolean moment_of(Store *store, gint64 number, Moment *moment, GError **error)
{
    g_autoptr(json_t) manifest = manifest_of(store, number, error);
    *moment = (Moment){number, member_instant(manifest, "published_at")};
    return manifest != NULL;
}

/* Adds the time between two moments that the publications among them bear out. A longer silence
 * than `longest` cannot be told from a clock that jumped, and counts as one day. */
static gboolean add_witnessed(Store *store, Moment from, Moment to, gint64 longest, gint64 *seconds,
                              GError **error)
{
    gint64 span = MAX(to.at - from.at, 0);
    if (span <= longest || to.number - from.number <= 1) {
        *seconds += span <= longest ? span : DAY_SECONDS;
        return TRUE;
    }
    Moment middle;
    return moment_of(store, (from.number + to.number) / 2, &middle, error) &&
           add_witnessed(store, from, middle, longest, seconds, error) &&
           add_witnessed(store, middle, to, longest, seconds, error);
}

/* Raises `*number` to the publication that was in force as many days ago as the setting says. */
static gboolean advance(App *app, const char *setting, gint64 latest, gint64 *number,
                        GError **error)
{
    double days = settings_number(app->settings, setting);
    gint64 kept = (gint64)(days * DAY_SECONDS);
    gint64 longest = CLAMP(kept / 3, 2 * DAY_SECONDS, LONGEST_SILENCE_DAYS * DAY_SECONDS);
    const Moment now = {latest + 1, clock_now()};
    for (gint64 highest = days > 0 ? latest : 0; *number < highest;) {
        Moment middle;
        gint64 age = 0;
        if (!moment_of(app->store, (*number + highest + 1) / 2, &middle, error))
            return FALSE;
        gboolean seems_old = now.at - middle.at >= kept;
        if (seems_old && !add_witnessed(app->store, middle, now, longest, &age, error))
            return FALSE;
        if (seems_old && age >= kept)
            *number = middle.number;
        else
            highest = middle.number - 1;
    }
    return TRUE;
}

gboolean horizon_wanted(App *app, const Horizon *present, gint64 keep_from, Horizon *wanted,
                        GError **error)
{
    *wanted = *present;
    g_autoptr(json_t) latest = NULL;
    if (!publication_get(app->store, PUBLICATION_LATEST, &latest, error))
        return FALSE;
    gint64 count = member_integer(latest, "number", 0);
    wanted->record_from = MAX(wanted->record_from, keep_from);
    if (keep_from == 0 &&
        (!advance(app, "retention.history_days", count, &wanted->record_from, error) ||
         !advance(app, "retention.publication_days", count, &wanted->entries_from, error)))
        return FALSE;
    wanted->entries_from = MAX(wanted->entries_from, wanted->record_from);
    if (wanted->record_from == present->record_from)
        return TRUE;
    g_autoptr(json_t) manifest = manifest_of(app->store, wanted->record_from, error);
    wanted->position = member_integer(manifest, "position", 0);
    wanted->rows_digest = (Digest){""};
    return manifest != NULL;
}

gboolean horizon_check_record(Store *store, const Horizon *horizon, gint64 last, GError **error)
{
    Digest rows;
    if (horizon->record_from > 0) {
        if (!record_lasting_digest(store, horizon->position, &rows, error))
            return FALSE;
        if (!text_equal(rows.hex, horizon->rows_digest.hex))
            return fail(error, ERROR_CONFLICT,
                        "the claims and decisions up to row %" G_GINT64_FORMAT
                        ": they are not the ones that retention kept and signed",
                        horizon->position);
    }
    gint64 after = horizon->position;
    for (gint64 number = horizon->record_from + 1; number <= last; number++) {
        g_autoptr(json_t) manifest = manifest_of(store, number, error);
        gint64 position = member_integer(manifest, "position", 0);
        if (!manifest || !record_digest(store, after, position, &rows, error))
            return FALSE;
        if (!text_equal(rows.hex, member_text(manifest, "rows_digest")))
            return fail(error, ERROR_CONFLICT,
                        "publication %" G_GINT64_FORMAT ": rows %" G_GINT64_FORMAT
                        " to %" G_GINT64_FORMAT " of the record are not the ones that it signed",
                        number, after + 1, position);
        after = position;
    }
    return TRUE;
}

static gboolean vouch_for_record(App *app, const Horizon *present, Horizon *wanted, GError **error)
{
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    return moment && horizon_check_record(app->store, present, wanted->record_from, error) &&
           record_lasting_digest(app->store, wanted->position, &wanted->rows_digest, error);
}

gboolean horizon_move(App *app, const Horizon *present, Horizon *wanted, GError **error)
{
    if (wanted->record_from != present->record_from &&
        !vouch_for_record(app, present, wanted, error)) {
        g_prefix_error(error, "nothing was removed: ");
        return FALSE;
    }
    Horizon now;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !horizon_get(app->store, &now, error))
        return FALSE;
    if (!horizons_equal(&now, present))
        return fail(error, ERROR_UNAVAILABLE,
                    "another process is applying retention; try again later");
    g_autoptr(json_t) publication = publish_with_horizon(app, wanted, error);
    if (!publication || !transaction_commit(transaction, error))
        return FALSE;
    witness_note_latest(app);
    return TRUE;
}
