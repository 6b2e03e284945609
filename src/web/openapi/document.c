/* /openapi.json, from the table of routes and the files in resources/openapi/. */
#include "base/resource.h"
#include "formats/yaml_tree.h"
#include "web/openapi/operation.h"
#include "web/openapi/shorthand.h"
#include "web/openapi/vocabulary.h"

#define FOLDER "openapi"

/* A file's `tag` goes to each of its operations, and its note to the list of tags. */
static void spread_tag(json_t *file, json_t *tags)
{
    json_t *tag = member_get(file, "tag");
    const char *key;
    json_t *operation;
    json_object_foreach(member_get(file, "operations"), key, operation)
        json_object_set(operation, "tag", member_get(tag, "name"));
    json_array_append(tags, tag);
    json_object_del(file, "tag");
}

static json_t *read_source(GError **error)
{
    g_autoptr(json_t) source = json_pack("{s:[]}", "tags");
    g_auto(GStrv) names = resource_list(FOLDER);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(FOLDER, *name, NULL);
        g_autoptr(json_t) file = yaml_tree_read(resource_get(path, NULL));
        if (!file)
            return fail_null(error, ERROR_UNAVAILABLE, "resources/%s is not valid YAML", path);
        spread_tag(file, member_get(source, "tags"));
        json_object_update_recursive(source, file);
    }
    return g_steal_pointer(&source);
}

static json_t *describe_paths(const json_t *source)
{
    json_t *paths = json_object();
    for (const Route *const *route = routes; *route; route++) {
        if (!member_get(paths, (*route)->pattern))
            member_set(paths, (*route)->pattern, json_object());
        g_autofree char *method = g_ascii_strdown((*route)->method, -1);
        member_set(member_get(paths, (*route)->pattern), method,
                   operation_describe(*route, source));
    }
    return paths;
}

static json_t *describe_schemas(const json_t *source)
{
    json_t *schemas = json_object(), *named = member_get(source, "schemas"), *shorthand;
    const char *name;
    json_object_foreach(named, name, shorthand)
        member_set(schemas, name, shorthand_expand(shorthand, named));
    vocabulary_add(schemas);
    return schemas;
}

static Reply *answer(Request *request, GError **error)
{
    g_autoptr(json_t) source = read_source(error);
    if (!source)
        return NULL;
    const Settings *settings = request->app->settings;
    const char *site = settings_text(settings, "site.url");
    json_t *info = member_get(source, "info");
    member_set_text(info, "title", settings_text(settings, "site.name"));
    member_set_text(info, "version", ASSAY_VERSION);
    g_autoptr(json_t) document = json_pack(
        "{s:s, s:O, s:[{s:s}], s:O, s:o, s:{s:o, s:o, s:O}}", "openapi", "3.1.0", "info", info,
        "servers", "url", site ? site : "/", "tags", member_get(source, "tags"), "paths",
        describe_paths(source), "components", "schemas", describe_schemas(source), "responses",
        operation_shared_responses(source), "securitySchemes", member_get(source, "security"));
    answer_inputs_add_store(request->inputs);
    return reply_json(document);
}

const Route openapi_route = {
    .method = "GET",
    .pattern = "/openapi.json",
    .summary = "The OpenAPI 3.1 description of every route",
    .answer = answer,
    .is_slow = TRUE,
    .is_exported = TRUE,
};
