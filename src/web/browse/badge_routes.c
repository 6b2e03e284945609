#include "app/find.h"
#include "store/entry_store.h"
#include "view/badge/badge.h"
#include "web/route.h"

static Reply *reply_badge(const Request *request, const char *id, BadgeKind kind, gboolean as_image,
                          GError **error)
{
    g_autoptr(Entry) entry = find_public_entry(request->app, id, error);
    if (!entry)
        return NULL;
    RuleContext rules = app_rule_context(request->app);
    answer_inputs_add_entry(request->inputs, entry, &rules);
    g_autoptr(Badge) badge = badge_new(request->app, entry, kind, request->inputs);
    g_autofree char *image = as_image ? badge_svg(badge) : NULL;
    g_autoptr(json_t) data = as_image ? NULL : badge_for_shields(badge);
    return as_image ? reply_text("image/svg+xml; charset=utf-8", image) : reply_json(data);
}

/* An id may itself end in -grade. It has this address only while the shorter id is unused, so that
 * no newcomer can put its own score in another's README. */
static Reply *reply_grade(const Request *request, gboolean as_image, GError **error)
{
    const char *id = request_parameter(request, "id");
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(request->app->store, id, &entry, error))
        return NULL;
    if (entry)
        return reply_badge(request, id, BADGE_GRADE, as_image, error);

    answer_inputs_add_name(request->inputs, id);
    g_autofree char *whole_id = g_strconcat(id, GRADE_BADGE_ENDING, NULL);
    Reply *reply = reply_badge(request, whole_id, BADGE_TRUST, as_image, NULL);
    return reply ? reply : reply_badge(request, id, BADGE_GRADE, as_image, error);
}

static Reply *trust_image(Request *request, GError **error)
{
    return reply_badge(request, request_parameter(request, "id"), BADGE_TRUST, TRUE, error);
}

const Route trust_badge_route = {
    "GET",       "/badge/{id}.svg",   "A badge with the trust score and its date",
    trust_image, .is_exported = TRUE, .is_brief = TRUE,
};

static Reply *grade_image(Request *request, GError **error)
{
    return reply_grade(request, TRUE, error);
}

const Route grade_badge_route = {
    "GET",       "/badge/{id}-grade.svg", "A badge with the evidence grade and its date",
    grade_image, .is_exported = TRUE,     .is_brief = TRUE,
};

static Reply *trust_data(Request *request, GError **error)
{
    return reply_badge(request, request_parameter(request, "id"), BADGE_TRUST, FALSE, error);
}

const Route trust_shield_route = {
    "GET",      "/badge/{id}.json",  "The trust badge as a shields.io endpoint",
    trust_data, .is_exported = TRUE, .is_brief = TRUE,
};

static Reply *grade_data(Request *request, GError **error)
{
    return reply_grade(request, FALSE, error);
}

const Route grade_shield_route = {
    "GET",      "/badge/{id}-grade.json", "The grade badge as a shields.io endpoint",
    grade_data, .is_exported = TRUE,      .is_brief = TRUE,
};

/* These two say {entry}, not {id}, so that an export holds only those that a page links to. */
static Reply *plain_trust_image(Request *request, GError **error)
{
    return reply_badge(request, request_parameter(request, "entry"), BADGE_TRUST, TRUE, error);
}

const Route plain_trust_badge_route = {
    "GET",
    "/badge/trust/{entry}.svg",
    "The trust badge, also of an id that ends in -grade",
    plain_trust_image,
    .is_exported = TRUE,
    .is_brief = TRUE,
};

static Reply *plain_trust_data(Request *request, GError **error)
{
    return reply_badge(request, request_parameter(request, "entry"), BADGE_TRUST, FALSE, error);
}

const Route plain_trust_shield_route = {
    "GET",
    "/badge/trust/{entry}.json",
    "The same as a shields.io endpoint",
    plain_trust_data,
    .is_exported = TRUE,
    .is_brief = TRUE,
};
