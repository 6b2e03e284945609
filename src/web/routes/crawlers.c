/* What search engines and language models read first. */
#include "base/resource.h"
#include "base/text.h"
#include "view/feeds/sitemap.h"
#include "web/route.h"

#include <string.h>

#define PLAIN_TEXT "text/plain; charset=utf-8"

static json_t *public_pages(void)
{
    json_t *pages = json_array();
    for (const Route *const *route = routes; *route; route++)
        if ((*route)->is_page && (*route)->is_exported && !strchr((*route)->pattern, '{'))
            json_array_append_new(pages, json_string((*route)->pattern));
    return pages;
}

static Reply *get_sitemap(Request *request, GError **error)
{
    const char *number = request_parameter(request, "number");
    gint64 part = SITEMAP_WHOLE;
    if (number && !g_ascii_string_to_signed(number, 10, 1, G_MAXINT32, &part, NULL))
        return fail_null(error, ERROR_NOT_FOUND, "the parts of the sitemap are numbered from 1");
    g_autoptr(json_t) pages = public_pages();
    g_autoptr(FILE) file = file_scratch(error);
    if (!file || !sitemap_write(request->app, pages, part, file, error))
        return NULL;
    answer_inputs_add_store(request->inputs);
    return reply_file("application/xml; charset=utf-8", g_steal_pointer(&file), error);
}

const Route sitemap_route = {
    .method = "GET",
    .pattern = "/sitemap.xml",
    .summary = "The address of every public page, or an index of the parts that hold them",
    .answer = get_sitemap,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

const Route sitemap_part_route = {
    .method = "GET",
    .pattern = "/sitemap-{number}.xml",
    .summary = "One part of a large sitemap",
    .answer = get_sitemap,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

/* Searches and comparisons have no end. The API stays open, since agents obey this file too. */
static Reply *get_robots(Request *request, G_GNUC_UNUSED GError **error)
{
    g_autoptr(GString) text = g_string_new("User-agent: *\n"
                                           "Disallow: /admin\n"
                                           "Disallow: /agents/*/dispute\n"
                                           "Disallow: /disputes/\n"
                                           "Disallow: /search?\n"
                                           "Disallow: /compare?\n"
                                           "Disallow: /skills/*.zip$\n");
    const char *site = settings_text(request->app->settings, "site.url");
    if (site)
        g_string_append_printf(text, "\nSitemap: %s/sitemap.xml\n", site);
    return reply_text(PLAIN_TEXT, text->str);
}

const Route robots_route = {
    .method = "GET",
    .pattern = "/robots.txt",
    .summary = "What crawlers should leave alone, and where the sitemap is",
    .answer = get_robots,
    .is_exported = TRUE,
};

static Reply *get_llms(Request *request, G_GNUC_UNUSED GError **error)
{
    g_autofree char *name = text_printable(settings_text(request->app->settings, "site.name"));
    g_autoptr(GString) text = g_string_new(resource_get("llms.txt", NULL));
    g_string_replace(text, "{url}", app_site_url(request->app), 0);
    g_string_replace(text, "{name}", name, 1);
    return reply_text(PLAIN_TEXT, text->str);
}

const Route llms_route = {
    .method = "GET",
    .pattern = "/llms.txt",
    .summary = "A short guide to this registry, for language models",
    .answer = get_llms,
    .is_exported = TRUE,
};
