#include "view/feeds/sitemap.h"

#include "store/entry_query.h"
#include "store/sitemap_store.h"

#define OPENING(element)                                                                           \
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<" element                                        \
    " xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n"

typedef struct {
    FILE *out;
    const char *site; /* escaped */
} Sitemap;

static void write_entry(const char *id, Instant changed_at, gpointer data)
{
    const Sitemap *map = data;
    g_autofree char *escaped = g_uri_escape_string(id, NULL, FALSE);
    fprintf(map->out, "<url><loc>%s/agents/%s</loc>", map->site, escaped);
    if (changed_at != INSTANT_UNKNOWN)
        fprintf(map->out, "<lastmod>%s</lastmod>", instant_rfc3339(changed_at).text);
    fputs("</url>\n", map->out);
}

static gboolean write_addresses(Sitemap *map, Store *store, const json_t *pages, gint64 first,
                                gint64 end, GError **error)
{
    gint64 page_count = (gint64)json_array_size(pages);
    fputs(OPENING("urlset"), map->out);
    for (; first < MIN(end, page_count); first++)
        fprintf(map->out, "<url><loc>%s%s</loc></url>\n", map->site,
                json_string_value(json_array_get(pages, (size_t)first)));
    if (!public_entries_each_change(store, first - page_count, end - first, write_entry, map,
                                    error))
        return FALSE;
    fputs("</urlset>\n", map->out);
    return TRUE;
}

static void write_index(const Sitemap *map, gint64 parts)
{
    fputs(OPENING("sitemapindex"), map->out);
    for (gint64 part = 1; part <= parts; part++)
        fprintf(map->out, "<sitemap><loc>%s/sitemap-%" G_GINT64_FORMAT ".xml</loc></sitemap>\n",
                map->site, part);
    fputs("</sitemapindex>\n", map->out);
}

gboolean sitemap_write(App *app, const json_t *pages, gint64 part, FILE *out, GError **error)
{
    const char *url = settings_text(app->settings, "site.url");
    if (!url)
        return fail(error, ERROR_NOT_FOUND, "a sitemap needs the setting site.url");
    gint64 entries;
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    if (!moment || !entry_query_count(app->store, &(EntryQuery){0}, &entries, error))
        return FALSE;
    gint64 size = settings_integer(app->settings, "sitemap.max_urls");
    gint64 parts = ((gint64)json_array_size(pages) + entries + size - 1) / size;
    if (part != SITEMAP_WHOLE && (part > parts || parts == 1))
        return fail(error, ERROR_NOT_FOUND, "the sitemap has no such part; see /sitemap.xml");

    g_autofree char *site = g_markup_escape_text(url, -1);
    Sitemap map = {out, site};
    if (part == SITEMAP_WHOLE && parts > 1) {
        write_index(&map, parts);
        return TRUE;
    }
    gint64 first = MAX(part - 1, 0) * size;
    return write_addresses(&map, app->store, pages, first, first + size, error);
}
