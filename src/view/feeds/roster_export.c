#include "view/feeds/roster_export.h"

#include "base/json_write.h"
#include "formats/csv_cell.h"
#include "record/claims.h"
#include "rules/entry_document.h"
#include "rules/lifecycle.h"
#include "rules/trust.h"
#include "view/entry_json.h"

#include <string.h>

static json_t *warning_ids(const Entry *entry)
{
    g_autoptr(json_t) warnings = entry_warnings(entry);
    json_t *ids = json_array();
    for (size_t i = 0; i < json_array_size(warnings); i++)
        json_array_append(ids, member_get(json_array_get(warnings, i), "id"));
    return ids;
}

static void add_computed(json_t *row, const Entry *entry)
{
    g_autoptr(json_t) trust = trust_to_json(entry);
    g_autoptr(json_t) health = health_to_json(entry);
    /* In a column that people sort by, a score made only of unknowns would read as a bad one. */
    gboolean is_measured = trust_is_measured(entry);
    member_set(row, "trust_score", json_or_null(is_measured ? member_get(trust, "score") : NULL));
    member_set(row, "trust_ceiling", json_or_null(member_get(trust, "ceiling")));
    member_set(row, "evidence_grade", json_or_null(member_get(trust, "grade")));
    member_set(row, "health_score", json_or_null(is_measured ? member_get(health, "score") : NULL));
    member_set(row, "warnings", warning_ids(entry));
    member_set(row, "hidden", json_boolean(entry->hidden));
    member_set_text(row, "credit", entry_credit(entry));
}

/* Values by column, in the columns' order. */
static json_t *row_of(const Entry *entry)
{
    json_t *row = json_object();
    for (const ClaimField *field = claim_fields; field->name; field++)
        member_set(row, field->name, json_or_null(member_get(entry->claims, field->name)));
    member_set_text(row, "id", entry->id);
    member_set_text(row, "kind", entry_kind(entry));
    member_set_text(row, "listing_status", state_name(lifecycle_state(entry)));
    member_set(row, "observed_at", json_instant(entry_row_date(entry)));
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!signal_definitions[id].is_internal && !signal_definitions[id].is_detail)
            member_set(row, signal_definitions[id].name, json_or_null(entry->signals[id].value));
    add_computed(row, entry);
    return row;
}

/* Whether a roster's reader would split the joined list into the same items. */
static gboolean joins_plainly(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *item = json_string_value(json_array_get(list, i));
        if (!item || strpbrk(item, "|,[{"))
            return FALSE;
    }
    return TRUE;
}

static char *cell_text(const json_t *value)
{
    if (json_is_null(value) || json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_array(value) && joins_plainly(value))
        return json_list_join(value, "|");
    return json_write(value, JSON_STYLE_CANONICAL);
}

static void write_line(FILE *out, const Entry *entry, gboolean is_header)
{
    g_autoptr(json_t) row = row_of(entry);
    g_autoptr(GString) line = g_string_new(NULL);
    const char *column;
    json_t *value;
    json_object_foreach(row, column, value) {
        g_autofree char *text = is_header ? g_strdup(column) : cell_text(value);
        csv_cell_append(line, text);
        g_string_append_c(line, ',');
    }
    g_string_truncate(line, line->len - 1);
    fprintf(out, "%s\r\n", line->str);
}

void roster_export_header(FILE *out)
{
    g_autoptr(Entry) nobody = entry_new("");
    write_line(out, nobody, TRUE);
}

void roster_export_entry(FILE *out, const Entry *entry)
{
    write_line(out, entry, FALSE);
}
