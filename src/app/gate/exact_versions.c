#include "app/gate/exact_versions.h"

#include "app/gate/releases.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/project/version_edit.h"

#include <glib/gstdio.h>

#define MAX_EDITED_BYTES MEBIBYTE

static gboolean floats_in_declaration(const Use *use, const PinnedPackage *pinned)
{
    const GPtrArray *declared = use->configured ? use->configured->launch->packages : NULL;
    if (!declared || use->is_ignored || !pinned->is_launched || package_is_fixed(pinned->package))
        return FALSE;
    for (guint i = 0; i < declared->len; i++)
        if (text_equal(((const Package *)declared->pdata[i])->name, pinned->package->name))
            return TRUE;
    return FALSE;
}

gboolean use_can_be_made_exact(const Use *use)
{
    for (guint i = 0; !use->release_unread && i < use->pin->packages->len; i++)
        if (floats_in_declaration(use, use->pin->packages->pdata[i]))
            return TRUE;
    return FALSE;
}

static gboolean write_version(const Gate *gate, const Use *use, const Package *asked,
                              const char *version, GError **error)
{
    g_autofree char *place = tree_place(gate->project->tree, use->file, error);
    g_autoptr(GBytes) bytes = place ? file_read(place, MAX_EDITED_BYTES, error) : NULL;
    if (!bytes)
        return FALSE;
    g_autoptr(GString) text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    gboolean is_edited =
        declared_version_write(text, &use->row, use->file, use->label, asked, version);
    GStatBuf status = {.st_mode = 0644};
    (void)g_stat(place, &status);
    if (is_edited &&
        !file_replace(place, text->str, (gssize)text->len, (int)(status.st_mode & 0777), error))
        return FALSE;
    app_notice(gate->app,
               is_edited ? "%s: %s is now fixed at %s" : "%s: give %s the version %s by hand",
               use->key, asked->name, version);
    return TRUE;
}

gboolean use_write_exact_versions(const Gate *gate, const Use *use, GError **error)
{
    for (guint i = 0; i < use->pin->packages->len; i++) {
        const PinnedPackage *pinned = use->pin->packages->pdata[i];
        const Release *release = floats_in_declaration(use, pinned)
                                     ? releases_resolve(gate->releases, pinned->package)
                                     : NULL;
        if (release &&
            !write_version(gate, use, pinned->package,
                           pinned->package->ecosystem == PACKAGE_IMAGE ? release->digest
                                                                       : release->package->version,
                           error))
            return FALSE;
    }
    return TRUE;
}
