#include "rules/skills/heat_axis.h"

#include "base/language.h"
#include "rules/identity.h"
#include "rules/skills/eligibility.h"
#include "rules/skills/heat.h"
#include "rules/skills/package.h"
#include "rules/skills/skill_state.h"

static json_t *breakdown_of(const json_t *signals)
{
    json_t *breakdown = json_object();
    for (size_t i = 0; i < json_array_size(signals); i++) {
        const json_t *signal = json_array_get(signals, i);
        member_set(breakdown, member_text(signal, "id"),
                   member_is_true(signal, "known") ? json_incref(member_get(signal, "points"))
                                                   : NULL);
    }
    return breakdown;
}

static json_t *describe_source(const Entry *entry)
{
    const SkillOrigin *source = skill_origin(entry);
    g_autofree char *url = skill_source_url(entry);
    return json_pack("{s:s?, s:s?, s:s?, s:s?, s:s?, s:s?, s:s?, s:b}", "repo",
                     entry_claim(entry, "repo"), "path", source->path, "commit", source->commit,
                     "url", url, "license", skill_license(entry), "author",
                     skill_latest_scan(entry)->author, "changed_at",
                     member_text(source->stored, "changed_at"), "is_missing", source->is_missing);
}

static json_t *describe_scan(const json_t *stored)
{
    static const char *const shown[] = {"digest",         "complete",      "scanned_at",
                                        "worst_severity", "finding_count", "findings"};
    json_t *described = stored ? json_object() : NULL;
    for (size_t i = 0; stored && i < G_N_ELEMENTS(shown); i++)
        member_set(described, shown[i], json_or_null(member_get(stored, shown[i])));
    if (member_get(stored, "behaviour"))
        member_set(described, "behaviour", json_or_null(member_get(stored, "behaviour")));
    return described;
}

json_t *heat_document(const Entry *entry, const RuleContext *context)
{
    json_t *heat = heat_points(entry, context);
    member_set(heat, "breakdown", breakdown_of(member_get(heat, "signals")));
    json_object_del(heat, "signals");

    Requirements requirements = requirements_from(context->settings);
    g_autoptr(json_t) lacks = skill_lacks(entry, &requirements);
    json_t *ids = json_array();
    for (size_t i = 0; i < json_array_size(lacks); i++)
        json_array_append(ids, member_get(json_array_get(lacks, i), "id"));
    member_set(heat, "eligible", json_boolean(json_array_size(ids) == 0));
    member_set(heat, "lacks", ids);
    member_set_text(heat, "category", skill_category(entry));
    member_set(heat, "texts", skill_texts_json(entry));
    member_set(heat, "downloadable", json_boolean(!skill_download_obstacle(entry)));
    member_set(heat, "source", describe_source(entry));
    member_set(heat, "scan", describe_scan(skill_latest_scan(entry)->stored));
    member_set_text(heat, "method", HEAT_VERSION);
    return heat;
}

static json_t *describe(const void *state G_GNUC_UNUSED, const Entry *entry,
                        const RuleContext *context)
{
    if (!entry_is_skill(entry))
        return NULL;
    return context->is_only_judged
               ? json_pack("{s:o?}", "scan", describe_scan(skill_latest_scan(entry)->stored))
               : heat_document(entry, context);
}

static json_t *summarise(const Row *row)
{
    const json_t *body = row->body;
    if (row_is_about(row, TOPIC_SKILL_SCAN))
        return message_new(N_("[skill_scanned] Scanned the content %.12s%s; findings: %zu"),
                           member_text(body, "digest"),
                           member_is_true(body, "complete") ? "" : N_(", but not all of it"),
                           json_array_size(member_get(body, "findings")));
    if (row_is_about(row, TOPIC_SKILL_SOURCE) && member_get(body, "failure"))
        return message_new(N_("An error on Assay's side kept its source from being read"));
    if (row_is_about(row, TOPIC_MENTION) && member_get(body, "failure"))
        return message_new(N_("[list_unread] An error on Assay's side kept %s from being read"),
                           member_text(body, "label"));
    if (row_is_about(row, TOPIC_SKILL_SOURCE) && member_is_true(body, "is_missing"))
        return message_new(N_("Not found at its source"));
    if (row_is_about(row, TOPIC_SKILL_SOURCE) && member_text(body, "commit"))
        return message_new(N_("[skill_revision] Its revision is %.12s"),
                           member_text(body, "commit"));
    if (row_is_about(row, TOPIC_SKILL_TEXT))
        return message_new(N_("[skill_text] Gained a %stitle and summary in %s"),
                           member_get(body, "model") ? N_("machine-written ") : "",
                           language_name(member_text(body, "language")));
    if (row_is_about(row, TOPIC_MENTION))
        return message_new(N_("[mentioned] Mentioned by %s"), member_text(body, "label"));
    return NULL;
}

static void add_identity(json_t *keys, const char *identity)
{
    g_autofree char *key = identity ? key_for_identity(identity) : NULL;
    if (key && !json_list_has(keys, key))
        json_array_append_new(keys, json_text(key));
}

/* A skill is known by its folder and by its place in a repository, whichever it was first seen at.
 */
static void index_terms(const void *state G_GNUC_UNUSED, const Entry *entry, json_t *keys,
                        json_t *texts)
{
    const char *digest = skill_latest_scan(entry)->digest;
    if (digest)
        json_array_append_new(keys, json_sprintf("digest:%s", digest));

    const char *repo = entry_own_repo(entry);
    const char *path = skill_origin(entry)->path;
    g_autofree char *in_repo = repo && path ? skill_identity_in_repo(repo, path) : NULL;
    add_identity(keys, in_repo);
    add_identity(keys, skill_origin(entry)->folder_key);

    g_autoptr(json_t) written = skill_texts_json(entry);
    const char *language;
    json_t *text;
    json_object_foreach(written, language, text) {
        json_array_append(texts, member_get(text, "title"));
        json_array_append(texts, member_get(text, "summary"));
    }
}

const Axis heat_axis = {HEAT_AXIS, HEAT_VERSION, &skill_facts_form, skill_state_apply,
                        describe,  summarise,    index_terms};
