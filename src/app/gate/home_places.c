#include "app/gate/home_places.h"

#include "app/gate/tree.h"
#include "base/text.h"
#include "formats/project/home_files.h"

#include <stdlib.h>
#include <string.h>

static void home_place_clear(gpointer data)
{
    g_free(((HomePlace *)data)->path);
}

static gboolean is_within(const char *path, const char *folder)
{
    return text_equal(path, folder) || path_is_below(path, folder);
}

/* Without its first slash; NULL unless it exists, and is not the usual one. The caller frees. */
static char *moved_by(const HomeMover *mover, const char *home)
{
    const char *value = g_getenv(mover->variable);
    if (text_is_empty(value))
        return NULL;
    gboolean is_from_home = g_str_has_prefix(value, "~/");
    g_autofree char *given = g_build_filename(is_from_home ? home : "",
                                              value + (is_from_home ? 1 : 0), mover->below, NULL);
    g_autofree char *usual = g_build_filename(home, mover->usual, NULL);
    g_autofree char *real = realpath(given, NULL), *real_usual = realpath(usual, NULL);
    return real && !text_equal(real, real_usual) ? g_strdup(real + 1) : NULL;
}

GArray *home_places_find(const char *folder, char **root)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(HomePlace));
    g_array_set_clear_func(places, home_place_clear);
    g_autofree char *home = realpath(folder, NULL), *own = realpath(g_get_home_dir(), NULL);
    g_array_append_vals(places, &(HomePlace){g_strdup(home ? home + 1 : ""), ""}, 1);
    g_autofree char *top = g_strdup(home ? home + 1 : "");
    for (const HomeMover *mover = home_movers; home && text_equal(home, own) && mover->variable;
         mover++) {
        HomePlace place = {moved_by(mover, home), mover->usual};
        if (!place.path)
            continue;
        g_array_append_val(places, place);
        while (!path_is_below(place.path, top)) {
            g_autofree char *inner = top;
            top = path_parent(inner);
        }
    }
    for (guint i = 0; *top && i < places->len; i++) {
        char *path = g_array_index(places, HomePlace, i).path, *rest = path + strlen(top);
        rest += *rest == '/';
        memmove(path, rest, strlen(rest) + 1);
    }
    *root = home ? g_strconcat("/", top, NULL) : g_strdup(folder);
    return places;
}

static const ClientFile *file_within(const HomePlace *place, const char *path,
                                     size_t *folder_length)
{
    const char *rest = path + strlen(place->path);
    g_autofree char *usual = path_join(place->usual, rest + (*rest == '/'));
    size_t length = 0;
    const ClientFile *row = home_file_of(usual);
    if (!row)
        row = client_file_of(usual, &length);
    size_t after_folder = strlen(usual) - length + (length == 0);
    *folder_length = length >= strlen(place->usual) && after_folder <= strlen(path)
                         ? strlen(path) - after_folder
                         : 0;
    return row;
}

const ClientFile *home_places_file_of(const GArray *places, const char *path, size_t *folder_length)
{
    const ClientFile *row = NULL;
    for (guint i = places->len; !row && i-- > 0;)
        if (is_within(path, g_array_index(places, HomePlace, i).path))
            row = file_within(&g_array_index(places, HomePlace, i), path, folder_length);
    /* A marketplace in a home folder only offers plugins. */
    return row && row->holds == HOLDS_MARKETPLACE ? NULL : row;
}
