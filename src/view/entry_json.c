#include "view/entry_json.h"

#include "rules/lifecycle.h"
#include "rules/trust.h"

Instant entry_row_date(const Entry *entry)
{
    const Signal *push = &entry->signals[SIGNAL_PUSHED_AT];
    if (push->value)
        return push->observed_at;
    Instant oldest = INSTANT_UNKNOWN;
    for (int id = 0; id < SIGNAL_COUNT; id++) {
        const Signal *signal = &entry->signals[id];
        if (signal->value && !signal_definitions[id].is_internal &&
            !signal_definitions[id].is_detail &&
            (oldest == INSTANT_UNKNOWN || signal->observed_at < oldest))
            oldest = signal->observed_at;
    }
    return oldest;
}

json_t *entry_hvtracker_document(const Entry *entry, gint64 rank)
{
    g_autoptr(json_t) trust = trust_to_json(entry);
    g_autoptr(json_t) health = health_to_json(entry);
    json_t *document = json_pack(
        "{s:s, s:s, s:s, s:o, s:s?, s:o, s:s?, s:s?, s:s?, s:s?, s:s, s:O, s:O, s:O, s:O, s:O, "
        "s:o}",
        "slug", entry->id, "name", entry_name(entry), "kind", entry_kind(entry), "rank",
        rank > 0 && member_get(trust, "score") ? json_integer(rank) : json_null(), "repo",
        entry_claim(entry, "repo"), "url", entry_repo_url(entry), "description",
        entry_claim(entry, "description"), "category", entry_claim(entry, "category"),
        "npm_package", entry_claim(entry, "npm_package"), "pypi_package",
        entry_claim(entry, "pypi_package"), "listing_status", state_name(lifecycle_state(entry)),
        "trust_score", json_object_get(trust, "score"), "trust_ceiling",
        json_object_get(trust, "ceiling"), "trust_breakdown", json_object_get(trust, "breakdown"),
        "evidence_grade", json_object_get(trust, "grade"), "score",
        json_object_get(health, "score"), "warnings", entry_warnings(entry));

    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!signal_definitions[id].is_internal && !signal_definitions[id].is_detail)
            member_set(document, signal_definitions[id].name,
                       json_or_null(entry->signals[id].value));
    member_set(document, "observed_at", json_instant(entry_row_date(entry)));
    member_set_text(document, "credit", entry_credit(entry));
    return document;
}
