#include "app/skills/path_index.h"

#include "app/skills/folders.h"
#include "base/text.h"
#include "formats/skills/member.h"
#include "rules/skills/skill_state.h"
#include "store/entry_query.h"

#include <stdlib.h>
#include <string.h>

struct PathIndex {
    App *app;
    json_t *ids; /* lists of ids, by every ending of every skill's paths */
};

char *skill_path_tidy(const char *path)
{
    g_auto(GStrv) parts = g_strsplit_set(path, "/\\", -1);
    GString *tidy = g_string_new(*path == '/' ? "/" : "");
    for (char **part = parts; *part; part++) {
        if (!**part || text_equal(*part, ".") || (!part[1] && is_manifest_name(*part)))
            continue;
        if (tidy->len > 0 && tidy->str[tidy->len - 1] != '/')
            g_string_append_c(tidy, '/');
        g_string_append(tidy, *part);
    }
    return g_string_free(tidy, FALSE);
}

static void add_endings(PathIndex *index, const char *path, const char *id)
{
    for (const char *ending = path; ending;
         ending = strchr(ending, '/') ? strchr(ending, '/') + 1 : NULL) {
        if (!member_get(index->ids, ending))
            member_set(index->ids, ending, json_array());
        json_t *ids = member_get(index->ids, ending);
        if (!json_list_has(ids, id))
            json_array_append_new(ids, json_string(id));
    }
}

static gboolean add_skill(Entry *entry, gpointer data, GError **error)
{
    PathIndex *index = data;
    g_autofree char *folder = NULL;
    if (!skill_folder(index->app, entry, &folder, error))
        return FALSE;
    if (folder)
        add_endings(index, folder, entry->id);
    const char *path = skill_origin(entry)->path;
    if (path && entry_claim(entry, "repo")) {
        g_autofree char *identity = skill_identity_in_repo(entry_claim(entry, "repo"), path);
        add_endings(index, identity, entry->id);
    }
    return TRUE;
}

PathIndex *path_index_new(App *app, GError **error)
{
    g_autoptr(PathIndex) index = g_new(PathIndex, 1);
    *index = (PathIndex){app, json_object()};
    EntryQuery query = {.include_private = TRUE, .kind = KIND_SKILL, .sort = SORT_ID};
    return entry_query_each(app->store, &query, add_skill, index, error) ? g_steal_pointer(&index)
                                                                         : NULL;
}

void path_index_free(PathIndex *index)
{
    if (!index)
        return;
    json_decref(index->ids);
    g_free(index);
}

const char *path_index_find(const PathIndex *index, const char *path, const char *repo,
                            const char *table_path, GError **error)
{
    g_autofree char *tidy = skill_path_tidy(path);
    g_autofree char *table_folder = g_path_get_dirname(table_path);
    g_autofree char *beside_table = g_build_filename(table_folder, tidy, NULL);
    g_autofree char *from_table = realpath(beside_table, NULL);
    g_autofree char *from_here = realpath(tidy, NULL);
    g_autofree char *in_repo = repo ? skill_identity_in_repo(repo, tidy) : NULL;

    const char *const readings[] = {in_repo, from_table, from_here, tidy};
    for (size_t i = 0; i < G_N_ELEMENTS(readings); i++) {
        const json_t *ids = readings[i] ? member_get(index->ids, readings[i]) : NULL;
        if (json_array_size(ids) == 1)
            return json_string_value(json_array_get(ids, 0));
        if (ids)
            return fail_null(
                error, ERROR_INPUT,
                "the path '%s' fits %zu skills, such as '%s' and '%s'; give more of it, or an id",
                path, json_array_size(ids), json_string_value(json_array_get(ids, 0)),
                json_string_value(json_array_get(ids, 1)));
    }
    return fail_null(error, ERROR_NOT_FOUND, "no skill has been imported from the path '%s'", path);
}
