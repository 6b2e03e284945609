#include "app/company/draft.h"

#include "app/company/launch_targets.h"
#include "app/register/history.h"
#include "base/text.h"
#include "record/advisory.h"
#include "record/repo.h"
#include "record/version.h"
#include "rules/company/apply.h"
#include "rules/entry_document.h"
#include "rules/register/register.h"
#include "store/entry_store.h"

#include <libpsl.h>
#include <string.h>

typedef struct {
    App *app;
    const char *text;
    const Policy *policy; /* without the decisions */
    RuleContext context;
    LookupMatch *match;
    GArray *own; /* the names of the entry that the target is one of; else empty */
    Decision *decision;
    const char *registry;
} Drafting;

void decision_draft_clear(DecisionDraft *draft)
{
    decision_free(draft->decision);
    entry_free(draft->entry);
    json_decref(draft->details);
    json_decref(draft->declared);
    g_free(draft->malware);
}

static gboolean is_kind(const Naming *name, const char *prefix)
{
    return g_str_has_prefix(name->key, prefix);
}

static gboolean is_host(const Naming *name)
{
    return is_kind(name, KEY_HOST) || is_kind(name, KEY_DOMAIN);
}

static void cover(const Drafting *work, const Naming *name)
{
    if (name)
        namings_add(work->decision->scopes, name->key, name->versions);
}

/* A block of a host reaches the hosts below it, since they are in the same hands. */
static void cover_host(const Drafting *work, const GArray *asked)
{
    const Naming *host = namings_find_kind(asked, KEY_HOST);
    cover(work, host && !work->decision->is_block ? host : namings_find_kind(asked, KEY_DOMAIN));
}

static gboolean has_path(const Naming *address)
{
    return strchr(address->key, '/') != NULL;
}

static gboolean looks_like_host(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return g_hostname_is_ip_address(text) ||
           (strchr(text, '.') && !strpbrk(text, "/@:=<> ") &&
            psl_is_public_suffix2(psl_builtin(), strrchr(lower, '.') + 1,
                                  PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE));
}

static gboolean names_repository(const char *text, const Naming *repo)
{
    return repo && (repo_is_on_github(repo->key + strlen(KEY_REPO)) ||
                    g_str_has_suffix(text, ".git") || g_str_has_prefix(text, "git"));
}

/* The one thing that the target's own form says it is, or NULL. */
static const Naming *plain_reading(const Drafting *work, const GArray *asked)
{
    const char *text = work->text;
    const Naming *first = asked->len > 0 ? &g_array_index(asked, Naming, 0) : NULL;
    const Naming *repo = namings_find_kind(asked, KEY_REPO);
    if (!first || is_kind(first, KEY_DIGEST) || is_kind(first, KEY_PLUGIN))
        return first;
    if (namings_find_kind(asked, KEY_ID)) {
        gboolean has_tag = strchr(text, '/') && strpbrk(strrchr(text, '/'), ":@");
        return *text == '@' ? first : has_tag ? namings_find_kind(asked, "oci:") : NULL;
    }
    /* A package's page stands for the package, whose name comes last. */
    if (work->match->package && namings_find_kind(asked, KEY_URL))
        return &g_array_index(asked, Naming, asked->len - 1);
    if (!is_kind(first, KEY_REPO) || names_repository(text, repo) ||
        !namings_find_kind(asked, KEY_URL))
        return first;
    return namings_find_kind(asked, KEY_URL);
}

/* The reading by which the entry was found, or NULL. */
static const Naming *listed_reading(const Drafting *work, const GArray *asked)
{
    const Naming *id = namings_find_kind(asked, KEY_ID);
    if (id && namings_find(work->own, id->key))
        return id;
    for (guint i = 0; i < asked->len; i++) {
        const Naming *name = &g_array_index(asked, Naming, i);
        if (!is_host(name) && namings_find(work->own, name->key))
            return name;
    }
    return NULL;
}

static gboolean cover_every_reading(const Drafting *work, const GArray *asked, GError **error)
{
    g_autoptr(json_t) readings = json_array();
    if (looks_like_host(work->text)) {
        cover_host(work, asked);
        return TRUE;
    }
    for (guint i = 0; i < asked->len; i++) {
        const Naming *name = &g_array_index(asked, Naming, i);
        g_autofree char *text = naming_text(name);
        const Naming *host = namings_find_kind(asked, KEY_HOST);
        if (is_host(name) || is_kind(name, KEY_ID) ||
            (is_kind(name, KEY_URL) && !(host && strchr(host->key, '.'))))
            continue;
        if (work->decision->is_block)
            cover(work, name);
        if (!is_kind(name, KEY_IDENTITY))
            json_array_append_new(readings, json_text(text));
    }
    if (work->decision->scopes->len > 0)
        return TRUE;
    g_autofree char *choices = json_list_join(readings, " or ");
    return *choices
               ? fail(error, ERROR_INPUT, "no entry has that name; say which you mean: %s", choices)
               : fail(error, ERROR_INPUT,
                      "the target names no entry, package, image, address, host, plugin or "
                      "digest; write command: before a program's command");
}

