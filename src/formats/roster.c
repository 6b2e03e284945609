#include "formats/roster.h"

#include "base/json_write.h"
#include "base/text.h"
#include "formats/typed_licence.h"
#include "record/claims.h"
#include "record/signal.h"

#include <string.h>

#define OBSERVED_AT "observed_at"
#define HIDDEN "hidden"

enum {
    LONGEST_LABEL = 32,
    MAX_LICENCE_CHARACTERS = 200
};

/* A bare date is read in UTC, and its writer's day may have begun this much earlier. */
#define FUTURE_TOLERANCE (14 * HOUR_SECONDS)

static const ColumnAlias aliases[] = {
    {"slug", "id"},
    {"repository", "repo"},
    {"repo url", "repo"},
    {"repository url", "repo"},
    {"github", "repo"},
    {"website", "homepage"},
    {"licence", "license"},
    {"last push", "pushed_at"},
    {"npm", "npm_package"},
    {"pypi", "pypi_package"},
    {0},
};
/* What Assay's own export adds for people, and works out again from the other columns. */
static const char *const computed_columns[] = {
    "trust_score", "trust_ceiling", "evidence_grade", "health_score", "warnings", "credit", NULL};
static const char *const list_members[] = {"agents", "entries", NULL};

typedef struct {
    FILE *file;
    const char *path;
    TableShape shape;
    RosterOptions options;
    gboolean is_surveyed;
    RosterVisitor visit;
    gpointer data;
} Roster;

GStrv roster_columns(void)
{
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    for (const ClaimField *field = claim_fields; field->name; field++)
        g_strv_builder_add(columns, field->name);
    g_strv_builder_add(columns, HIDDEN);
    g_strv_builder_add(columns, OBSERVED_AT);
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (!signal_definitions[id].is_internal && !signal_definitions[id].is_detail)
            g_strv_builder_add(columns, signal_definitions[id].name);
    return g_strv_builder_end(columns);
}

/* What a file's unambiguous cells show of its writer's habits. */
typedef struct {
    gboolean orders[ORDER_MONTH_FIRST + 1];
    gboolean decimal_point;
    gboolean decimal_comma;
    char delimiter;
} Survey;

static gboolean survey_row(const TableRow *row, gpointer data, G_GNUC_UNUSED GError **error)
{
    Survey *survey = data;
    survey->delimiter = row->delimiter;
    const char *column;
    json_t *cell;
    json_object_foreach(row->cells, column, cell) {
        int id = signal_find(column);
        if (!json_is_string(cell) || (id < 0 && !text_equal(column, OBSERVED_AT)))
            continue;
        SignalType type = id < 0 ? SIGNAL_TYPE_TIME : signal_definitions[id].type;
        if (type == SIGNAL_TYPE_TIME)
            survey->orders[typed_date_order_shown(json_string_value(cell))] = TRUE;
        if (type != SIGNAL_TYPE_COUNT && type != SIGNAL_TYPE_NUMBER)
            continue;
        char mark = typed_decimal_mark_shown(json_string_value(cell), type == SIGNAL_TYPE_COUNT);
        survey->decimal_point |= mark == '.';
        survey->decimal_comma |= mark == ',';
    }
    return TRUE;
}

/* Reads the whole file once more, the first time that a cell is ambiguous. */
static void settle_conventions(Roster *roster)
{
    if (roster->is_surveyed)
        return;
    roster->is_surveyed = TRUE;
    Survey survey = {0};
    long offset = ftell(roster->file);
    /* A fault further on is reported when the reading proper gets there. */
    G_GNUC_UNUSED gboolean whole = table_file_each(roster->file, roster->path, &roster->shape,
                                                   survey_row, &survey, NULL, NULL);
    fseek(roster->file, offset, SEEK_SET);

    RosterOptions *options = &roster->options;
    if (!options->date_order && survey.orders[ORDER_DAY_FIRST] != survey.orders[ORDER_MONTH_FIRST])
        options->date_order = survey.orders[ORDER_DAY_FIRST] ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    /* Spreadsheets separate with semicolons where the comma is the decimal mark. */
    survey.decimal_comma |= !survey.decimal_point && survey.delimiter == ';';
    if (!options->decimal_mark && survey.decimal_point != survey.decimal_comma)
        options->decimal_mark = (char)(survey.decimal_point ? '.' : ',');
}

static json_t *refuse(const char *text, const char *cause, GError **error)
{
    g_autofree char *shown = text_shorten(text, 60);
    return fail_null(error, ERROR_INPUT, "'%s' %s", shown, cause);
}

