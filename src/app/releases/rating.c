#include "app/releases/reader.h"

#include "app/register/inspection.h"
#include "base/text_list.h"
#include "formats/mcp/capture.h"
#include "rules/register/tier.h"

static json_t *survey_of_source(const ReleaseContents *contents)
{
    json_t *survey = survey_new("package");
    g_autoptr(json_t) info = contents->package
                                 ? json_pack("{s:s, s:s}", "name", contents->package->name,
                                             "version", contents->package->version)
                                 : NULL;
    survey_describe_server(survey, info, NULL, NULL, contents->instructions);
    member_set_text(survey, "reachability", "captured");
    member_set(survey, "auth", json_pack("{s:b}", "local", TRUE));
    member_set(survey, "tools", json_incref(contents->tools));
    member_set(survey, "notes", json_of_texts(contents->doubts));
    gboolean has_tools = json_array_size(contents->tools) > 0;
    member_set(survey, "complete", json_boolean(has_tools));
    member_set_text(survey, "cause",
                    has_tools ? NULL
                              : "no tool is declared in its source in a form that can be read");
    return survey;
}

ReleaseRating *release_rate(ReleaseReader *reader, const ReleaseContents *contents, json_t *listed,
                            GError **error)
{
    g_autoptr(json_t) from_source = survey_of_source(contents);
    g_autoptr(json_t) survey =
        member_get(listed, "server") ? json_copy(listed) : json_copy(from_source);
    if (listed && !member_get(listed, "server")) {
        member_set(survey, "complete", json_false());
        member_set_text(survey, "cause", member_text(listed, "cause"));
    }
    if (contents->cause) {
        member_set(survey, "complete", json_false());
        member_set_text(survey, "cause", contents->cause);
    }
    json_t *inspection = reader->sandbox ? inspection_in_sandbox(reader->sandbox, reader->scanner,
                                                                 survey, error)
                                         : inspection_of_survey(reader->scanner, survey),
           *listing = member_get(inspection, "listing");
    if (!inspection)
        return NULL;
    if (!listed && contents->doubts->len > 0)
        member_set(listing, "may_be_partial", json_true());
    inspection_add_code_findings(inspection, contents->findings);

    g_autoptr(json_t) findings = findings_json(contents->findings);
    json_array_extend(findings, member_get(member_get(inspection, "details"), "poisoning"));
    ListedTools tools = listed_tools_read(listing);
    AuthSigns auth = auth_signs_read(member_get(inspection, "auth"));
    ReleaseRating *rating = g_new(ReleaseRating, 1);
    *rating = (ReleaseRating){tier_risk_parse(register_tier(&tools, &auth, NULL).name),
                              findings_from_json(findings), g_steal_pointer(&survey), inspection};
    findings_sort(rating->findings);
    return rating;
}

void release_rating_free(ReleaseRating *rating)
{
    if (!rating)
        return;
    g_ptr_array_unref(rating->findings);
    json_decref(rating->survey);
    json_decref(rating->inspection);
    g_free(rating);
}