static gboolean cover_target(const Drafting *work, const GArray *asked, GError **error)
{
    const Naming *plain = plain_reading(work, asked), *listed = listed_reading(work, asked);
    gboolean is_address = plain && is_kind(plain, KEY_URL);
    const Naming *name = !plain || (is_address && listed) ? listed : plain;
    if (!name)
        return cover_every_reading(work, asked, error);
    if (is_host(name) || (work->decision->is_block && is_kind(name, KEY_URL) && !has_path(name) &&
                          !strchr(name->key + strlen(KEY_URL), ':')))
        cover_host(work, asked);
    else
        cover(work, name);
    return TRUE;
}

static gboolean check_scope(const Naming *scope, GError **error)
{
    g_autoptr(Package) package = naming_package(scope);
    const char *host = is_host(scope) ? strchr(scope->key, ':') + 1 : NULL;
    if (host && is_kind(scope, KEY_DOMAIN) &&
        psl_is_public_suffix2(psl_builtin(), host, PSL_TYPE_ICANN | PSL_TYPE_NO_STAR_RULE))
        return fail(error, ERROR_INPUT, "%s is a public suffix, and no one's host", host);
    return !package || package->ecosystem == PACKAGE_IMAGE || text_equal(package->version, "*") ||
           version_range_is_valid(package->ecosystem, package->version) ||
           fail(error, ERROR_INPUT, "'%s' is neither a version nor a range", package->version);
}

/* A stranger's entry can name what is someone else's, which must not be blocked with it. */
static gboolean is_its_own(const Drafting *work, const Entry *entry, const Naming *name,
                           gboolean *is_own, GError **error)
{
    g_autofree char *text = naming_text(&(Naming){name->key});
    g_autoptr(LookupMatch) match =
        lookup_find(work->app->store, text, NULL, work->policy, &work->context, error);
    *is_own = match && (!match->entry || text_equal(match->entry->id, entry->id));
    return match != NULL;
}

static gboolean cover_other_names(const Drafting *work, const Entry *entry, GError **error)
{
    gboolean is_block = work->decision->is_block;
    for (guint i = 0; i < work->own->len; i++) {
        const Naming *name = &g_array_index(work->own, Naming, i);
        gboolean is_own = TRUE;
        /* Servers and skills share their repositories. */
        if (is_host(name) || (name->is_secondary && !is_block) ||
            (is_kind(name, KEY_REPO) && !text_equal(entry_kind(entry), KIND_AGENT)) ||
            namings_find(work->decision->scopes, name->key))
            continue;
        if (is_block && !is_its_own(work, entry, name, &is_own, error))
            return FALSE;
        if (is_own)
            namings_add(work->decision->scopes, name->key, is_block ? NULL : name->versions);
    }
    return TRUE;
}

static gboolean is_about_entry(const Drafting *work, const Entry *entry)
{
    const Naming *first = &g_array_index(work->decision->scopes, Naming, 0);
    if (!entry || is_host(first) || !namings_find(work->own, first->key))
        return FALSE;
    if (is_kind(first, KEY_REPO))
        return json_array_size(work->match->others) == 0 &&
               !text_equal(entry_kind(entry), KIND_SKILL);
    /* A skill's digest is one version of it. */
    if (work->decision->is_block)
        return !first->versions && !is_kind(first, KEY_DIGEST);
    return is_kind(first, KEY_ID) || is_kind(first, KEY_IDENTITY);
}

Naming *decision_scope_to_inspect(const Decision *decision)
{
    for (guint i = 0; i < decision->scopes->len; i++) {
        Naming *scope = &g_array_index(decision->scopes, Naming, i);
        g_autoptr(Package) package = naming_package(scope);
        if (package &&
            (i == 0 || (!scope->versions && !namings_find_kind(decision->scopes, KEY_URL))))
            return scope;
    }
    return NULL;
}

static void hold_to_version_seen(const Drafting *work, Naming *scope, const char *inspected)
{
    g_autoptr(GArray) names = evidence_subject_names(work->match->evidence);
    const Naming *seen = namings_find(names, scope->key);
    const Package *known = work->match->evidence->package;
    const char *version = inspected ? inspected : seen ? seen->versions : NULL;
    if (!version && known && known->ecosystem == PACKAGE_IMAGE)
        version = package_exact_version(known);
    if (!scope->versions)
        scope->versions = g_strdup(version);
}

