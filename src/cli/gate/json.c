#include "base/text_list.h"
#include "cli/gate/reports.h"

static json_t *changes_json(const GPtrArray *changes)
{
    json_t *list = json_array();
    for (guint i = 0; i < changes->len; i++) {
        const Change *change = changes->pdata[i];
        json_array_append_new(
            list, json_pack("{so* ss so so so so so*}", "tool",
                            change->tool ? json_text(change->tool) : NULL, "change",
                            change_verb(change), "path", json_text(change->path), "before",
                            json_or_null(change->before), "after", json_or_null(change->after),
                            "text", json_text(change->text), "lines",
                            change->is_file || change->lines->len > 0 ? json_of_texts(change->lines)
                                                                      : NULL));
    }
    return list;
}

static json_t *place_json(const Place *place)
{
    return json_pack("{so so si ss}", "key", json_text(place->key), "file", json_text(place->file),
                     "line", (int)place->line, "pin", pin_state_name(place->state));
}

static json_t *item_json(const Item *item, gboolean has_approved)
{
    json_t *places = json_array();
    for (guint i = 0; i < item->places->len; i++)
        json_array_append_new(places, place_json(&g_array_index(item->places, Place, i)));
    const Place *first = item_place(item);
    return json_pack("{so ss so so si so so so so so ss ss so so so so*}", "name",
                     json_text(item->name), "kind", item_kinds[item->kind].name, "key",
                     json_text(first->key), "file", json_text(first->file), "line",
                     (int)first->line, "places", places, "id", json_text(item->id), "purl",
                     json_text(item->purl), "url", json_text(item->url), "digest",
                     json_text(item->digest), "pin", pin_state_name(item->state), "verdict",
                     policy_verdict_name(reasons_verdict(item->reasons)), "reasons",
                     reasons_json(item->reasons, TRUE), "changes", changes_json(item->changes),
                     "findings", findings_json(item->findings), "approved",
                     has_approved ? json_boolean(item->is_approved) : NULL);
}

json_t *gate_report_json(const Report *report, gboolean has_approved)
{
    json_t *items = json_array();
    for (guint i = 0; i < report->items->len; i++)
        json_array_append_new(items, item_json(report->items->pdata[i], has_approved));
    return json_pack("{ss ss so so}", "verdict", policy_verdict_name(report_verdict(report)),
                     "facts", report->facts, "items", items, "removed",
                     json_of_texts(report->removed));
}
