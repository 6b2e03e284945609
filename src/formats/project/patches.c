#include "formats/project/patches.h"

#include "formats/project/document.h"
#include "record/package_name.h"

#include <string.h>

void patches_named_in(const json_t *document, PatchFound found, void *context)
{
    static const char *const sections[] = {
        "pnpm.patchedDependencies", "patchedDependencies", "resolutions", "dependencies",
        "devDependencies",          "optionalDependencies"};
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        const char *key;
        json_t *value;
        json_object_foreach(document_at(document, sections[i]), key, value) {
            const char *path = json_string_value(value);
            /* Yarn writes "patch:name@1.2#~/file". */
            if (path && !strstr(sections[i], "patched"))
                path = g_str_has_prefix(path, "patch:") ? strchr(path, '#') : NULL;
            g_autofree char *name = path ? g_strndup(key, npm_name_length(key)) : NULL;
            if (name)
                found(context, name, path + strspn(path, "#~/"));
        }
    }
}

char *patch_package_of(const char *file_name)
{
    const char *end = strchr(file_name, '+');
    if (end && *file_name == '@')
        end = strchr(end + 1, '+');
    return end && g_str_has_suffix(file_name, ".patch")
               ? g_strdelimit(g_strndup(file_name, (size_t)(end - file_name)), "+", '/')
               : NULL;
}