static void hold_to_bytes_seen(const Drafting *work, const char *inspected_key,
                               const json_t *inspected)
{
    Decision *decision = work->decision;
    g_autoptr(GArray) known = evidence_seen_releases(work->match->evidence);
    for (guint i = 0; i < decision->scopes->len; i++) {
        const Naming *scope = &g_array_index(decision->scopes, Naming, i);
        g_autoptr(Package) package = naming_package(scope);
        if (!package)
            continue;
        const char *tag =
            package->ecosystem == PACKAGE_IMAGE ? package_version_or_tag(package) : NULL;
        if (text_equal(scope->key, inspected_key) || (work->registry && package->registry))
            seen_releases_add(decision->releases, scope->key,
                              tag ? tag : member_text(inspected, "version"),
                              member_text(inspected, "digest"));
        for (guint j = 0; j < known->len; j++) {
            const SeenRelease *seen = &g_array_index(known, SeenRelease, j);
            if (text_equal(seen->key, scope->key) &&
                naming_overlap(scope, &(Naming){seen->key, seen->version}) == OVERLAP_CERTAIN &&
                (scope->versions || tag))
                seen_releases_add(decision->releases, seen->key, seen->version, seen->digest);
        }
    }
}

static void cover_other_registry(const Drafting *work)
{
    g_autoptr(Package) package = naming_package(&g_array_index(work->decision->scopes, Naming, 0));
    if (!package || package->registry || package->ecosystem == PACKAGE_IMAGE)
        return;
    package->registry = g_strdup(work->registry);
    namings_add_package(work->decision->scopes, package);
}

static void add_advisories(Evidence *evidence, const json_t *listed)
{
    g_autoptr(GPtrArray) advisories = advisories_new();
    json_t *item;
    size_t i;
    json_array_foreach(listed, i, item) {
        const char *id = member_text(item, "id"), *severity = member_text(item, "severity");
        Advisory *advisory = advisory_new(id ? id : "");
        advisory->is_rated = severity && severity_parse(severity, &advisory->severity);
        advisory->is_malware = member_is_true(item, "malware");
        advisory->dependency = g_strdup(member_text(item, "dependency"));
        g_ptr_array_add(advisories, advisory);
    }
    evidence_add_advisories(evidence, advisories);
}

/* Its details, unless they were read from a release's source. */
static json_t *live_list(const json_t *inspection)
{
    return member_is_true(inspection, "is_from_source") ? NULL : member_get(inspection, "details");
}

Ruling *ruling_with_inspection(const Policy *policy, Evidence *evidence, const json_t *inspection,
                               Instant now)
{
    const json_t *release = member_get(inspection, "release"), *listed = live_list(inspection);
    const json_t *poisoning = member_get(listed, "poisoning");
    g_autoptr(json_t) rating = poisoning ? register_rating(inspection, NULL) : NULL;
    g_autoptr(json_t) found = json_array();
    json_array_extend(found, member_get(release, "findings"));
    json_array_extend(found, (json_t *)poisoning);
    g_autoptr(GPtrArray) findings = release || poisoning ? findings_from_json(found) : NULL;
    add_advisories(evidence, member_get(release, "advisories"));
    TierRisk of_release = tier_risk_parse(member_text(release, "tier"));
    PolicySubject subject = {evidence, .findings = findings,
                             .tier = rating && of_release != RISK_DANGEROUS
                                         ? tier_risk_parse(member_text(rating, "tier"))
                                         : of_release,
                             .digest = member_text(rating, "digest")};
    return policy_rule(policy, &subject, now);
}

static void note_adverse_reasons(const Drafting *work, const json_t *inspection)
{
    g_autoptr(Ruling) ruling =
        ruling_with_inspection(work->policy, work->match->evidence, inspection, work->context.now);
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        if (reason->verdict != POLICY_ALLOW && !reason_is_lack(reason) &&
            reason_can_be_accepted(reason))
            json_array_append_new(work->decision->accepted, reason_acceptance(reason));
    }
}

/* NULL if there is none. The caller frees. */
static char *malware_in(const Evidence *evidence)
{
    for (guint i = 0; i < evidence->advisories->len; i++) {
        const Concern *record = &g_array_index(evidence->advisories, Concern, i);
        if (record->is_malware)
            return g_strconcat(record->name ? record->name : "a record",
                               record->is_in_dependency ? ", in a dependency" : NULL, NULL);
    }
    return NULL;
}

