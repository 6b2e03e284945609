/* ENTRY's "package_links": what is known of each package, and whether it counts. */
#include "base/text.h"
#include "rules/axis.h"
#include "rules/sources/packages.h"

/* The state holds the flags that have been announced. */
static void apply(json_t *state, const Row *row G_GNUC_UNUSED, const Entry *entry, json_t *events)
{
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++) {
        const char *package = entry_claim(entry, each->claim);
        const LinkDefinition *link = &link_definitions[package_link(entry, each)];
        if (!package || !link->is_flagged) {
            json_object_del(state, each->name);
        } else if (!text_equal(member_text(state, each->name), link->name)) {
            member_set_text(state, each->name, link->name);
            events_add(events, "package_flagged",
                       message_new(N_("[package_flagged] The %s package %s %s"), each->label,
                                   package, link->meaning));
        }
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

static json_t *describe(const json_t *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context G_GNUC_UNUSED)
{
    g_autoptr(json_t) packages = json_array();
    for (const Ecosystem *each = ecosystems; each < ecosystems + ECOSYSTEM_COUNT; each++)
        if (entry_claim(entry, each->claim) &&
            entry->signals[each->release].outcome != OUTCOME_NONE)
            json_array_append_new(packages, describe_package(entry, each));
    return json_array_size(packages) > 0 ? g_steal_pointer(&packages) : NULL;
}

const Axis package_links_axis = {"package_links", "1", apply, describe};
