#include "app/gate/reporting.h"

#include "app/admin/fields.h"
#include "app/company/remote.h"
#include "app/company/reports.h"
#include "base/text.h"

enum {
    NAME_CHARACTERS = 500
};

gboolean reporting_check(const GateRequest *request, GError **error)
{
    if (request->facts.lock_only || request->facts.export_path)
        return fail(error, ERROR_INPUT, "--report needs --registry or a data folder");
    return !request->only || fail(error, ERROR_INPUT, "a report must be of the whole project");
}

static json_t *shortened(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *short_text = text_shorten(valid, NAME_CHARACTERS);
    g_autofree char *trimmed = text_trim(short_text);
    return json_text(*trimmed ? trimmed : "?");
}

static json_t *item_json(const Item *item)
{
    json_t *files = json_array(), *targets = json_array();
    for (guint i = 0; i < MIN(item->places->len, LONGEST_FIELD_LIST); i++)
        json_array_append_new(files, shortened(g_array_index(item->places, Place, i).file));
    for (guint i = 0; i < MIN(item->targets->len, LONGEST_FIELD_LIST); i++)
        json_array_append_new(targets, json_text(item->targets->pdata[i]));
    return json_pack("{s:o, s:s, s:o, s:o, s:s*, s:s*, s:s*}", "name", shortened(item->name),
                     "kind", item_kinds[item->kind].name, "files", files, "targets", targets,
                     "purl", item->purl, "url", item->url, "digest", item->digest);
}

gboolean reporting_send(const Gate *gate, const char *name, GError **error)
{
    g_autoptr(json_t) report =
        json_pack("{s:s, s:s, s:[]}", "name", name, "reporter",
                  gate->request->is_home ? REPORTER_MACHINE : REPORTER_PROJECT, "items");
    for (guint i = 0; i < gate->report->items->len; i++) {
        const Item *item = gate->report->items->pdata[i];
        if (item->kind < ITEM_PINNED_KINDS && item->targets->len > 0)
            json_array_append_new(member_get(report, "items"), item_json(item));
    }
    const char *registry = gate->request->facts.registry_url;
    if (!registry && !gate->app->store)
        return fail(error, ERROR_UNAVAILABLE, "there is no registry to report to; give --registry");
    g_autoptr(json_t) taken =
        registry
            ? remote_ask(gate->app,
                         &(RemoteQuestion){registry, "/v1/reports", report, REPORT_TOKEN_VARIABLE},
                         error)
            : report_take(gate->app, "", report, error);
    g_prefix_error(error, "the report was not taken: ");
    if (taken)
        app_notice(gate->app, "reported as %s", name);
    return taken != NULL;
}
