#include "rules/skills/eligibility.h"

#include "base/language.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/skills/package.h"
#include "rules/skills/skill_state.h"

Requirements requirements_from(const Settings *settings)
{
    Requirements requirements = {
        .min_quality = (int)settings_integer(settings, "ranking.min_quality"),
        .needs_source = settings_boolean(settings, "ranking.require_source"),
    };
    g_auto(GStrv) written = settings_list(settings, "ranking.languages");
    for (char **each = written; *each && requirements.language_count < MAX_LANGUAGES; each++) {
        const char *tag = language_tag(*each);
        if (tag && text_position(tag, requirements.languages, requirements.language_count) < 0)
            requirements.languages[requirements.language_count++] = tag;
    }
    return requirements;
}

QualityInput skill_quality_input(const Entry *entry, const Requirements *requirements)
{
    const LatestScan *scan = skill_latest_scan(entry);
    gboolean has_source = entry_own_repo(entry) != NULL;
    QualityInput input = {
        .outline = scan->outline,
        .has_source = has_source,
        .has_revision = skill_origin(entry)->commit != NULL,
        .has_licence = skill_license(entry) != NULL,
        .has_author = has_source || scan->author, /* a repository has an owner */
        .languages_wanted = requirements->language_count,
    };
    for (guint i = 0; i < requirements->language_count; i++)
        input.languages_complete += skill_text(entry, requirements->languages[i]).summary != NULL;
    return input;
}

int skill_quality(const Entry *entry, const Requirements *requirements)
{
    QualityInput input = skill_quality_input(entry, requirements);
    return skill_latest_scan(entry)->stored ? quality_score(&input) : -1;
}

static void add_lack(json_t *lacks, const char *id, json_t *message, const char *remedy)
{
    json_t *lack = json_pack("{s:s}", "id", id);
    member_set_message(lack, "lack", message);
    member_set_text(lack, "remedy", remedy);
    json_array_append_new(lacks, lack);
}

json_t *skill_lacks(const Entry *entry, const Requirements *requirements)
{
    json_t *lacks = json_array();
    if (!skill_latest_scan(entry)->is_complete)
        add_lack(lacks, "scan", json_string(N_("a finished scan of the present content")),
                 "import the skill's folder; `assay scan` says what could not be read");
    if (requirements->needs_source && !entry_own_repo(entry))
        add_lack(lacks, "source", json_string(N_("a source")),
                 "import from a git checkout or with --repo, or give `assay enrich` a repo column");
    for (guint i = 0; i < requirements->language_count; i++) {
        const char *tag = requirements->languages[i];
        if (skill_text(entry, tag).summary)
            continue;
        g_autofree char *id = g_strconcat("text:", tag, NULL);
        json_t *lack =
            message_new(N_("[lacks_text] a title and a summary in %s"), language_name(tag));
        add_lack(lacks, id, lack, "run `assay enrich`; --template gives a table to fill in");
    }
    int quality = skill_quality(entry, requirements);
    if (quality >= 0 && quality < requirements->min_quality) {
        json_t *lack =
            message_new(N_("[lacks_quality] a quality of %d"), requirements->min_quality);
        add_lack(lacks, "quality", lack,
                 "a source and texts raise it; `assay explain ID` lists the missing points");
    }
    return lacks;
}

gboolean skill_is_eligible(const Entry *entry, const Requirements *requirements)
{
    g_autoptr(json_t) lacks = skill_lacks(entry, requirements);
    return json_array_size(lacks) == 0;
}
