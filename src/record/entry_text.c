#include "record/entry_text.h"

#include "base/json_write.h"
#include "base/message.h"

#include <string.h>

#define READINGS "readings"

/* The places in a signal's array. */
enum {
    VALUE,
    OBSERVED_AT,
    SOURCE,
    OUTCOME,
    IMPORTED,
    REASON,
};

static void append_signal(GString *out, const Signal *signal)
{
    g_string_append_c(out, '[');
    json_append(out, signal->value, JSON_STYLE_COMPACT);
    g_string_append_c(out, ',');
    if (signal->observed_at == INSTANT_UNKNOWN)
        json_append_text(out, NULL);
    else
        json_append_integer(out, signal->observed_at);
    g_string_append_c(out, ',');
    json_append_text(out, signal->source);
    g_string_append_c(out, ',');
    json_append_integer(out, signal->outcome);
    g_string_append(out, signal->imported ? ",1" : ",0");
    if (signal->reason) {
        g_string_append_c(out, ',');
        json_append(out, signal->reason, JSON_STYLE_COMPACT);
    }
    g_string_append_c(out, ']');
}

char *entry_to_text(const Entry *entry)
{
    GString *out = g_string_sized_new(2000);
    g_autoptr(json_t) rest = entry_to_json_without_signals(entry);
    json_append(out, rest, JSON_STYLE_COMPACT);
    g_string_truncate(out, out->len - 1);
    g_string_append(out, ",\"" READINGS "\":{");
    size_t start = out->len;
    for (int id = 0; id < SIGNAL_COUNT; id++) {
        if (entry->signals[id].outcome == OUTCOME_NONE)
            continue;
        if (out->len > start)
            g_string_append_c(out, ',');
        json_append_text(out, signal_definitions[id].name);
        g_string_append_c(out, ':');
        append_signal(out, &entry->signals[id]);
    }
    return g_string_free(g_string_append(out, "}}"), FALSE);
}

static void read_signal(Signal *signal, const json_t *places)
{
    json_t *value = json_array_get(places, VALUE);
    const json_t *observed_at = json_array_get(places, OBSERVED_AT);
    json_t *reason = json_array_get(places, REASON);
    json_int_t outcome = json_integer_value(json_array_get(places, OUTCOME));
    *signal = (Signal){
        .value = json_is_null(value) ? NULL : json_incref(value),
        .observed_at =
            json_is_integer(observed_at) ? json_integer_value(observed_at) : INSTANT_UNKNOWN,
        .source = g_strdup(json_string_value(json_array_get(places, SOURCE))),
        .imported = json_integer_value(json_array_get(places, IMPORTED)) != 0,
        .outcome = (Outcome)CLAMP(outcome, OUTCOME_NONE, OUTCOME_ERROR),
        .reason = message_text(reason) ? json_incref(reason) : NULL,
    };
}

Entry *entry_from_text(const char *text, GError **error)
{
    g_autoptr(json_t) json = text ? json_loads(text, 0, NULL) : NULL;
    Entry *entry = entry_from_json(json, error);
    const json_t *readings = member_get(json, READINGS);
    for (int id = 0; entry && id < SIGNAL_COUNT; id++) {
        const json_t *places = json_object_get(readings, signal_definitions[id].name);
        if (places) {
            signal_clear(&entry->signals[id]);
            read_signal(&entry->signals[id], places);
        }
    }
    return entry;
}
