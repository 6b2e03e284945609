#include "rules/company/apply.h"

#include "base/message.h"
#include "base/text.h"
#include "record/version.h"
#include "rules/company/newer.h"

#include <string.h>

static gboolean is_package(const Naming *naming)
{
    g_autoptr(Package) package = naming_package(naming);
    return package != NULL;
}

/* How a package, or the private one of which it is the namesake, was asked for; or NULL. */
static const Naming *asked_as(const Naming *name, const Evidence *evidence)
{
    g_autofree char *private = g_strconcat(name->key, " ", NULL);
    const Naming *asked = namings_find(evidence->asked, name->key);
    return asked ? asked : namings_find_kind(evidence->asked, private);
}

/* A tag or a range may have moved on since its release was last read. */
static Overlap name_overlap(const Naming *scope, const Naming *name, const Evidence *evidence)
{
    Overlap overlap = naming_overlap(scope, name);
    const char *digest = evidence_tag_digest(name, evidence);
    g_autoptr(Package) image = digest ? naming_package(scope) : NULL;
    if (image && package_exact_version(image) && text_equal(digest, image->version))
        return OVERLAP_CERTAIN;
    if (image && package_exact_version(image) && evidence->is_just_resolved)
        return OVERLAP_NONE;
    const Naming *asked = asked_as(name, evidence);
    return overlap == OVERLAP_NONE && asked && name->versions &&
                   naming_reaches_newer(scope, asked, name->versions)
               ? OVERLAP_POSSIBLE
               : overlap;
}

/* A block of some versions says nothing of the entry's other names. */
static Overlap block_overlap(const Decision *block, const GArray *names, const Evidence *evidence)
{
    Overlap most = OVERLAP_NONE;
    for (guint i = 0; i < block->scopes->len; i++) {
        const Naming *scope = naming_at(block->scopes, i);
        if (!scope->versions && namings_find(evidence->names, scope->key))
            return OVERLAP_CERTAIN;
        for (guint j = 0; j < names->len; j++)
            if (text_equal(naming_at(names, j)->key, scope->key))
                most = MAX(most, name_overlap(scope, naming_at(names, j), evidence));
    }
    return most;
}

/* Takes the message `detail`. */
static Reason *add_decided(const Judging *judging, Why why, const Decision *decision,
                           json_t *detail)
{
    Ruling *ruling = judging->ruling;
    Reason *reason =
        reasons_add_detailed(ruling->reasons, why, why_definitions[why].verdict, detail);
    reason->decision = decision;
    if (judging->now < decision->expires_at)
        ruling->holds_until = MIN(ruling->holds_until, decision->expires_at);
    return reason;
}

static void note_block(const Judging *judging, const Decision *block, Overlap overlap)
{
    json_t *grounds = block->instead
                          ? message_new(N_("[ask_or_use] %s (ask %s; use %s instead)"),
                                        block->made.reason, block->owner, block->instead)
                          : message_new(N_("[ask] %s (ask %s)"), block->made.reason, block->owner);
    json_t *detail = overlap == OVERLAP_CERTAIN
                         ? grounds
                         : message_new(N_("[of_target] %s: %p"), block->target, grounds);
    Reason *reason = add_decided(
        judging, overlap == OVERLAP_CERTAIN ? WHY_BLOCKED : WHY_VERSION_BLOCKED, block, detail);
    reason->is_operators = TRUE;
    reason->is_undecided = overlap != OVERLAP_CERTAIN;
    judging->ruling->is_undecided |= reason->is_undecided;
    /* Whoever reads only the first reason must read this one. */
    Reason first = *reason;
    GArray *reasons = judging->ruling->reasons;
    memmove(&g_array_index(reasons, Reason, 1), reasons->data, (reasons->len - 1) * sizeof first);
    g_array_index(reasons, Reason, 0) = first;
}

gboolean reason_is_lack(const Reason *reason)
{
    static const Why lacks[] = {WHY_NO_ENTRY,         WHY_TIER_NOT_SCANNED, WHY_TOOL_LIST_OLD,
                                WHY_TRUST_UNKNOWN,    WHY_NO_EVIDENCE,      WHY_EVIDENCE_STALE,
                                WHY_VERSION_UNCHECKED};
    for (size_t i = 0; i < G_N_ELEMENTS(lacks); i++)
        if (reason->why == lacks[i])
            return !reason->is_required;
    return FALSE;
}