static json_t *read_time(Roster *roster, const char *text, GError **error)
{
    Instant instant;
    Reading reading = typed_date(text, roster->options.date_order, &instant);
    if (reading == READING_AMBIGUOUS) {
        settle_conventions(roster);
        reading = typed_date(text, roster->options.date_order, &instant);
    }
    if (reading == READING_AMBIGUOUS)
        return refuse(text,
                      "is ambiguous: the day, the month or the year could come first, and no other "
                      "date settles it; "
                      "write it as YYYY-MM-DD, or give --date-order dmy or mdy",
                      error);
    if (reading == READING_INVALID)
        return refuse(text, "is not a date; write it as 2026-05-26 or 2026-05-26T10:35:00Z", error);
    if (instant > roster->options.now + FUTURE_TOLERANCE)
        return refuse(text, "is in the future", error);
    return json_instant(instant);
}

static json_t *read_count(Roster *roster, const char *text, gboolean is_json_number, GError **error)
{
    gint64 count;
    Reading reading =
        typed_count(text, (char)(is_json_number ? '.' : roster->options.decimal_mark), &count);
    if (reading == READING_AMBIGUOUS) {
        settle_conventions(roster);
        reading = typed_count(text, roster->options.decimal_mark, &count);
    }
    if (reading == READING_AMBIGUOUS)
        return refuse(text,
                      "is ambiguous: the dot could mark thousands or decimals, and no other number "
                      "settles it; "
                      "write only the digits, or give --decimal-mark",
                      error);
    return reading == READING_SURE ? json_integer(count)
                                   : refuse(text, "is not a whole number of 0 or more", error);
}

static json_t *read_number(const SignalDefinition *signal, const char *text, GError **error)
{
    double number;
    gboolean is_misplaced_percentage = strchr(text, '%') && signal->maximum != 1;
    if (typed_decimal(text, &number) == READING_SURE && !is_misplaced_percentage && number >= 0 &&
        number <= signal->maximum)
        return json_real(number);
    g_autofree char *cause = g_strdup_printf(
        "is not a number from 0 to %g; leave the cell empty if it is unknown", signal->maximum);
    return refuse(text, cause, error);
}

static json_t *read_licence(const char *text, GError **error)
{
    if (g_utf8_strlen(text, -1) > MAX_LICENCE_CHARACTERS)
        return refuse(text, "is too long for a licence's SPDX id", error);
    const char *licence;
    if (typed_licence(text, &licence) != READING_SURE)
        return refuse(text,
                      "is not a licence that Assay knows; write its SPDX id, NOASSERTION for "
                      "another licence, or NONE",
                      error);
    return licence ? json_text(licence) : json_null();
}

/* What spreadsheets and databases write for an empty cell. */
static gboolean is_placeholder(const char *text)
{
    static const char *const placeholders[] = {"N/A", "n/a", "#N/A", "NULL", "\\N",
                                               "-",   "--",  "–",    "—",    "?"};
    return text_position(text, placeholders, G_N_ELEMENTS(placeholders)) >= 0;
}

/* Among claims these could be names: "nan" is a package, and "none" a way to authenticate. */
static gboolean says_unknown(const char *text, SignalType type)
{
    static const char *const words[] = {"null", "na", "nan", "nat", "nil", "unknown"};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return is_placeholder(text) || text_position(lower, words, G_N_ELEMENTS(words)) >= 0 ||
           (type != SIGNAL_TYPE_LICENSE && text_equal(lower, "none"));
}

/* JSON null when the cell says that it is unknown. */
static json_t *read_evidence(Roster *roster, const SignalDefinition *signal, const json_t *cell,
                             GError **error)
{
    g_autofree char *written = json_is_string(cell) ? NULL : json_write(cell, JSON_STYLE_COMPACT);
    const char *text = written ? written : json_string_value(cell);
    if (json_is_object(cell) || json_is_array(cell))
        return refuse(text, "is not a single value", error);
    if (says_unknown(text, signal->type))
        return json_null();

    gboolean flag;
    switch (signal->type) {
    case SIGNAL_TYPE_COUNT:
        return read_count(roster, text, json_is_number(cell), error);
    case SIGNAL_TYPE_NUMBER:
        return read_number(signal, text, error);
    case SIGNAL_TYPE_TIME:
        return read_time(roster, text, error);
    case SIGNAL_TYPE_FLAG:
        return typed_flag(text, &flag) == READING_SURE
                   ? json_boolean(flag)
                   : refuse(text, "is neither true nor false", error);
    default:
        return read_licence(text, error);
    }
}

