#include "base/text.h"
#include "store/publication_store.h"
#include "view/data_files.h"
#include "web/route.h"

enum {
    DEFAULT_LIMIT = 20,
    MAX_LIMIT = 100,
};

static gboolean read_number(const char *text, gint64 *number, GError **error)
{
    *number = PUBLICATION_LATEST;
    return !text || text_equal(text, "latest") ||
           g_ascii_string_to_signed(text, 10, 1, G_MAXINT64, number, NULL) ||
           fail(error, ERROR_INPUT, "a publication is named by its number, or as 'latest'");
}

static Reply *list_publications(Request *request, GError **error)
{
    int limit;
    gint64 number;
    if (!request_limit(request, DEFAULT_LIMIT, MAX_LIMIT, &limit, error) ||
        !read_number(request_query(request, "cursor"), &number, error))
        return NULL;
    json_t *keys = public_keys_list(request->app->store, error);
    if (!keys)
        return NULL;

    g_autoptr(json_t) page =
        json_pack("{s:[], s:n, s:o}", "publications", "next_cursor", "keys", keys);
    for (int i = 0; i < limit && number > 0; i++) {
        json_t *publication = NULL;
        if (!publication_get(request->app->store, number, &publication, error))
            return NULL;
        number = member_integer(publication, "number", 0) - 1;
        if (publication)
            json_array_append_new(member_get(page, "publications"), publication);
    }
    if (number > 0)
        member_set_printf(page, "next_cursor", "%" G_GINT64_FORMAT, number);
    return reply_json(page);
}

const Route publications_route = {
    "GET",
    "/v1/publications",
    "The signed manifests, newest first, and the public keys; takes limit and cursor",
    list_publications,
};

static Reply *get_publication(Request *request, GError **error)
{
    gint64 number;
    if (!read_number(request_parameter(request, "number"), &number, error))
        return NULL;
    g_autoptr(FILE) file = file_scratch(error);
    if (!file || !write_publication(request->app, number, file, error))
        return NULL;
    return reply_file("application/json", g_steal_pointer(&file), error);
}

const Route publication_route = {
    "GET",
    "/v1/publications/{number}",
    "One publication, or the latest, with its entries",
    get_publication,
    .is_slow = TRUE,
    .is_costly = TRUE,
};