json_t *reason_acceptance(const Reason *reason)
{
    return json_pack("{s:s, s:s?, s:b}", "code", why_definitions[reason->why].code, "about",
                     reason->about, "required", reason->is_required);
}

/* Nobody has seen what may yet be published as a version that is missing, and an entry that shows
 * no evidence may be denied for malware. */
gboolean reason_can_be_accepted(const Reason *reason)
{
    Why why = reason->why;
    return why != WHY_MALWARE && why != WHY_DEPENDENCY_MALWARE && why != WHY_VERSION_MISSING &&
           why != WHY_DELISTED && why != WHY_DENIED_WHILE_HIDDEN && why != WHY_NOT_ALLOWED;
}

/* A project's stricter requirement is its own, so accepting the default's reason does not lift it.
 * An item without a code accepts a scan rule or an advisory, whatever its severity. */
static gboolean accepts(const Decision *allowance, const Reason *reason)
{
    if (!reason_can_be_accepted(reason))
        return FALSE;
    json_t *item;
    size_t i;
    json_array_foreach(allowance->accepted, i, item) {
        const char *code = member_text(item, "code"), *about = member_text(item, "about");
        if ((code ? text_equal(code, why_definitions[reason->why].code) : about != NULL) &&
            text_equal(about, reason->about) &&
            (member_is_true(item, "required") || !reason->is_required))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_about_any(const Decision *decision, const GArray *names)
{
    for (guint i = 0; i < decision->scopes->len; i++)
        if (namings_find(names, naming_at(decision->scopes, i)->key))
            return TRUE;
    return FALSE;
}

/* Anyone on the way can answer for an address without TLS, so it needs an allowance of its own. */
static gboolean lacks_encryption(const Decision *allowance, const Evidence *evidence)
{
    const Naming *address = namings_find_kind(evidence->asked, KEY_URL);
    if (!address || !address->is_unencrypted)
        return FALSE;
    if (namings_find(allowance->scopes, address->key))
        return !address_is_unencrypted(allowance->url);
    const char *key = naming_at(allowance->scopes, 0)->key;
    return g_str_has_prefix(key, KEY_HOST) || g_str_has_prefix(key, KEY_DOMAIN);
}

/* Why an allowance does not cover these names, or NULL. The caller unrefs this and the next two. */
static json_t *difference_in_names(const Decision *allowance, const GArray *names,
                                   const Evidence *evidence)
{
    if (lacks_encryption(allowance, evidence))
        return json_string(N_("it covers HTTPS, and this address is not encrypted"));
    const GArray *own = evidence->names;
    const Naming *id = namings_find_kind(allowance->scopes, KEY_ID);
    gboolean is_of_entry = id && namings_find(names, id->key);
    for (guint i = 0; i < names->len; i++) {
        const Naming *name = naming_at(names, i);
        const Naming *scope = namings_find(allowance->scopes, name->key);
        g_autofree char *asked = naming_text(name);
        if (scope && !scope->versions && is_package(scope) &&
            (name->versions || evidence->will_run))
            return json_string(N_("it was made before any release had been seen"));
        /* An entry whose newest release is not yet known has not moved on from the allowed one. */
        gboolean is_only_named =
            !name->versions && !evidence->will_run && !namings_find(evidence->asked, name->key);
        if (scope && !is_only_named && name_overlap(scope, name, evidence) != OVERLAP_CERTAIN)
            return name->versions
                       ? message_new(N_("[other_version] it covers %s, and this is %s"),
                                     scope->versions, asked)
                       : message_new(N_("[no_version] it covers %s, and this names no version"),
                                     scope->versions);
    }
    for (guint i = 0; is_of_entry && i < own->len; i++) {
        const Naming *name = naming_at(own, i);
        g_autofree char *asked = naming_text(name);
        if (!name->is_secondary && (is_package(name) || g_str_has_prefix(name->key, KEY_URL)) &&
            !namings_find(allowance->scopes, name->key))
            return message_new(N_("[not_covered] it does not cover %s"), asked);
    }
    return NULL;
}

static gboolean has_other_bytes(const Decision *allowance, const GArray *names,
                                const Evidence *evidence, gboolean counts_tags)
{
    g_autoptr(GArray) seen = evidence_seen_releases(evidence);
    for (guint i = 0; seen->len > 0 && i < names->len; i++) {
        g_autoptr(Package) package = naming_package(naming_at(names, i));
        if (package && (counts_tags || package_exact_version(package)) &&
            namings_find(allowance->scopes, naming_at(names, i)->key) &&
            seen_releases_differ(allowance->releases, seen, package))
            return TRUE;
    }
    return FALSE;
}

gboolean allowance_is_swapped(const Decision *allowance, const Evidence *evidence)
{
    g_autoptr(GArray) names = evidence_subject_names(evidence);
    return has_other_bytes(allowance, names, evidence, FALSE);
}

static json_t *difference_in_content(const Judging *judging, const Decision *allowance,
                                     const GArray *names)
{
    if (has_other_bytes(allowance, names, judging->evidence, TRUE))
        return json_string(N_("the release now has other contents"));
    const char *own = judging->subject->digest,
               *listed = evidence_subject_digest(judging->evidence);
    gboolean is_skill = text_equal(judging->kind, KIND_SKILL);
    const Naming *asked = namings_find_kind(judging->evidence->asked, KEY_DIGEST);
    if (decision_is_broad(allowance) || (asked && namings_find(allowance->scopes, asked->key)))
        return NULL;
    if (!allowance->digest)
        return listed ? json_string(N_("it was made before the content had been read")) : NULL;
    if ((own && !text_equal(own, allowance->digest)) ||
        (listed && !(own && is_skill) && !text_equal(listed, allowance->digest)))
        return json_string(is_skill ? N_("the content has changed") : N_("the tools have changed"));
    return NULL;
}

static json_t *difference_in_evidence(const Judging *judging, const Decision *allowance)
{
    const GArray *reasons = judging->ruling->reasons;
    for (guint i = 0; i < reasons->len; i++) {
        const Reason *reason = &g_array_index(reasons, Reason, i);
        if (reason->verdict != POLICY_ALLOW && !reason->decision && !reason_is_lack(reason) &&
            !accepts(allowance, reason))
            return json_string(N_("something new speaks against it"));
    }
    return NULL;
}

/* A range does not vouch for a release that nobody has seen. Where no release of the package has
 * ever been fetched, as without a network, none can be waited for. */
static gboolean awaits_check(const Decision *allowance, const Evidence *evidence)
{
    const Package *asked = evidence->package;
    if (!asked || asked->ecosystem == PACKAGE_IMAGE || !package_exact_version(asked))
        return FALSE;
    g_autofree char *key = package_key(asked);
    const Naming *scope = namings_find(allowance->scopes, key);
    g_autoptr(Package) covered = scope ? naming_package(scope) : NULL;
    return covered && !package_exact_version(covered) &&
           (seen_releases_have_any(allowance->releases, key) ||
            seen_releases_have_any(evidence->releases, key)) &&
           !seen_releases_have(allowance->releases, asked) &&
           !seen_releases_have(evidence->releases, asked);
}

static void settle_reasons(const Judging *judging, const Decision *allowance)
{
    Ruling *ruling = judging->ruling;
    ruling->is_undecided = FALSE;
    for (guint i = ruling->reasons->len; i-- > 0;) {
        Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        if (reason->why == WHY_VERSION_UNCHECKED && awaits_check(allowance, judging->evidence))
            continue;
        if (reason_is_lack(reason)) {
            g_array_remove_index(ruling->reasons, i);
            continue;
        }
        if (reason->verdict != POLICY_ALLOW && accepts(allowance, reason)) {
            reason->verdict = POLICY_ALLOW;
            reason->is_undecided = FALSE;
            reason->acceptance = &allowance->made;
        }
        ruling->is_undecided |= reason->is_undecided;
    }
}

typedef struct {
    const Decision *allowance;
    json_t *difference; /* a message; NULL when it covers all */
    gboolean is_same_thing;
} Cover;

static Cover cover_by(const Judging *judging, const Decision *allowance, const GArray *names)
{
    Cover cover = {allowance};
    if (allowance->expires_at <= judging->now)
        cover.difference = message_new(N_("[last_day] its last day was %p"),
                                       message_date(allowance->expires_at - 1));
    else if (!(cover.difference = difference_in_names(allowance, names, judging->evidence)) &&
             !(cover.difference = difference_in_content(judging, allowance, names))) {
        cover.is_same_thing = TRUE;
        cover.difference = difference_in_evidence(judging, allowance);
    }
    return cover;
}

static void apply_allowances(const Judging *judging, const GPtrArray *decisions,
                             const GArray *names)
{
    Cover best = {0};
    for (guint i = 0; i < decisions->len && (!best.allowance || best.difference); i++) {
        const Decision *decision = decisions->pdata[i];
        if (decision->is_block || !is_about_any(decision, names))
            continue;
        Cover cover = cover_by(judging, decision, names);
        gboolean is_better =
            !best.allowance || !cover.difference || cover.is_same_thing > best.is_same_thing;
        json_decref(is_better ? best.difference : cover.difference);
        best = is_better ? cover : best;
    }
    json_t *difference = best.difference;
    if (best.is_same_thing)
        settle_reasons(judging, best.allowance);
    if (best.allowance && !difference) {
        add_decided(judging, WHY_ALLOWED, best.allowance, json_text(best.allowance->made.reason));
        judging->ruling->allowance = best.allowance;
    } else if (best.allowance) {
        add_decided(judging, WHY_ALLOWANCE_OUTDATED, best.allowance, difference);
    }
}

static void apply_all(const Judging *judging, const GPtrArray *decisions, const GArray *names)
{
    const Decision *found = NULL;
    Overlap most = OVERLAP_NONE;
    /* Whoever starts it can name a registry, which must not get round a block. */
    g_autoptr(GArray) with_namesakes = namings_new();
    namings_add_all(with_namesakes, names);
    namings_add_namesakes(with_namesakes, names);
    for (guint i = 0; i < decisions->len; i++) {
        const Decision *decision = decisions->pdata[i];
        Overlap overlap = decision->is_block && judging->now < decision->expires_at
                              ? block_overlap(decision, with_namesakes, judging->evidence)
                              : OVERLAP_NONE;
        found = overlap > most ? decision : found;
        most = MAX(most, overlap);
    }
    if (most != OVERLAP_CERTAIN)
        apply_allowances(judging, decisions, names);
    if (found) {
        note_block(judging, found, most);
        judging->ruling->allowance = NULL;
        judging->ruling->block = most == OVERLAP_CERTAIN ? found : NULL;
    }
}

gboolean evidence_is_decided(const DecisionBook *book, const Evidence *evidence)
{
    g_autoptr(GPtrArray) found = decisions_bearing_on(book, evidence);
    g_autoptr(GArray) names = found->len > 0 ? evidence_subject_names(evidence) : NULL;
    return names &&
           (is_about_any(found->pdata[0], names) || is_about_any(found->pdata[0], evidence->names));
}

GPtrArray *decisions_bearing_on(const DecisionBook *book, const Evidence *evidence)
{
    if (!book || decision_book_all(book)->len == 0)
        return g_ptr_array_new();
    g_autoptr(GArray) names = evidence_subject_names(evidence);
    g_autoptr(GArray) namesakes = namings_new();
    namings_add_namesakes(namesakes, names);
    GPtrArray *found = decision_book_find(book, names, evidence->names);
    g_autoptr(GPtrArray) of_namesakes = decision_book_find(book, namesakes, NULL);
    for (guint i = 0; i < of_namesakes->len; i++)
        if (((const Decision *)of_namesakes->pdata[i])->is_block &&
            !g_ptr_array_find(found, of_namesakes->pdata[i], NULL))
            g_ptr_array_add(found, of_namesakes->pdata[i]);
    return found;
}

void judging_apply_decisions(const Judging *judging)
{
    const Evidence *evidence = judging->evidence;
    Ruling *ruling = judging->ruling;
    g_autoptr(GPtrArray) decisions = decisions_bearing_on(judging->policy->decisions, evidence);
    g_autoptr(GArray) names = decisions->len > 0 ? evidence_subject_names(evidence) : NULL;
    if (names)
        apply_all(judging, decisions, names);
    gboolean can_be_allowed = !judging->subject->is_unlisted || evidence->asked->len > 0;
    if (!ruling->block && !ruling->allowance && can_be_allowed &&
        policy_demand(judging->policy, judging->kind, DEMAND_ALLOWED).limit > 0)
        judging_note(judging, WHY_NOT_ALLOWED, BASIS_UNMET, NULL, NULL);
    ruling->verdict = reasons_verdict(ruling->reasons);
}

const char *ruling_main_code(const Ruling *ruling)
{
    if (ruling->allowance && ruling->verdict == POLICY_ALLOW)
        return why_definitions[WHY_ALLOWED].code;
    return ruling->verdict != POLICY_ALLOW
               ? why_definitions[g_array_index(ruling->reasons, Reason, 0).why].code
               : NULL;
}