static gboolean note_what_is_seen(const Drafting *work, const json_t *inspection,
                                  DecisionDraft *draft, GError **error)
{
    Decision *decision = work->decision;
    if (decision_is_broad(decision))
        return TRUE;
    const json_t *release = member_get(inspection, "release");
    Naming *inspected = decision_scope_to_inspect(decision);
    const char *inspected_key = inspected ? inspected->key : NULL;
    if (inspected)
        hold_to_version_seen(work, inspected, member_text(release, "version"));
    if (work->registry)
        cover_other_registry(work);
    hold_to_bytes_seen(work, inspected_key, release);
    draft->declared = json_incref(member_get(release, "declared"));
    note_adverse_reasons(work, inspection);
    draft->malware = malware_in(work->match->evidence);
    const char *digest =
        live_list(inspection) ? member_text(member_get(inspection, "listing"), "digest") : NULL;
    decision->digest = g_strdup(digest ? digest : evidence_subject_digest(work->match->evidence));
    const json_t *listing = draft->entry ? register_listing(draft->entry)->stored : NULL;
    if (digest)
        draft->details = json_incref(member_get(inspection, "details"));
    else if (decision->digest && text_equal(decision->digest, member_text(listing, "digest")))
        return inspection_details(work->app, listing, &draft->details, error);
    return TRUE;
}

/* An operator can also name an entry that look-ups do not show. */
static gboolean find_named_entry(Drafting *work, gboolean is_public, DecisionDraft *draft,
                                 GError **error)
{
    const Naming *id = namings_find_kind(work->match->evidence->asked, KEY_ID);
    if (work->match->entry)
        draft->entry = g_steal_pointer(&work->match->entry);
    else if (id && !is_public &&
             !entry_store_get(work->app->store, id->key + strlen(KEY_ID), &draft->entry, error))
        return FALSE;
    g_autoptr(json_t) document = draft->entry ? entry_document(draft->entry, &work->context) : NULL;
    namings_add_entry(work->own, document);
    return TRUE;
}

static void name_decision(const Drafting *work, const Entry *entry)
{
    Decision *decision = work->decision;
    const Naming *first = &g_array_index(decision->scopes, Naming, 0);
    const Naming *address = namings_find_kind(decision->scopes, KEY_URL);
    const char *endpoint = entry ? entry_claim(entry, "endpoint") : NULL;
    char *typed = address_without_secrets(work->text);
    if (address)
        decision->url = address == first && typed ? g_strdup(typed)
                        : endpoint                ? address_without_secrets(endpoint)
                                                  : naming_text(address);
    gboolean is_as_typed = typed && (is_kind(first, KEY_URL) || is_kind(first, KEY_IDENTITY));
    decision->target = is_as_typed ? g_steal_pointer(&typed) : naming_text(first);
    g_free(typed);
}

static gboolean fill_draft(Drafting *work, const json_t *inspection, DecisionDraft *draft,
                           GError **error)
{
    Decision *decision = work->decision;
    if (!cover_target(work, work->match->evidence->asked, error))
        return FALSE;
    for (guint i = 0; i < decision->scopes->len; i++)
        if (!check_scope(&g_array_index(decision->scopes, Naming, i), error))
            return FALSE;
    if (!namings_find(work->own, g_array_index(decision->scopes, Naming, 0).key))
        g_clear_pointer(&draft->entry, entry_free);
    if ((is_about_entry(work, draft->entry) && !cover_other_names(work, draft->entry, error)) ||
        (!decision->is_block && !note_what_is_seen(work, inspection, draft, error)))
        return FALSE;
    name_decision(work, draft->entry);
    return TRUE;
}

gboolean decision_draft(App *app, const DraftQuestion *question, DecisionDraft *draft,
                        GError **error)
{
    const char *target = question->target;
    g_autoptr(Policy) policy = lookup_policy(app, error);
    if (!policy)
        return FALSE;
    Policy undecided = *policy;
    undecided.decisions = NULL;
    g_autofree char *text =
        g_utf8_validate(target, -1, NULL) ? text_trim(target) : g_strdup(target);
    g_autofree char *launched = launch_line_target(text);
    g_autoptr(GArray) own = namings_new();
    Drafting work = {app,
                     launched ? launched : text,
                     &undecided,
                     app_rule_context(app),
                     .own = own,
                     .decision = draft->decision = decision_new(question->is_block),
                     .registry = question->registry};
    g_autoptr(LookupMatch) match = work.match =
        lookup_find(app->store, work.text, NULL, &undecided, &work.context, error);
    return match && find_named_entry(&work, question->is_public, draft, error) &&
           fill_draft(&work, question->inspection, draft, error);
}

Digest decision_draft_digest(const DecisionDraft *draft)
{
    g_autoptr(json_t) json = decision_json(draft->decision);
    return digest_json(json);
}
