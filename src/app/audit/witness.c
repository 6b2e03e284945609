#include "app/audit/witness.h"

#include "app/data_folder.h"
#include "base/file.h"
#include "base/text.h"
#include "store/publication_store.h"

#include <glib/gstdio.h>

gboolean witness_check(App *app, GError **error)
{
    g_autofree char *path = app_path(app, WITNESS_FILE);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return TRUE;
    char *digest;
    gint64 number = g_ascii_strtoll(text, &digest, 10);
    g_autoptr(json_t) publication = NULL;
    return publication_get(app->store, number, &publication, error) &&
           (text_equal(member_text(publication, "digest"), g_strstrip(digest)) ||
            fail(error, ERROR_CONFLICT,
                 "publication %" G_GINT64_FORMAT ": it was made from this folder, and the database "
                 "no longer has it; restore a backup, or delete %s to accept the loss",
                 number, path));
}

void witness_note_latest(App *app)
{
    g_autofree char *path = app_path(app, WITNESS_FILE);
    g_autoptr(json_t) latest = NULL;
    g_autoptr(GError) cause = NULL;
    if (witness_check(app, &cause) &&
        publication_get(app->store, PUBLICATION_LATEST, &latest, &cause) && latest) {
        g_autofree char *text =
            g_strdup_printf("%" G_GINT64_FORMAT " %s\n", member_integer(latest, "number", 0),
                            member_text(latest, "digest"));
        if (file_replace(path, text, -1, 0600, &cause))
            return;
    }
    if (cause)
        app_notice(app, "%s", cause->message);
}

void witness_start_again(App *app)
{
    g_autofree char *path = app_path(app, WITNESS_FILE);
    if (!witness_check(app, NULL) && g_unlink(path) == 0)
        app_notice(app, "later publications were made from this folder, and are not restored");
    witness_note_latest(app);
}