static gboolean read_cell(Roster *roster, const char *column, const json_t *cell, RosterRow *row,
                          GError **error)
{
    static const SignalDefinition time_of_observation = {.type = SIGNAL_TYPE_TIME};
    static const SignalDefinition flag = {.type = SIGNAL_TYPE_FLAG};
    if (text_equal(column, HIDDEN)) {
        g_autoptr(json_t) is_hidden = read_evidence(roster, &flag, cell, error);
        row->is_hidden = json_is_true(is_hidden);
        return is_hidden != NULL;
    }
    const ClaimField *field = claim_field_find(column);
    if (field && is_placeholder(json_string_value(cell)))
        return TRUE;
    int id = field ? -1 : signal_find(column);
    g_autoptr(json_t) value =
        field ? claim_normalise(field, cell, error)
              : read_evidence(roster, id < 0 ? &time_of_observation : &signal_definitions[id], cell,
                              error);
    if (!value || json_is_null(value))
        return value != NULL;
    if (!field && id < 0)
        return instant_parse(json_string_value(value), &row->observed_at);
    json_object_set(field ? row->claims : row->signals, column, value);
    return TRUE;
}

/* "Total", "TOTAL:" or "Total (12)", as spreadsheets label the row that sums the others. */
static gboolean is_total_label(const char *text)
{
    static const char *const labels[] = {
        "total",          "totals", "grand-total",   "subtotal",      "sub-total", "sum",
        "average",        "totale", "total-general", "total-général", "totaal",    "gesamt",
        "gesamtergebnis", "summe",  "итого",         "合計",          "合计",      "總計",
        "总计",           "総計",   "小計",          "小计",          "平均",      "합계"};
    if (!text || strlen(text) > LONGEST_LABEL)
        return FALSE;
    g_autofree char *label = g_strndup(text, strcspn(text, "(:")), *slug = text_slug(label);
    for (size_t end = strlen(slug); end > 0 && strchr("-" G_CSET_DIGITS, slug[end - 1]); end--)
        slug[end - 1] = '\0';
    return text_position(slug, labels, G_N_ELEMENTS(labels)) >= 0;
}

/* An agent may be called Total, but it then has an address or an id. */
static gboolean is_total_row(const json_t *cells)
{
    static const char *const identifying[] = {"id",       "repo",        "homepage",
                                              "endpoint", "npm_package", "pypi_package"};
    const char *name = member_text(cells, "name");
    gboolean is_labelled =
        name ? is_total_label(name) : is_total_label(member_text(cells, "category"));
    for (size_t i = 0; i < G_N_ELEMENTS(identifying); i++) {
        const char *text = member_text(cells, identifying[i]);
        if (!name && is_total_label(text))
            is_labelled = TRUE;
        else if (text && !is_placeholder(text))
            return FALSE;
    }
    return is_labelled;
}

static gboolean on_row(const TableRow *source, gpointer data, GError **error)
{
    Roster *roster = data;
    if (is_total_row(source->cells)) {
        json_array_append_new(roster->options.total_lines, json_integer(source->line));
        return TRUE;
    }
    g_autoptr(json_t) claims = json_object();
    g_autoptr(json_t) signals = json_object();
    RosterRow row = {source, claims, signals};
    /* In the columns' own order, so that the order of a file's leaves no trace. */
    for (const char *const *column = roster->shape.columns; *column; column++) {
        const json_t *cell = member_get(source->cells, *column);
        if (cell && !read_cell(roster, *column, cell, &row, error))
            return table_row_blame(source, *column, error);
    }
    if (!member_get(claims, "name") && !member_get(claims, "repo") &&
        !member_get(claims, "homepage")) {
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT, "a row needs a name, a repo or a homepage");
        return table_row_blame(source, member_get(source->places, "name") ? "name" : NULL, error);
    }
    return roster->visit(&row, roster->data, error);
}

gboolean roster_each(FILE *file, const char *path, const RosterOptions *options,
                     RosterVisitor visit, gpointer data, json_t *unknown_columns, GError **error)
{
    g_auto(GStrv) columns = roster_columns();
    Roster roster = {
        file,     path,           {(const char *const *)columns, aliases, list_members},
        *options, .visit = visit, .data = data};
    gboolean is_read =
        table_file_each(file, path, &roster.shape, on_row, &roster, unknown_columns, error);
    for (const char *const *column = computed_columns; *column; column++)
        json_object_del(unknown_columns, *column);
    return is_read;
}
