#include "view/lookup/answer.h"

#include "app/company/launch_targets.h"
#include "app/find.h"
#include "app/releases/requests.h"
#include "base/text.h"
#include "formats/policy/policy_text.h"
#include "formats/project/configured.h"
#include "record/package.h"
#include "rules/company/apply.h"
#include "rules/policy/target.h"

static json_t *ruling_on(const Policy *policy, const Evidence *evidence, Instant now,
                         AnswerInputs *inputs)
{
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){evidence}, now);
    answer_inputs_end_at(inputs, ruling->holds_until);
    return ruling_json(ruling, now);
}

json_t *public_ruling(const Policy *policy, const json_t *entry, Instant now)
{
    g_autoptr(Evidence) evidence = evidence_read(entry);
    return ruling_on(policy, evidence, now, NULL);
}

static json_t *link_to(const App *app, const char *prefix, const char *id, const char *suffix)
{
    g_autofree char *url = id ? app_entry_url(app, prefix, id, suffix) : NULL;
    return json_text(url);
}

/* `entry` is the document, which has no id when the entry is delisted. */
static void add_match(json_t *answer, const App *app, const LookupMatch *match, const json_t *entry)
{
    const char *id = member_text(entry, "id");
    gboolean is_attested = member_get(member_get(entry, "review"), "attestation_url") != NULL;
    member_set_text(answer, "id", id);
    member_set_text(answer, "kind", member_text(entry, "kind"));
    member_set_text(answer, "matched_by", match->matched_by);
    member_set(answer, "others", json_incref(match->others));
    member_set(answer, "url", link_to(app, "/agents/", id, ""));
    member_set(answer, "attestation_url", link_to(app, "/v1/entries/", id, "/attestation"));
    member_set(answer, "review_attestation_url",
               link_to(app, "/data/attestations/", is_attested ? id : NULL, ".json"));
}

static gboolean is_for_any(const Waiver *waiver, const void *names)
{
    for (const char *const *name = names; *name; name++)
        if (g_ascii_strcasecmp(waiver->target, *name) == 0)
            return TRUE;
    return FALSE;
}

/* With only the waivers that bear on this answer, since others may name hidden entries. */
static json_t *policy_for_gate(const Policy *policy, const char *target, const LookupMatch *match)
{
    g_autoptr(Package) package = package_from_purl(target);
    g_autofree char *name =
        package ? g_strconcat(package_ecosystem_name(package->ecosystem), ":", package->name, NULL)
                : g_strdup(target);
    const char *const names[] = {target, name, match->evidence->id, match->evidence->sure_name,
                                 NULL};
    g_autofree char *text = policy_public_text(policy, is_for_any, names);
    return json_text(text);
}

/* What would turn an `unknown` into an answer. */
static json_t *next_step(const char *target, const LookupMatch *match, gboolean is_queued)
{
    const Evidence *evidence = match->evidence;
    if (evidence->presence >= PRESENCE_PUBLIC && evidence->standing != STANDING_UNCHECKED)
        return NULL;
    const Package *package = match->package;
    gboolean is_package = package && (match->entry || *package->version ||
                                      package_has_scheme(target) || strpbrk(target, "@:"));
    g_autofree char *purl = is_package ? package_purl_as_asked(package) : NULL;
    g_autofree char *quoted = purl ? g_shell_quote(purl) : NULL;
    if (purl)
        return json_sprintf("%s`assay inspect %s` %s.",
                            is_queued ? "It is queued for the next sweep; " : "", quoted,
                            package->ecosystem == PACKAGE_IMAGE
                                ? "gives its digest, but an image's layers are not read"
                                : "reads it now");
    return json_string(
        text_is_web_url(target)
            ? "`assay inspect URL` rates an MCP server at that address, and `assay import` adds an "
              "entry."
            : "`assay search TEXT` finds entries by words, and `assay import` adds one.");
}

static void add_release(json_t *answer, App *app, const char *target, const LookupMatch *match)
{
    const Package *meant = match->evidence->package ? match->evidence->package : match->package;
    const json_t *release = member_get(match->document, "release");
    member_set_text(answer, "version", meant ? package_exact_version(meant) : NULL);
    member_set(answer, "release", json_or_null(release));
    member_set(answer, "next", next_step(target, match, release_request(app, match)));
}

