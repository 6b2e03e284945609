/* An inventory as CycloneDX 1.6, which has no type for a skill or an MCP server. */
#include "cli/gate/reports.h"

#include "record/package.h"

static void add_property(json_t *properties, const char *name, const char *value)
{
    if (value)
        json_array_append_new(properties, json_pack("{s:s+, s:o}", "name", "assay:", name, "value",
                                                    json_text(value)));
}

static json_t *properties_of(const Item *item)
{
    json_t *properties = json_array();
    add_property(properties, "kind", item_kinds[item->kind].name);
    add_property(properties, "verdict", policy_verdict_name(reasons_verdict(item->reasons)));
    add_property(properties, "entry", item->id);
    for (guint i = 0; i < item->reasons->len; i++)
        add_property(properties, "reason",
                     why_definitions[g_array_index(item->reasons, Reason, i).why].code);
    for (guint i = 0; i < item->places->len; i++)
        add_property(properties, "file", g_array_index(item->places, Place, i).file);
    return properties;
}

static const char *type_of(const Item *item, const Package *package)
{
    if (package && package->ecosystem == PACKAGE_IMAGE)
        return "container";
    if (item->kind == ITEM_PACKAGE)
        return "library";
    return item->kind == ITEM_SETTING || item->kind == ITEM_INSTRUCTIONS ? "data" : "application";
}

static void describe_component(json_t *component, const Item *item)
{
    g_autoptr(Package) package = item->purl ? package_from_purl(item->purl) : NULL;
    member_set_text(component, "type", type_of(item, package));
    if (package)
        member_set_text(component, "purl", item->purl);
    if (package && package_exact_version(package))
        member_set_text(component, "version", package_exact_version(package));
    if (item->digest && item->kind == ITEM_SKILL)
        member_set(component, "hashes",
                   json_pack("[{s:s, s:s}]", "alg", "SHA-256", "content", item->digest));
}

static void add_item(json_t *bom, const Item *item, guint number)
{
    json_t *thing = json_pack("{s:o, s:o, s:o}", "bom-ref", json_sprintf("item-%u", number), "name",
                              json_text(item->name), "properties", properties_of(item));
    if (item->url && item->kind == ITEM_SERVER) {
        g_autofree char *address = g_uri_escape_string(item->url, ":/@!$&'()*+,;=%[]", FALSE);
        member_set(thing, "endpoints", json_pack("[s]", address));
        add_property(member_get(thing, "properties"), "bridge", item->purl);
        json_array_append_new(member_get(bom, "services"), thing);
    } else {
        describe_component(thing, item);
        json_array_append_new(member_get(bom, "components"), thing);
    }
}

json_t *gate_report_cyclonedx(const Report *report, const char *name, Instant now)
{
    g_autofree char *serial = g_uuid_string_random();
    json_t *metadata =
        json_pack("{s:o, s:{s:[{s:s, s:s, s:s}]}, s:{s:s, s:o}}", "timestamp", json_instant(now),
                  "tools", "components", "type", "application", "name", "assay", "version",
                  ASSAY_VERSION, "component", "type", "application", "name", json_text(name));
    json_t *bom = json_pack("{s:s, s:s, s:s+, s:i, s:o, s:[], s:[]}", "bomFormat", "CycloneDX",
                            "specVersion", "1.6", "serialNumber", "urn:uuid:", serial, "version", 1,
                            "metadata", metadata, "components", "services");
    for (guint i = 0; i < report->items->len; i++) {
        const Item *item = report->items->pdata[i];
        if (item->kind < ITEM_PINNED_KINDS)
            add_item(bom, item, i + 1);
        else
            member_set(bom, "compositions", json_pack("[{s:s}]", "aggregate", "incomplete"));
    }
    return bom;
}
