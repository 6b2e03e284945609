#include "formats/registry_page.h"

#include "base/text.h"
#include "formats/json_stream.h"
#include "formats/mcp/message.h"
#include "formats/server_json.h"

void registry_page_free(RegistryPage *page)
{
    json_decref(page->versions);
    json_decref(page->rejects);
    g_free(page->next_cursor);
    g_free(page);
}

/* The row may not be JSON, so its name is sought as text. */
static void reject(RegistryPage *page, GBytes *row, const GError *cause)
{
    g_autoptr(GRegex) pattern =
        g_regex_new("\"name\"\\s*:\\s*\"([ !#-\\[\\]-~]{1,200})\"", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(pattern, g_bytes_get_data(row, NULL), (gssize)g_bytes_get_size(row), 0, 0,
                       &match, NULL);
    g_autofree char *name = g_match_info_matches(match) ? g_match_info_fetch(match, 1) : NULL;
    json_array_append_new(
        page->rejects,
        json_sprintf("%s: %s", name ? name : "a row without a name", cause->message));
}

static void take_row(RegistryPage *page, GBytes *text)
{
    size_t values = 0;
    g_autoptr(GError) cause = NULL;
    g_autoptr(json_t) row =
        mcp_json_parse(g_bytes_get_data(text, NULL), g_bytes_get_size(text), &values, &cause);
    json_t *version = row ? server_version_read(row, &cause) : NULL;
    if (version)
        json_array_append_new(page->versions, version);
    else
        reject(page, text, cause);
}

RegistryPage *registry_page_read(const char *text, size_t length)
{
    g_autoptr(FILE) file = length > 0 ? fmemopen((char *)text, length, "r") : NULL;
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    g_autoptr(json_t) frame = file ? json_stream_split(file, "servers", rows) : NULL;
    const json_t *servers = json_object_get(frame, "servers");
    if (!json_is_array(servers) && !json_is_null(servers))
        return NULL;

    const char *next = member_text(member_get(frame, "metadata"), "nextCursor");
    RegistryPage *page = g_new(RegistryPage, 1);
    *page = (RegistryPage){json_array(), json_array(), text_is_empty(next) ? NULL : g_strdup(next)};
    g_autoptr(Hasher) hasher = hasher_new();
    for (guint i = 0; i < rows->len; i++) {
        hasher_add(hasher, g_bytes_get_data(rows->pdata[i], NULL),
                   g_bytes_get_size(rows->pdata[i]));
        take_row(page, rows->pdata[i]);
    }
    page->rows = hasher_finish(hasher);
    return page;
}
