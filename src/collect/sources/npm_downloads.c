/* npm's downloads for the last week: in bulk, apart from scoped names, which would fail it. */
#include "collect/sources/releases.h"
#include "collect/sources/source.h"
#include "formats/sources/values.h"

enum {
    MAX_BULK_NAMES = 128,
    MAX_BULK_BYTES = 6000, /* servers refuse much longer addresses */
};

#define NO_COUNT "npm has no downloads of such a package"

/* npm publishes no limit, and is reported to refuse a burst of about forty. */
static const Quota quota = {"npm_downloads", "npm_downloads", {{30, 10}}};

static const char *name_of(const Inquiry *inquiry)
{
    return entry_claim(inquiry->entry, "npm_package");
}

static char *question(const Entry *entry)
{
    return entry_links_count(entry) && package_is_public(entry, &ecosystems[ECOSYSTEM_NPM])
               ? package_name_of(entry, &ecosystems[ECOSYSTEM_NPM])
               : NULL;
}

static void take_point(Inquiry *inquiry, const json_t *point)
{
    json_t *count = value_count(member_get(point, "downloads"));
    if (count)
        inquiry_answer(inquiry, SIGNAL_NPM_DOWNLOADS, count);
    else if (json_is_null(point))
        inquiry_absent(inquiry, SIGNAL_NPM_DOWNLOADS, NO_COUNT);
}

/* Asks about the group, and empties it. */
static void ask_group(Survey *survey, GPtrArray *group, GString *names)
{
    if (group->len == 0)
        return;
    g_autofree char *url = survey_url(survey, "sources.npm_downloads_url",
                                      "/downloads/point/last-week/%s", names->str);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) body = survey_json(survey, &quota, &(NetRequest){.url = url}, &error);
    for (guint i = 0; i < group->len; i++) {
        Inquiry *inquiry = group->pdata[i];
        if (body) /* one name alone gets its count without a key */
            take_point(inquiry, group->len == 1 ? body : json_object_get(body, name_of(inquiry)));
        else if (group->len == 1 && inquiry_found_nothing(inquiry, SIGNAL_NPM_DOWNLOADS, error))
            inquiry_absent(inquiry, SIGNAL_NPM_DOWNLOADS, NO_COUNT);
        else
            inquiry_fail(inquiry, error);
    }
    g_ptr_array_set_size(group, 0);
    g_string_truncate(names, 0);
}

static void add_to_group(GPtrArray *group, GString *names, Inquiry *inquiry)
{
    g_string_append(names, group->len > 0 ? "," : "");
    g_string_append_uri_escaped(names, name_of(inquiry), "@/", FALSE);
    g_ptr_array_add(group, inquiry);
}

static void ask_together(Survey *survey, GPtrArray *inquiries)
{
    g_autoptr(GPtrArray) group = g_ptr_array_new();
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < inquiries->len; i++) {
        if (*name_of(inquiries->pdata[i]) != '@')
            add_to_group(group, names, inquiries->pdata[i]);
        if (group->len == MAX_BULK_NAMES || names->len > MAX_BULK_BYTES)
            ask_group(survey, group, names);
    }
    ask_group(survey, group, names);
    for (guint i = 0; i < inquiries->len; i++) {
        if (*name_of(inquiries->pdata[i]) == '@')
            add_to_group(group, names, inquiries->pdata[i]);
        ask_group(survey, group, names);
    }
}

const Source npm_downloads_source = {
    .name = "npm_downloads",
    .service = "npm",
    .summary = N_("npm downloads"),
    .signals = SIGNAL_BIT(SIGNAL_NPM_DOWNLOADS),
    .question = question,
    .ask_together = ask_together,
    .batch_size = 128,
    .after = SOURCES("npm_release"),
};
