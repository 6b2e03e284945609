#include "formats/policy/values.h"

#include "base/text.h"
#include "formats/typed_number.h"
#include "rules/battery/verification.h"
#include "rules/trust.h"

#include <string.h>

#define HIGHEST_TRUST 100
#define LONGEST_AGE_DAYS 36500

#define LONGEST_SHOWN 60

gboolean policy_refuse_name(const char *what, const char *name, const char *const *known,
                            GError **error)
{
    g_autofree char *shown = text_shorten(name, LONGEST_SHOWN);
    g_autofree char *all = g_strjoinv(", ", (char **)known);
    const char *nearest = text_nearest(shown, known);
    if (nearest)
        return fail(error, ERROR_INPUT, "there is no %s '%s'; did you mean '%s'?", what, shown,
                    nearest);
    return fail(error, ERROR_INPUT, "there is no %s '%s'; there are %s", what, shown, all);
}

GStrv policy_list(const char *value)
{
    g_autofree char *plain = g_utf8_normalize(value, -1, G_NORMALIZE_NFKC);
    g_auto(GStrv) parts = g_regex_split_simple("[][,;|\\s\"'“”‘’]+", plain, 0, 0);
    g_autoptr(GStrvBuilder) items = g_strv_builder_new();
    for (char **part = parts; *part; part++)
        if (**part)
            g_strv_builder_add(items, *part);
    return g_strv_builder_end(items);
}

static gboolean read_choice(const char *value, const char *const *names, size_t count,
                            double *limit, GError **error)
{
    g_autofree char *word = g_strdelimit(g_strdup(value), "- ", '_');
    g_autoptr(GString) choices = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        if (g_ascii_strcasecmp(word, names[i]) == 0) {
            *limit = (double)i;
            return TRUE;
        }
        g_string_append_printf(choices, "%s%s", i > 0 ? ", " : "", names[i]);
    }
    return fail(error, ERROR_INPUT, "must be one of %s", choices->str);
}

static gboolean read_trust(const char *value, double *limit, GError **error)
{
    /* The score is out of 100, so 60% is 60. */
    g_autofree char *number = g_strchomp(g_strndup(value, strcspn(value, "%")));
    const char *percent = strchr(value, '%');
    if ((percent && percent[1]) || typed_decimal(number, limit) != READING_SURE ||
        !(*limit >= 0 && *limit <= HIGHEST_TRUST))
        return fail(error, ERROR_INPUT, "must be a number from 0 to %d", HIGHEST_TRUST);
    return TRUE;
}

static gboolean read_grade(const char *value, double *limit, GError **error)
{
    g_autoptr(GPtrArray) letters = g_ptr_array_new();
    for (const Grade *grade = grades; grade->letter; grade++)
        g_ptr_array_add(letters, (char *)grade->letter);
    return read_choice(value, (const char *const *)letters->pdata, letters->len, limit, error);
}

static gboolean read_states(const char *value, double *limit, GError **error)
{
    g_auto(GStrv) names = policy_list(value);
    unsigned accepted = 0;
    for (char **name = names; *name; name++) {
        State state;
        if (!state_parse(*name, &state, NULL) || state < STATE_LISTED || state > STATE_LEGACY)
            return fail(error, ERROR_INPUT, "must list some of listed, verified, warning, legacy");
        accepted |= 1U << state;
    }
    if (!accepted)
        return fail(error, ERROR_INPUT, "needs at least one state");
    /* A verified entry is a listed one with more to show. */
    if (accepted & (1U << STATE_LISTED))
        accepted |= 1U << STATE_VERIFIED;
    *limit = accepted;
    return TRUE;
}

static gboolean read_verification(const char *value, double *limit, GError **error)
{
    return read_choice(value, verification_status_names, VERIFICATION_STATUS_COUNT, limit, error);
}

static gboolean read_tier(const char *value, double *limit, GError **error)
{
    if (!read_choice(value, tier_risk_names + RISK_CLEAR, RISK_DANGEROUS, limit, error))
        return FALSE;
    *limit += RISK_CLEAR;
    return TRUE;
}

/* 0 for a unit that is not known. */
static gint64 seconds_in(const char *unit)
{
    static const struct {
        const char *names[4];
        gint64 seconds;
    } units[] = {{{"", "d", "day", "days"}, DAY_SECONDS},
                 {{"h", "hrs", "hour", "hours"}, HOUR_SECONDS},
                 {{"w", "wks", "week", "weeks"}, 7 * DAY_SECONDS}};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (text_position(unit, units[i].names, G_N_ELEMENTS(units[i].names)) >= 0)
            return units[i].seconds;
    return 0;
}

static gboolean read_age(const char *value, double *limit, GError **error)
{
    g_autofree char *plain = text_fold(value);
    size_t digits = strspn(plain, "0123456789");
    gint64 unit = seconds_in(g_strchug(plain + digits));
    g_autofree char *number = g_strndup(plain, digits);
    *limit = g_ascii_strtod(number, NULL) * (double)unit;
    if (*limit <= 0 || *limit > LONGEST_AGE_DAYS * DAY_SECONDS)
        return fail(error, ERROR_INPUT,
                    "must be a whole number of hours, days or weeks, such as 30 days");
    return TRUE;
}

static gboolean read_severity(const char *value, double *limit, GError **error)
{
    const char *names[SEVERITY_COUNT + 1] = {"none"};
    for (int severity = 0; severity < SEVERITY_COUNT; severity++)
        names[severity + 1] = severity_name((Severity)severity);
    /* GitHub and npm call it moderate. */
    if (g_ascii_strcasecmp(value, "moderate") == 0)
        value = severity_name(SEVERITY_MEDIUM);
    if (!read_choice(value, names, G_N_ELEMENTS(names), limit, error))
        return FALSE;
    *limit += SEVERITY_NONE;
    return TRUE;
}

static gboolean read_flag(const char *value, double *limit, GError **error)
{
    static const char *const names[] = {"false", "true"};
    return read_choice(value, names, G_N_ELEMENTS(names), limit, error);
}

const DemandKey demand_keys[DEMAND_COUNT] = {
    [DEMAND_TRUST] = {"min_trust", read_trust},
    [DEMAND_GRADE] = {"min_grade", read_grade},
    [DEMAND_STATES] = {"states", read_states},
    [DEMAND_VERIFICATION] = {"verification", read_verification},
    [DEMAND_TIER] = {"max_tier", read_tier},
    [DEMAND_AGE] = {"max_evidence_age", read_age},
    [DEMAND_FINDING] = {"max_finding", read_severity},
    [DEMAND_ADVISORY] = {"max_advisory", read_severity},
    [DEMAND_DEPENDENCY_ADVISORY] = {"max_dependency_advisory", read_severity},
    [DEMAND_ALLOWED] = {"only_allowed", read_flag},
};
