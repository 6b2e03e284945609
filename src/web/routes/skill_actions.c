/* What visitors do with a skill: download it, and report a view or a copied command. */
#include "app/find.h"
#include "app/skills/usage.h"
#include "base/text.h"
#include "rules/skills/package.h"
#include "rules/skills/skill_state.h"
#include "store/blob_store.h"
#include "view/entry_verdict.h"
#include "web/route.h"

static Entry *requested_skill(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    if (entry && !entry_is_skill(entry))
        return fail_null(error, ERROR_NOT_FOUND, "'%s' is not a skill", entry->id);
    return g_steal_pointer(&entry);
}

/* Not a robot, a browser's guess at the next click, or another site making its visitors ask. */
static gboolean is_by_a_person(const Request *request)
{
    const char *site = request_header(request, "sec-fetch-site");
    return request->client && !text_equal(request->method, "HEAD") &&
           usage_is_from_browser(request_header(request, "user-agent")) &&
           !request_header(request, "sec-purpose") && !request_header(request, "purpose") &&
           (!site || text_equal(site, "same-origin") || text_equal(site, "none"));
}

static gboolean count(Request *request, const Entry *entry, const UsageAction *action,
                      gboolean *counted, GError **error)
{
    *counted = FALSE;
    return !is_by_a_person(request) ||
           usage_count(request->app, entry->id, action, request->client, counted, error);
}

static Reply *download(Request *request, GError **error)
{
    g_autoptr(Entry) entry = requested_skill(request, error);
    if (!entry)
        return NULL;
    if (skill_download_obstacle(entry))
        return fail_null(error, ERROR_FORBIDDEN, "'%s' is not offered for download: %s", entry->id,
                         skill_download_obstacle(entry));
    if (entry_is_denied(request->app, entry, NULL))
        return fail_null(error, ERROR_FORBIDDEN,
                         "'%s' is not offered for download: this registry's policy rules it out",
                         entry->id);
    const LatestScan *scan = skill_latest_scan(entry);
    GBytes *zip = blob_get(request->app->store, scan->package, error);
    if (!zip)
        return NULL;

    gboolean counted;
    g_autoptr(GError) uncounted = NULL;
    if (!count(request, entry, usage_action_find("download"), &counted, &uncounted))
        app_notice(request->app, "a download was not counted: %s", uncounted->message);

    g_autofree char *name = skill_folder_name(scan->name);
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    g_autofree char *disposition =
        g_str_is_ascii(name) ? g_strdup_printf("attachment; filename=\"%s.zip\"", name)
                             : g_strdup_printf("attachment; filename*=UTF-8''%s.zip", escaped);
    Reply *reply = reply_bytes("application/zip", zip);
    reply_set_header(reply, "Content-Disposition", disposition);
    return reply;
}

const Route skill_download_route = {"GET",
                                    "/skills/{id}.zip",
                                    "A skill's scanned content, where its licence allows",
                                    download,
                                    .is_uncached = TRUE,
                                    .is_slow = TRUE,
                                    .is_costly = TRUE,
                                    .is_exported = TRUE};

static Reply *report_usage(Request *request, GError **error)
{
    g_autoptr(Entry) entry = requested_skill(request, error);
    g_autoptr(json_t) body = entry ? request_json(request, error) : NULL;
    if (!body)
        return NULL;
    const UsageAction *action = usage_action_find(member_text(body, "action"));
    if (!action || action == usage_action_find("download"))
        return fail_null(error, ERROR_INPUT, "the action is \"view\" or \"copy\"");
    gboolean counted;
    if (!count(request, entry, action, &counted, error))
        return NULL;
    g_autoptr(json_t) result = json_pack("{s:b}", "counted", counted);
    return reply_json(result);
}

const Route skill_usage_route = {
    "POST",       "/v1/skills/{id}/usage", "How a skill's page reports a view or a copied command",
    report_usage, .is_slow = TRUE,         .is_costly = TRUE};
