#include "view/page.h"

#include "base/text.h"
#include "store/read_memory.h"
#include "view/catalogue.h"
#include "view/local_time.h"
#include "view/ordered.h"
#include "view/template.h"

enum {
    USUAL_PAGE_BYTES = 30 * 1024
};

const NavLink leaderboard_link = {N_("Leaderboard"), "/", 0};
const NavLink publishers_link = {N_("For publishers"), "/publishers", 95};
const NavLink methodology_link = {N_("Methodology"), "/methodology", 90};
const NavLink latest_data_link = {N_("All agents as JSON"), "/data/latest.json", 10,
                                  .in_footer = TRUE};
const NavLink publications_link = {N_("Signed publications"), "/data/publications.json", 20,
                                   .in_footer = TRUE};

static json_t *site_context(App *app, const char *section, gboolean is_copy)
{
    json_t *site = json_pack("{s:s, s:s?, s:s, s:[], s:[], s:[]}", "name",
                             settings_text(app->settings, "site.name"), "url",
                             settings_text(app->settings, "site.url"), "version", ASSAY_VERSION,
                             "header_links", "footer_links", "notices");

    g_autoptr(GPtrArray) links = in_order(NavLink, nav_links);
    for (guint i = 0; i < links->len; i++) {
        const NavLink *link = links->pdata[i];
        json_array_append_new(member_get(site, link->in_footer ? "footer_links" : "header_links"),
                              json_pack("{s:s, s:s, s:b}", "label", link->label, "path", link->path,
                                        "is_current", text_equal(link->path, section)));
    }
    /* Notices tell of the server, at this moment. */
    for (const PageNotice *const *notice = page_notices; *notice && !is_copy; notice++)
        json_array_append_new(member_get(site, "notices"), (*notice)->message(app));
    return site;
}

static json_t *other_languages(const PageSetting *setting)
{
    json_t *languages = json_array();
    for (Locale other = 0; other < LOCALE_COUNT; other++)
        if (other != setting->locale)
            json_array_append_new(
                languages,
                json_pack("{s:s, s:s, s:o}", "tag", locale_tag(other), "name", locale_name(other),
                          "url", json_sprintf("%s%s", setting->language_url, locale_tag(other))));
    return languages;
}

GBytes *page_render(App *app, const PageSetting *setting, json_t *context, GError **error)
{
    json_t *site = site_context(app, member_text(context, "section"), setting->is_copy);
    member_set(site, "other_languages", other_languages(setting));
    member_set(site, "copied_at", setting->is_copy ? json_instant(app_now(app)) : NULL);
    member_set(context, "site", site);
    const json_t *message = member_get(context, "title_message");
    g_autofree char *title = member_is_true(context, "title_is_name") ? g_strdup(setting->title)
                             : message ? catalogue_translate_message(setting->locale, message)
                                       : catalogue_translate(setting->locale, setting->title);
    member_set(context, "page",
               json_pack("{s:s, s:o, s:s, s:b}", "template", setting->template_name, "title",
                         json_text(title), "language", locale_tag(setting->locale), "is_translated",
                         setting->locale != LOCALE_ENGLISH));

    g_autoptr(GTimeZone) zone = site_zone(app);
    TemplateClock clock = {app_now(app), zone, setting->locale, setting->is_copy,
                           read_memory_notes(app->store, locale_tag(setting->locale))};
    g_autoptr(GString) html = g_string_sized_new(USUAL_PAGE_BYTES);
    if (!template_render(html, "layout", context, &clock, error))
        return NULL;
    return g_string_free_to_bytes(g_steal_pointer(&html));
}
