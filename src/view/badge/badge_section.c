/* An entry's badges on its page, with the text that puts them in a README. */
#include "rules/lifecycle.h"
#include "view/badge/badge.h"
#include "view/sections.h"

#define SHIELDS_ENDPOINT "https://img.shields.io/endpoint?url="

/* Without its ending. The caller frees. */
static char *badge_path(const Entry *entry, BadgeKind kind)
{
    g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
    if (kind == BADGE_GRADE)
        return g_strconcat("/badge/", id, GRADE_BADGE_ENDING, NULL);
    gboolean looks_like_grade = g_str_has_suffix(id, GRADE_BADGE_ENDING);
    return g_strconcat(looks_like_grade ? "/badge/trust/" : "/badge/", id, NULL);
}

/* With nothing left that could end a link in any of the three languages. The caller frees. */
static char *public_url(const char *site_url, const char *path, const char *ending)
{
    g_autofree char *base = g_uri_escape_string(site_url, ":/%[]@", FALSE);
    return g_strconcat(base, path, ending, NULL);
}

static void add_snippet(json_t *snippets, const char *format, json_t *text)
{
    json_array_append_new(snippets, json_pack("{s:s, s:o}", "format", format, "text", text));
}

static json_t *snippets_for(const char *site_url, const Entry *entry, const char *path,
                            const char *alt)
{
    json_t *snippets = json_array();
    if (!site_url)
        return snippets;
    g_autofree char *id = g_uri_escape_string(entry->id, NULL, FALSE);
    g_autofree char *page = public_url(site_url, "/agents/", id);
    g_autofree char *image = public_url(site_url, path, ".svg");
    g_autofree char *data = public_url(site_url, path, ".json");
    g_autofree char *endpoint = g_uri_escape_string(data, NULL, FALSE);
    add_snippet(snippets, "Markdown", json_sprintf("[![%s](%s)](%s)", alt, image, page));
    add_snippet(snippets, "HTML",
                json_sprintf("<a href=\"%s\"><img src=\"%s\" alt=\"%s\"></a>", page, image, alt));
    add_snippet(snippets, "reStructuredText",
                json_sprintf(".. image:: %s\n   :alt: %s\n   :target: %s", image, alt, page));
    add_snippet(snippets, "shields.io",
                json_sprintf("[![%s](" SHIELDS_ENDPOINT "%s)](%s)", alt, endpoint, page));
    return snippets;
}

static json_t *badge_context(App *app, const Entry *entry, BadgeKind kind, const char *alt)
{
    g_autoptr(Badge) badge = badge_new(app, entry, kind, NULL);
    g_autofree char *path = badge_path(entry, kind);
    return json_pack("{s:o, s:o, s:o, s:o}", "image", json_sprintf("%s.svg", path), "data",
                     json_sprintf("%s.json", path), "description", json_text(badge->description),
                     "snippets",
                     snippets_for(settings_text(app->settings, "site.url"), entry, path, alt));
}

static gboolean build(App *app, const Entry *entry, json_t **context, G_GNUC_UNUSED GError **error)
{
    if (entry_is_public(entry))
        *context =
            json_pack("{s:[o, o]}", "badges", badge_context(app, entry, BADGE_TRUST, "Trust score"),
                      badge_context(app, entry, BADGE_GRADE, "Evidence grade"));
    return TRUE;
}

const EntrySection badges_section = {
    "badges", 90, "browse-badges", "browse-badges.css", .build = build,
};
