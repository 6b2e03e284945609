#include "view/browse/listing.h"

#include "base/message.h"
#include "base/text.h"

enum {
    MAX_TEXT_CHARACTERS = 200
};

static const Choice kinds[] = {
    {KIND_AGENT, N_("Agents")},
    {KIND_MCP, N_("MCP servers")},
    {KIND_SKILL, N_("Skills")},
    {0},
};

static const Choice states[] = {
    {"listed", N_("Listed")},
    {"verified", N_("Identity confirmed")},
    {"warning", N_("With a warning")},
    {"legacy", N_("Legacy")},
    {0},
};

static const Choice evidence_grades[] = {{"A", "A"}, {"B", "B"}, {"C", "C"}, {"D", "D"}, {0}};

static const Choice verifications[] = {
    {"verified", N_("Checks passed")},
    {"failed", N_("Checks failed")},
    {"dead", N_("Not answering")},
    {"listed", N_("No present result")},
    {0},
};

static const Choice tiers[] = {
    {"clear", N_("Clear")},
    {"caution", N_("Caution")},
    {"risky", N_("Risky")},
    {"dangerous", N_("Dangerous")},
    {"not_scanned", N_("Not scanned")},
    {"none", N_("Not inspected")},
    {0},
};

static const Choice sorts[] = {
    {"trust", N_("Trust")},
    {"health", N_("Health")},
    {"name", N_("Name")},
    {"newest", N_("Newest")},
    {0},
};

const Facet listing_facets[FACET_COUNT] = {
    [FACET_KIND] = {"kind", N_("Kind"), N_("All"), kinds},
    [FACET_STATE] = {"state", N_("State"), N_("Any"), states},
    [FACET_GRADE] = {"grade", N_("Evidence grade"), N_("Any"), evidence_grades},
    [FACET_VERIFICATION] = {"verification", N_("Automated checks"), N_("Any"), verifications},
    [FACET_TIER] = {"tier", N_("MCP tier"), N_("Any"), tiers},
    [FACET_SORT] = {"sort", N_("Order"), N_("Best match"), sorts},
};

static gboolean read_text(const json_t *parameters, const char *name, const char **text,
                          GError **error)
{
    *text = parameter_text(parameters, name);
    return !*text || g_utf8_strlen(*text, -1) <= MAX_TEXT_CHARACTERS ||
           fail_with(
               error, ERROR_INPUT,
               message_new(N_("[query_too_long] %s is longer than %d characters; use fewer words"),
                           name, MAX_TEXT_CHARACTERS));
}

gboolean listing_parse(Listing *listing, const char *path, const json_t *parameters, GError **error)
{
    *listing = (Listing){.path = path, .cursor = parameter_text(parameters, "cursor")};
    for (int id = 0; id < FACET_COUNT; id++)
        if (!facet_read(&listing_facets[id], parameters, &listing->chosen[id], error))
            return FALSE;
    return read_text(parameters, "q", &listing->text, error) &&
           read_text(parameters, "category", &listing->category, error);
}

json_t *listing_url(const Listing *listing)
{
    g_autoptr(GString) url = g_string_new(listing->path);
    url_add_parameter(url, "q", listing->text);
    url_add_parameter(url, "category", listing->category);
    for (int id = 0; id < FACET_COUNT; id++)
        url_add_parameter(url, listing_facets[id].name, listing->chosen[id]);
    url_add_parameter(url, "cursor", listing->cursor);
    return json_text(url->str);
}

Listing listing_with(const Listing *listing, FacetId facet, const char *value)
{
    Listing other = *listing;
    other.chosen[facet] = value;
    other.cursor = NULL;
    return other;
}

gboolean listing_is_filtered(const Listing *listing)
{
    for (int id = 0; id < FACET_COUNT; id++)
        if (id != FACET_SORT && listing->chosen[id])
            return TRUE;
    return listing->text || listing->category;
}

static void add_kind_link(json_t *links, const Listing *listing, const Choice *kind)
{
    Listing other = listing_with(listing, FACET_KIND, kind->name);
    json_array_append_new(links, json_pack("{s:s?, s:s, s:o, s:b}", "name", kind->name, "label",
                                           kind->label, "url", listing_url(&other), "is_current",
                                           text_equal(kind->name, listing->chosen[FACET_KIND])));
}

json_t *listing_kind_links(const Listing *listing)
{
    json_t *links = json_array();
    add_kind_link(links, listing, &(Choice){NULL, listing_facets[FACET_KIND].when_unset});
    for (const Choice *kind = kinds; kind->name; kind++)
        add_kind_link(links, listing, kind);
    return links;
}
