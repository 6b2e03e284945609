#include "view/badge/badge.h"

#include "base/text.h"
#include "rules/entry_document.h"
#include "rules/trust.h"
#include "view/entry_verdict.h"
#include "view/local_time.h"

/* The method defines no bands of good and bad, so a colour says only what kind of answer it is. */
#define MEASURED_COLOUR "1f5fbf"
#define WARNING_COLOUR "a85b00"
#define DENIED_COLOUR "b3261e"
#define NEUTRAL_COLOUR "6b7280"

enum {
    MAX_SITE_NAME_CHARACTERS = 40
};

static char *figure_of(const Entry *entry, BadgeKind kind)
{
    Trust trust = trust_of(entry);
    if (kind == BADGE_GRADE)
        return g_strdup(trust.grade->letter);
    if (trust_is_measured(entry))
        return g_strdup(text_tenths(trust.score).text);
    return g_strdup(trust.is_scored ? "no evidence yet" : "not scored");
}

Badge *badge_new(App *app, const Entry *entry, BadgeKind kind, AnswerInputs *inputs)
{
    g_autoptr(json_t) warnings = entry_warnings(entry);
    const char *caveat = "";
    const char *colour = trust_is_measured(entry) ? MEASURED_COLOUR : NEUTRAL_COLOUR;
    if (entry_is_denied(app, entry, inputs)) {
        caveat = ", do not use";
        colour = DENIED_COLOUR;
    } else if (entry->decided_state == STATE_LEGACY) {
        caveat = ", legacy";
        colour = NEUTRAL_COLOUR;
    } else if (json_array_size(warnings) > 0) {
        caveat = ", warning";
        colour = WARNING_COLOUR;
    }

    g_autofree char *printable = text_printable(settings_text(app->settings, "site.name"));
    g_autofree char *site = text_shorten(printable, MAX_SITE_NAME_CHARACTERS);
    g_autofree char *figure = figure_of(entry, kind);
    Instant observed_at = entry_observed_at(entry);
    gboolean is_observed = observed_at != INSTANT_UNKNOWN;

    Badge *badge = g_new0(Badge, 1);
    badge->label = g_strconcat(site, kind == BADGE_GRADE ? " evidence grade" : " trust", NULL);
    badge->value = g_strconcat(figure, caveat, NULL);
    badge->date = site_day(app, is_observed ? observed_at : entry->added_at);
    badge->colour = colour;
    badge->description =
        g_strdup_printf("%s: %s%s%s; %s on %s", badge->label, figure,
                        kind == BADGE_TRUST && trust_is_measured(entry) ? " of 100" : "", caveat,
                        is_observed ? "observed" : "listed", badge->date.text);
    return badge;
}

void badge_free(Badge *badge)
{
    g_free(badge->label);
    g_free(badge->value);
    g_free(badge->description);
    g_free(badge);
}

/* shields.io refuses members that it does not know, so these are only the long-standing ones. */
json_t *badge_for_shields(const Badge *badge)
{
    return json_pack("{s:i, s:o, s:o, s:s}", "schemaVersion", 1, "label", json_text(badge->label),
                     "message", json_sprintf("%s (%s)", badge->value, badge->date.text), "color",
                     badge->colour);
}
