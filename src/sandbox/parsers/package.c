#include "sandbox/parsers/package.h"

#include "sandbox/values.h"
#include "scan/package/package_scan.h"

#define MAX_PACKAGE_REPLY_BYTES (32 * MEBIBYTE)

static GVariant *run(GVariant *request, ChildMemory *memory)
{
    const char *recipe, *name;
    g_variant_get(request, "(&s&s@ay)", &recipe, &name, NULL);
    g_autoptr(GBytes) archive = variant_bytes_at(request, 2);
    g_autoptr(ReleaseContents) contents =
        package_scan_archive(*recipe ? child_scanner(memory, recipe) : NULL, archive, name);
    g_autoptr(json_t) json = release_contents_json(contents);
    return variant_of_json(json);
}

const Parser package_parser = {"package", "(ssay)", "s", MAX_PACKAGE_REPLY_BYTES, run};

ReleaseContents *release_contents_of_reply(GVariant *reply, GError **error)
{
    g_autoptr(json_t) json = json_parse(g_variant_get_string(reply, NULL), -1, NULL);
    g_autoptr(ReleaseContents) contents = release_contents_from_json(json);
    gboolean is_sound = contents->digest != NULL;
    for (guint i = 0; i < contents->findings->len; i++) {
        const Finding *finding = contents->findings->pdata[i];
        is_sound &= finding->rule && finding->file && finding->message && finding->excerpt;
    }
    return is_sound ? g_steal_pointer(&contents) : sandbox_refuse_reply(&package_parser, error);
}

ReleaseContents *sandbox_scan_package(Sandbox *sandbox, const Scanner *scanner, GBytes *archive,
                                      const char *name, GError **error)
{
    const json_t *recipe = scanner ? scanner_recipe(scanner) : NULL;
    g_autofree char *valid_name = g_utf8_make_valid(name, -1);
    GVariant *request =
        g_variant_new("(@ss@ay)", recipe ? variant_of_json(recipe) : g_variant_new_string(""),
                      valid_name, variant_of_gbytes(archive));
    g_autoptr(GError) fault = NULL;
    g_autoptr(GVariant) reply = sandbox_ask(
        sandbox, (SandboxRequest){&package_parser, request, member_number(recipe, "seconds", 0)},
        &fault);
    if (g_error_matches(fault, SANDBOX_ERROR, SANDBOX_CANNOT_START)) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return NULL;
    }
    ReleaseContents *contents = reply ? release_contents_of_reply(reply, &fault) : NULL;
    if (!contents) {
        contents = release_contents_new();
        contents->cause = g_strdup(fault->message);
    }
    return contents;
}
