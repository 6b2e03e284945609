#include "app/sources/collect.h"
#include "base/translatable.h"
#include "collect/sources/survey.h"
#include "formats/sources/github.h"
#include "rules/sources/packages.h"
#include "view/sections.h"

static json_t *build(App *app)
{
    json_t *sources = json_array();
    for (const JobKind *const *kind = job_kinds(); *kind; kind++)
        if (job_kind_collects(*kind))
            json_array_append_new(
                sources, json_pack("{ss ss}", "name", (*kind)->name, "summary", (*kind)->summary));
    json_t *links = json_array();
    for (const LinkDefinition *link = link_definitions; link < link_definitions + LINK_COUNT;
         link++)
        json_array_append_new(links, json_pack("{ss ss sb}", "name", link->name, "meaning",
                                               link->meaning, "flagged", link->is_flagged));
    return json_pack("{so so sI si si}", "sources", sources, "links", links, "every_hours",
                     (json_int_t)settings_integer(app->settings, "sources.every_hours"),
                     "window_days", SURVEY_WINDOW_DAYS, "signed_commits", GITHUB_SIGNED_COMMITS);
}

const MethodSection sources_method = {"sources", N_("Where the evidence comes from"), 25,
                                      "method-sources", build};
