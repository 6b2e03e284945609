#include "base/resource.h"
#include "web/route.h"

#include <string.h>

static const char *const content_types[][2] = {
    {".css", "text/css; charset=utf-8"},
    {".js", "text/javascript; charset=utf-8"},
    {".svg", "image/svg+xml"},
    {".json", "application/json"},
};

static Reply *get_file(Request *request, GError **error)
{
    const char *name = request_parameter(request, "name");
    g_autofree char *path = g_strconcat("static/", name, NULL);
    size_t length = 0;
    const char *content = strchr(name, '/') ? NULL : resource_get(path, &length);
    for (size_t i = 0; content && i < G_N_ELEMENTS(content_types); i++) {
        if (!g_str_has_suffix(name, content_types[i][0]))
            continue;
        Reply *reply = reply_bytes(content_types[i][1], g_bytes_new_static(content, length));
        reply_set_header(reply, "Cache-Control", "max-age=600");
        return reply;
    }
    return fail_null(error, ERROR_NOT_FOUND, "there is no such file");
}

const Route static_file_route = {"GET",    "/static/{name}",    "Styles, scripts and the icon",
                                 get_file, .is_exported = TRUE, .needs_no_store = TRUE};