static json_t *answer_target(App *app, const Policy *policy, const Question *question,
                             GError **error)
{
    const char *kind = question->kind ? kind_parse(question->kind, error) : NULL;
    g_autoptr(Store) past = NULL;
    if ((question->kind && !kind) || !find_past_store_for(app, question->target, &past, error))
        return NULL;
    RuleContext context = app_rule_context(app);
    context.is_only_judged = !question->with_entry;
    g_autoptr(LookupMatch) match =
        lookup_find(past ? past : app->store, question->target, kind, policy, &context, error);
    if (!match)
        return NULL;

    answer_inputs_add_all(question->inputs, match->inputs);
    json_t *entry = match->document;
    json_t *answer = ruling_on(policy, match->evidence, context.now, question->inputs);
    add_match(answer, app, match, entry);
    add_release(answer, app, question->target, match);
    if (question->with_entry) {
        member_set(answer, "policy", policy_for_gate(policy, question->target, match));
        g_autoptr(GPtrArray) decisions = decisions_bearing_on(policy->decisions, match->evidence);
        member_set(answer, "decisions", decisions_json(decisions));
        member_set(answer, "entry", json_or_null(entry));
        member_set(answer, "disowned",
                   json_boolean(match->evidence->presence == PRESENCE_DISOWNED));
    }
    return answer;
}

static gboolean is_allowing(const json_t *answer)
{
    return text_equal(member_text(answer, "verdict"), policy_verdict_name(POLICY_ALLOW));
}

typedef struct {
    App *app;
    const Policy *policy;
    const Question *question;
    json_t *deciding;
} LaunchAnswer;

/* Takes `target`. Its answer stands if it denies, or if the launch runs it and was allowed so far.
 */
static gboolean ask_about_part(LaunchAnswer *whole, char *target, gboolean is_run, GError **error)
{
    g_autofree char *owned = target;
    /* No entry has this id, so a launch that names nothing is unknown. */
    Question part = {owned ? owned : "id:-", whole->deciding ? NULL : whole->question->kind,
                     whole->question->with_entry, whole->question->inputs};
    g_autoptr(json_t) answer = answer_target(whole->app, whole->policy, &part, error);
    if (!answer)
        return FALSE;
    if (!whole->deciding ||
        text_equal(member_text(answer, "verdict"), policy_verdict_name(POLICY_DENY)) ||
        (is_run && is_allowing(whole->deciding) && !is_allowing(answer))) {
        json_decref(whole->deciding);
        whole->deciding = g_steal_pointer(&answer);
    }
    return TRUE;
}

json_t *launch_answer(App *app, const Policy *policy, const Launch *launch,
                      const Question *question, GError **error)
{
    enum {
        MAX_PARTS = 100
    };
    const char *url = question->target;
    char *address = url && g_str_has_prefix(url, KEY_COMMAND)
                        ? g_strdup(url)
                        : address_target(url ? url : launch->bridged);
    gboolean is_of_package = !address && launch->main;
    LaunchAnswer whole = {app, policy, question};
    gboolean is_answered = ask_about_part(
        &whole, is_of_package ? package_purl_as_asked(launch->main) : address, TRUE, error);
    for (guint i = 0; is_answered && i < launch->packages->len && i < MAX_PARTS; i++) {
        const Package *package = launch->packages->pdata[i];
        if (package != launch->main || !is_of_package)
            is_answered = ask_about_part(&whole, package_purl_as_asked(package),
                                         package != launch->main, error);
    }
    for (guint i = 0; is_answered && i < launch->addresses->len && i < MAX_PARTS; i++)
        is_answered =
            ask_about_part(&whole, address_target(launch->addresses->pdata[i]), FALSE, error);
    if (is_answered && launch->packages->len > 0 &&
        (launch->packages->len > MAX_PARTS || !launch_runs_only_packages(launch)))
        is_answered = ask_about_part(&whole, NULL, TRUE, error);
    g_autoptr(json_t) deciding = whole.deciding;
    return is_answered ? g_steal_pointer(&deciding) : NULL;
}

json_t *lookup_answer(App *app, const Policy *policy, const Question *question, GError **error)
{
    g_autoptr(LookupTarget) checked = lookup_target_parse(question->target, error);
    if (!checked)
        return NULL;
    g_autofree char *text = text_trim(question->target);
    const char *line = launch_line_in(text);
    if (!line)
        return answer_target(app, policy, question, error);
    g_autoptr(Launch) launch = launch_new();
    launch_add_line(launch, line, &(CommandFolders){MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE});
    g_autofree char *command =
        launch->packages->len == 0 && !launch->bridged ? launch_line_target(text) : NULL;
    return launch_answer(app, policy, launch,
                         &(Question){command, question->kind ? question->kind : KIND_MCP,
                                     question->with_entry, question->inputs},
                         error);
}
