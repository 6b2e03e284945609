#include "formats/c2pa/c2pa.h"

static const struct {
    const char *name, *meaning;
} states[] = {
    [C2PA_UNSIGNED] = {"unsigned", "No Content Credentials were found."},
    [C2PA_INVALID] = {"invalid", "The Content Credentials do not hold for this file."},
    [C2PA_VALID] = {"valid", "Unchanged since it was signed, but the signer is untrusted: anyone "
                             "could have signed it."},
    [C2PA_TRUSTED] = {"trusted", "Unchanged since it was signed, by a signer whose certificate "
                                 "leads to a trusted authority."},
};

const char *c2pa_state_name(C2paState state)
{
    return states[state].name;
}

const char *c2pa_state_meaning(C2paState state)
{
    return states[state].meaning;
}

json_t *c2pa_report_json(const C2paReport *report)
{
    const char *place = report->is_sidecar ? "sidecar" : "embedded";
    json_t *json = json_object();
    member_set_text(json, "state", c2pa_state_name(report->state));
    member_set_text(json, "manifest", report->state == C2PA_UNSIGNED ? NULL : place);
    member_set_text(json, "title", report->title);
    member_set_text(json, "generator", report->generator);
    member_set_text(json, "signer", report->signer);
    member_set_text(json, "issuer", report->issuer);
    member_set(json, "failures", json_incref(report->failures));
    member_set(json, "not_checked", json_incref(report->not_checked));
    return json;
}

void c2pa_report_free(C2paReport *report)
{
    g_free(report->title);
    g_free(report->generator);
    g_free(report->signer);
    g_free(report->issuer);
    json_decref(report->failures);
    json_decref(report->not_checked);
    g_free(report);
}
