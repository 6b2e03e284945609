#include "formats/sarif.h"

#include "base/digest.h"
#include "base/text.h"

#include <string.h>

#define MAX_DESCRIPTION_CHARACTERS 1024 /* GitHub's limits */
#define MAX_RESULTS 25000

struct Sarif {
    json_t *rules, *results, *failures;
    json_t *models;         /* by rule: {message, advice, category} */
    json_t *rule_positions; /* by the id in SARIF */
    json_t *lines_seen;     /* for each fingerprint, the lines that have it */
    char *current_folder;
};

Sarif *sarif_new(void)
{
    Sarif *sarif = g_new(Sarif, 1);
    g_autofree char *current = g_get_current_dir();
    *sarif = (Sarif){json_array(),
                     json_array(),
                     json_array(),
                     json_object(),
                     json_object(),
                     json_object(),
                     g_build_filename(current, "/", NULL)};
    return sarif;
}

void sarif_free(Sarif *sarif)
{
    json_decref(sarif->rules);
    json_decref(sarif->results);
    json_decref(sarif->failures);
    json_decref(sarif->models);
    json_decref(sarif->rule_positions);
    json_decref(sarif->lines_seen);
    g_free(sarif->current_folder);
    g_free(sarif);
}

static const char *level_of(Severity severity)
{
    static const char *const levels[SEVERITY_COUNT] = {"note", "warning", "error", "error"};
    return levels[severity];
}

/* Within the band of scores that GitHub gives the same name. */
static const char *score_of(Severity severity)
{
    static const char *const scores[SEVERITY_COUNT] = {"2.0", "5.0", "8.0", "9.5"};
    return scores[severity];
}

static json_t *text_object(const char *text)
{
    g_autofree char *fitted = text_shorten(text, MAX_DESCRIPTION_CHARACTERS);
    return json_pack("{so}", "text", json_text(fitted));
}

/* Code scanning shows the severity of a result's rule, never the result's own. So each severity of
 * a rule is a rule to it: the usual one has the rule's id, and any other "ID/SEVERITY". */
static char *id_of(const Sarif *sarif, const Finding *finding)
{
    const json_t *model = member_get(sarif->models, finding->rule);
    return member_integer(model, "severity", -1) == finding->severity
               ? g_strdup(finding->rule)
               : g_strconcat(finding->rule, "/", severity_name(finding->severity), NULL);
}

static json_t *position_of(Sarif *sarif, const char *id, const Finding *finding)
{
    if (json_object_get(sarif->rule_positions, id))
        return json_object_get(sarif->rule_positions, id);
    const json_t *model = member_get(sarif->models, finding->rule);
    const char *message = member_text(model, "message"), *category = member_text(model, "category");
    json_t *rule = json_pack("{ss so so so s{ss} s{s[ss*] ss}}", "id", id, "shortDescription",
                             text_object(message), "fullDescription", text_object(message), "help",
                             text_object(member_text(model, "advice")), "defaultConfiguration",
                             "level", level_of(finding->severity), "properties", "tags", "security",
                             text_equal(category, "security") ? NULL : category,
                             "security-severity", score_of(finding->severity));
    member_set(sarif->rule_positions, id, json_integer((json_int_t)json_array_size(sarif->rules)));
    json_array_append_new(sarif->rules, rule);
    return json_object_get(sarif->rule_positions, id);
}

void sarif_add_rule(Sarif *sarif, const Finding *model)
{
    if (member_get(sarif->models, model->rule))
        return;
    member_set(sarif->models, model->rule,
               json_pack("{si so so so}", "severity", model->severity, "message",
                         json_text(model->message), "advice",
                         json_text(text_is_empty(model->advice) ? model->message : model->advice),
                         "category", json_text(model->category)));
    position_of(sarif, model->rule, model);
}

static char *uri_of(const Sarif *sarif, const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, sarif->current_folder);
    gboolean is_below = g_str_has_prefix(absolute, sarif->current_folder);
    g_autofree char *escaped =
        g_uri_escape_string(absolute + (is_below ? strlen(sarif->current_folder) : 0), "/", FALSE);
    return g_strconcat(is_below ? "" : "file://", escaped, NULL);
}

