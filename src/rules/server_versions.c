#include "rules/server_versions.h"

#include "base/text.h"
#include "record/version.h"
#include "rules/axis.h"

#include <string.h>

int server_version_compare(const char *a, const char *b)
{
    if (!version_is_valid(PACKAGE_NPM, a) && !version_is_valid(PACKAGE_NPM, b))
        return 0;
    return version_compare(PACKAGE_NPM, a, b);
}

static gboolean is_later(const json_t *a, const json_t *b)
{
    int order = json_is_false(json_object_get(b, "is_latest")) -
                json_is_false(json_object_get(a, "is_latest"));
    if (order == 0)
        order = server_version_compare(member_text(a, "version"), member_text(b, "version"));
    if (order != 0)
        return order > 0;
    Instant a_time = member_instant(a, "published_at");
    Instant b_time = member_instant(b, "published_at");
    return a_time != b_time ? a_time > b_time
                            : strcmp(member_text(a, "version"), member_text(b, "version")) > 0;
}

const json_t *latest_version(const json_t *versions)
{
    const json_t *latest = NULL;
    for (size_t i = 0; i < json_array_size(versions); i++) {
        const json_t *version = json_array_get(versions, i);
        if (!text_equal(member_text(version, "status"), STATUS_DELETED) &&
            (!latest || is_later(version, latest)))
            latest = version;
    }
    return latest;
}

static json_t *describe(G_GNUC_UNUSED const void *state, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    const char *name = entry_claim(entry, "registry_name");
    if (!name)
        return NULL;
    g_autofree char *escaped = g_uri_escape_string(name, NULL, FALSE);
    json_t *described =
        json_pack("{s:s, s:s?, s:s?}", "name", name, "latest", entry_claim(entry, "version"),
                  "status", entry_claim(entry, "registry_status"));
    member_set_printf(described, "versions_url", "/v0.1/servers/%s/versions", escaped);
    return described;
}

static json_t *summarise(const Row *row)
{
    if (!row_is_about(row, TOPIC_SERVER_VERSION))
        return NULL;
    return message_new(N_("[server_version] Version %s is %s"),
                       member_text(member_get(row->body, "server"), "version"),
                       member_text(row->body, "status"));
}

const Axis mcp_registry_axis = {"mcp_registry", .describe = describe, .summarise = summarise};
