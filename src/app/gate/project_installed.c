/* Which versions of a manifest's packages are installed, by the lock files beside or above it. */
#include "app/gate/project.h"

#include "base/text.h"
#include "formats/project/installed.h"

#include <string.h>

/* Borrowed; NULL when there is none or it cannot be read. All workspaces share one reading. */
static const json_t *read_once(Project *project, const char *folder, const InstalledFile *kind)
{
    g_autofree char *path = g_build_filename(folder, kind->name, NULL);
    g_autofree char *inner =
        project_excludes(project, path) ? NULL : project_resolve(project, path);
    if (inner && !json_object_get(project->installed, inner)) {
        g_autofree char *text = project_text(project, inner);
        g_autoptr(GError) error = NULL;
        json_t *installed = text ? kind->read(text, &error) : NULL;
        if (error)
            gaps_add(project->gaps, inner, "%s", error->message);
        json_object_set_new_nocheck(project->installed, inner, installed ? installed : json_null());
    }
    return inner ? member_get(project->installed, inner) : NULL;
}

/* npm gives a workspace the nearest copy at or above it. The others' copies all count. */
static void add_copies(json_t *found, const json_t *copies, const char *workspace)
{
    json_t *nearest = NULL, *copy;
    size_t i;
    json_array_foreach(copies, i, copy) {
        const char *folder = member_text(copy, "folder");
        if (!folder)
            json_array_append(found, copy);
        else if (g_str_has_prefix(workspace, folder) &&
                 (!nearest || strlen(folder) > strlen(member_text(nearest, "folder"))))
            nearest = copy;
    }
    json_array_append(found, nearest);
}

json_t *project_installed(Project *project, const char *manifest, const json_t *package)
{
    json_t *found = json_array();
    for (size_t length = strlen(manifest); length-- > 0 && json_array_size(found) == 0;) {
        if (length > 0 && manifest[length - 1] != '/')
            continue;
        g_autofree char *folder = g_strndup(manifest, length);
        for (const InstalledFile *kind = installed_files; kind->name; kind++)
            if (text_equal(kind->ecosystem, member_text(package, "ecosystem")))
                add_copies(
                    found,
                    member_get(read_once(project, folder, kind), member_text(package, "name")),
                    manifest + length);
    }
    return found;
}
