#include "view/score_change.h"

#include "rules/entry_form.h"
#include "rules/method.h"
#include "store/publication_store.h"
#include "view/explanation.h"
#include "view/history.h"

#include <math.h>

typedef struct {
    json_t *manifest;
    json_t *document;    /* NULL when the entry was not in it */
    json_t *explanation; /* likewise */
} End;

static void end_clear(End *end)
{
    json_decref(end->manifest);
    json_decref(end->document);
    json_decref(end->explanation);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(End, end_clear)

static gboolean load_end(Store *store, const char *id, gint64 number, End *end, GError **error)
{
    g_autoptr(json_t) publication = NULL;
    if (!publication_get(store, number, &publication, error))
        return FALSE;
    if (!publication && (number == 0 || number == PUBLICATION_LATEST))
        return fail(error, ERROR_NOT_FOUND,
                    "there are not two publications to compare; `assay publish` makes one");
    if (!publication)
        return fail(error, ERROR_NOT_FOUND, "there is no publication %" G_GINT64_FORMAT, number);
    end->manifest = json_incref(member_get(publication, "manifest"));
    if (!publication_document(store, number, id, &end->document, error))
        return FALSE;
    g_autoptr(Entry) entry = end->document ? entry_from_json(end->document, NULL) : NULL;
    const TrustMethod *method = methods_named(member_get(end->manifest, "methods")).trust;
    if (entry && method)
        end->explanation =
            explanation_by(method, entry, member_instant(end->manifest, "published_at"));
    return TRUE;
}

static json_t *describe_end(const End *end)
{
    return json_pack("{s:O, s:O, s:O?, s:O?, s:O?}", "publication",
                     member_get(end->manifest, "number"), "published_at",
                     member_get(end->manifest, "published_at"), "trust",
                     member_get(member_get(end->document, "trust"), "score"), "health",
                     member_get(member_get(end->document, "health"), "score"), "state",
                     member_get(end->document, "state"));
}

static void add_moved_inputs(json_t *moved, const json_t *before, const json_t *after)
{
    const json_t *inputs = member_get(after, "inputs");
    for (size_t i = 0; i < json_array_size(inputs); i++) {
        const json_t *old = json_array_get(member_get(before, "inputs"), i);
        const json_t *new = json_array_get(inputs, i);
        double change =
            round((member_number(new, "points", 0) - member_number(old, "points", 0)) * 100) / 100;
        if (!old || change == 0)
            continue;
        size_t place = 0;
        while (fabs(member_number(json_array_get(moved, place), "change", 0)) >= fabs(change))
            place++;
        json_array_insert_new(moved, place,
                              json_pack("{s:O, s:O, s:O, s:O, s:f}", "dimension",
                                        member_get(after, "name"), "label",
                                        member_get(new, "label"), "from", member_get(old, "text"),
                                        "to", member_get(new, "text"), "change", change));
    }
}

static json_t *rows_between(App *app, const Entry *entry, const End *from, const End *to,
                            GError **error)
{
    json_t *history = history_of(app, entry, AUDIENCE_OPERATOR, error);
    for (size_t i = json_array_size(history); i-- > 0;) {
        gint64 row = member_integer(json_array_get(history, i), "row", 0);
        if (row <= member_integer(from->manifest, "position", 0) ||
            row > member_integer(to->manifest, "position", 0))
            json_array_remove(history, i);
    }
    return history;
}

json_t *score_change(App *app, const Entry *entry, gint64 from, gint64 to, GError **error)
{
    g_auto(End) before = {0};
    g_auto(End) after = {0};
    if (!load_end(app->store, entry->id, to, &after, error))
        return NULL;
    to = member_integer(after.manifest, "number", 0);
    if (from >= to)
        return fail_null(error, ERROR_INPUT,
                         "the first publication must be earlier than the second, %" G_GINT64_FORMAT,
                         to);
    json_t *rows = load_end(app->store, entry->id, from ? from : to - 1, &before, error)
                       ? rows_between(app, entry, &before, &after, error)
                       : NULL;
    if (!rows)
        return NULL;

    json_t *change =
        json_pack("{s:s, s:o, s:o, s:n, s:[], s:o}", "id", entry->id, "from", describe_end(&before),
                  "to", describe_end(&after), "change", "inputs", "rows", rows);
    const json_t *old = member_get(member_get(change, "from"), "trust");
    const json_t *new = member_get(member_get(change, "to"), "trust");
    if (old && new)
        member_set(change, "change",
                   json_real(round_to_tenths(json_number_value(new) - json_number_value(old))));
    for (size_t i = 0; i < DIMENSION_COUNT; i++)
        add_moved_inputs(member_get(change, "inputs"),
                         json_array_get(member_get(before.explanation, "dimensions"), i),
                         json_array_get(member_get(after.explanation, "dimensions"), i));
    return change;
}
