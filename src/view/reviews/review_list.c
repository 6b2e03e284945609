#include "view/reviews/review_list.h"

#include "app/find.h"
#include "app/reviews/versions.h"
#include "rules/reviews/review_axis.h"

json_t *review_summary(const App *app, const Entry *entry)
{
    RuleContext context = app_rule_context(app);
    json_t *summary = axis_describe(&review_axis, entry, &context);
    if (summary) {
        member_set_text(summary, "slug", entry->id);
        member_set_text(summary, "name", entry_name(entry));
    }
    return summary;
}

json_t *review_list(App *app, const ReviewQuery *query, GError **error)
{
    g_autoptr(Store) past = NULL;
    if (!find_past_store(app, &past, error))
        return NULL;
    g_autoptr(GPtrArray) entries = review_store_page(past ? past : app->store, query, error);
    json_t *reviews = entries ? json_array() : NULL;
    for (guint i = 0; entries && i < entries->len; i++)
        json_array_append_new(reviews, review_summary(app, entries->pdata[i]));
    return reviews;
}

json_t *review_version_summary(const Entry *entry, const json_t *version)
{
    json_t *summary = json_object();
    members_copy(summary, version, "version", "sha256", "score", "tier", "publisher", "imported",
                 "reviewed_at", "published_at");
    member_set(summary, "current",
               json_boolean(entry_review(entry) &&
                            member_integer(version, "version", 0) == entry_review(entry)->version));
    g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
    member_set_printf(summary, "scorecard_url", "/data/scorecards/%s/%" G_GINT64_FORMAT ".json", id,
                      member_integer(version, "version", 0));
    return summary;
}

json_t *review_version_list(App *app, const Entry *entry, GError **error)
{
    json_t *versions = review_versions(app, entry, NULL, error);
    for (size_t i = 0; i < json_array_size(versions); i++)
        json_array_set_new(versions, i, review_version_summary(entry, json_array_get(versions, i)));
    return versions;
}
