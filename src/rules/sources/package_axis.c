/* ENTRY's "package_links": what is known of each package, and whether it counts. */
#include "base/text.h"
#include "rules/axis.h"
#include "rules/sources/packages.h"

/* The flags that have been announced; LINK_UNKNOWN for none. */
typedef struct {
    PackageLink of[ECOSYSTEM_COUNT];
} AnnouncedFlags;

static void read_state(void *state, const json_t *json)
{
    AnnouncedFlags *announced = state;
    for (int i = 0; i < ECOSYSTEM_COUNT; i++)
        for (int link = 0; link < LINK_COUNT; link++)
            if (text_equal(member_text(json, ecosystems[i].name), link_definitions[link].name))
                announced->of[i] = (PackageLink)link;
}

static void write_state(json_t *json, const void *state)
{
    const AnnouncedFlags *announced = state;
    for (int i = 0; i < ECOSYSTEM_COUNT; i++)
        if (announced->of[i] != LINK_UNKNOWN)
            member_set_text(json, ecosystems[i].name, link_definitions[announced->of[i]].name);
}

static const StateForm form = {sizeof(AnnouncedFlags), read_state, write_state};

static void apply(void *state, const Row *row G_GNUC_UNUSED, const Entry *entry, json_t *events)
{
    AnnouncedFlags *announced = state;
    for (int i = 0; i < ECOSYSTEM_COUNT; i++) {
        const char *package = entry_claim(entry, ecosystems[i].claim);
        PackageLink link = package ? package_link(entry, &ecosystems[i]) : LINK_UNKNOWN;
        gboolean is_flagged = link_definitions[link].is_flagged;
        if (is_flagged && link != announced->of[i])
            events_add(events, "package_flagged",
                       message_new(N_("[package_flagged] The %s package %s %s"),
                                   ecosystems[i].label, package, link_definitions[link].meaning));
        announced->of[i] = is_flagged ? link : LINK_UNKNOWN;
    }
}

static json_t *describe_package(const Entry *entry, const Ecosystem *ecosystem)
{
    const Signal *release = &entry->signals[ecosystem->release];
    const LinkDefinition *link = &link_definitions[package_link(entry, ecosystem)];
    gboolean counts = package_counts(entry, ecosystem);
    const json_t *downloads = entry->signals[ecosystem->downloads].value;
    const char *built_from = json_string_value(entry->signals[ecosystem->provenance].value);

    json_t *package = signal_to_json(release);
    json_object_del(package, "value");
    member_set_text(package, "ecosystem", ecosystem->label);
    member_set_text(package, "name", entry_claim(entry, ecosystem->claim));
    member_set_text(package, "version", member_text(release->value, "version"));
    member_set_text(package, "link", link->name);
    member_set_text(package, "meaning", link->meaning);
    member_set(package, "flagged", json_boolean(link->is_flagged));
    member_set(package, "counts", json_boolean(counts));
    member_set(package, "names_repos", json_or_null(member_get(release->value, "repos")));
    member_set_text(package, "built_from", built_from);
    member_set(package, "weekly_downloads", json_or_null(counts ? downloads : NULL));
    return package;
}

static json_t *describe(const void *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context G_GNUC_UNUSED)
{
    g_autoptr(json_t) packages = json_array();
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++)
        if (entry_claim(entry, each->claim) &&
            entry->signals[each->release].outcome != OUTCOME_NONE)
            json_array_append_new(packages, describe_package(entry, each));
    return json_array_size(packages) > 0 ? g_steal_pointer(&packages) : NULL;
}

const Axis package_links_axis = {"package_links", "1", &form, apply, describe};