/* It leaves out the line's number, so that an alert follows its line as the file is edited. NULL
 * for a finding that has been added before. */
static char *fingerprint_of(Sarif *sarif, const Finding *finding, const char *uri,
                            const char *member)
{
    g_autofree char *identity =
        g_strjoin("\n", finding->rule, uri, member ? member : "", finding->excerpt, NULL);
    Digest digest = digest_text(identity);
    json_t *lines = json_object_get(sarif->lines_seen, digest.hex);
    if (!lines)
        member_set(sarif->lines_seen, digest.hex, lines = json_array());
    for (size_t i = 0; i < json_array_size(lines); i++)
        if (json_integer_value(json_array_get(lines, i)) == finding->line)
            return NULL;
    json_array_append_new(lines, json_integer(finding->line));
    return g_strdup_printf("%.16s:%zu", digest.hex, json_array_size(lines));
}

/* Square brackets would make a link, and the member's name is a stranger's. */
static json_t *message_of(const Finding *finding, const char *member)
{
    g_autoptr(GString) text = g_string_new(finding->message);
    if (finding->context)
        g_string_append_printf(text, " Rated %s because %s.", severity_name(finding->severity),
                               finding->context);
    if (member)
        g_string_append_printf(text, " In %s, line %u.", member, finding->line);
    g_string_replace(text, "\\", "\\\\", 0);
    g_string_replace(text, "[", "\\[", 0);
    g_string_replace(text, "]", "\\]", 0);
    return json_pack("{so}", "text", json_text(text->str));
}

static json_t *location_of(const Finding *finding, const char *uri, const char *member)
{
    json_t *region = json_pack("{si}", "startLine", member ? 1 : (int)MAX(finding->line, 1));
    if (!text_is_empty(finding->excerpt))
        member_set(region, "snippet", text_object(finding->excerpt));
    return json_pack("{s{s{ss} so}}", "physicalLocation", "artifactLocation", "uri", uri, "region",
                     region);
}

void sarif_add_finding(Sarif *sarif, const Finding *finding, const char *path, const char *member)
{
    /* Code scanning ignores `suppressions`, and would open an alert. */
    if (finding->waiver)
        return;
    if (json_array_size(sarif->results) == MAX_RESULTS) {
        if (finding->severity >= SEVERITY_HIGH || json_array_size(sarif->failures) == 0)
            sarif_add_failure(sarif, path,
                              "findings past the " G_STRINGIFY(MAX_RESULTS) "th are left out");
        return;
    }
    g_autofree char *uri = uri_of(sarif, path);
    g_autofree char *fingerprint = fingerprint_of(sarif, finding, uri, member);
    if (!fingerprint)
        return;
    sarif_add_rule(sarif, finding);
    g_autofree char *id = id_of(sarif, finding);
    json_t *result =
        json_pack("{ss sO ss so s[o] s{ss} s{ss}}", "ruleId", id, "ruleIndex",
                  position_of(sarif, id, finding), "level", level_of(finding->severity), "message",
                  message_of(finding, member), "locations", location_of(finding, uri, member),
                  "partialFingerprints", "primaryLocationLineHash", fingerprint, "properties",
                  "severity", severity_name(finding->severity));
    json_array_append_new(sarif->results, result);
}

void sarif_add_failure(Sarif *sarif, const char *place, const char *reason)
{
    g_autofree char *text = g_strdup_printf("%s: %s", place, reason);
    json_array_append_new(sarif->failures, json_pack("{ss s{so}}", "level", "error", "message",
                                                     "text", json_text(text)));
}

json_t *sarif_document(const Sarif *sarif)
{
    json_t *run =
        json_pack("{s{s{ss ss sO}} s[{sb sO}] sO}", "tool", "driver", "name", "Assay", "version",
                  ASSAY_VERSION, "rules", sarif->rules, "invocations", "executionSuccessful",
                  json_array_size(sarif->failures) == 0, "toolExecutionNotifications",
                  sarif->failures, "results", sarif->results);
    return json_pack("{ss ss s[o]}", "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
                     "version", "2.1.0", "runs", run);
}
