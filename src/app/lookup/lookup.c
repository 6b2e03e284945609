#include "app/lookup/lookup.h"

#include "base/text.h"
#include "record/address_template.h"
#include "rules/company/naming.h"
#include "rules/entry_document.h"
#include "rules/lifecycle.h"
#include "rules/policy/target.h"
#include "rules/releases/standing.h"
#include "store/advisory_store.h"
#include "store/entry_query.h"
#include "store/entry_store.h"

#include <string.h>

enum {
    MAX_OTHERS = 10,
    DUMP_NOTICED_SECONDS = 60, /* a cached answer is not told of an import of OSV's dumps */
};

/* Compared in this order; less is better. */
typedef enum {
    RANK_STRANGER,
    RANK_HIDDEN, /* a hidden original still keeps a stranger from answering */
    RANK_OTHER_KIND,
    RANK_DISTANCE,
    RANK_VERDICT,
    RANK_AGE,
    RANK_COUNT,
} RankPart;

typedef struct {
    const LookupTarget *target;
    const char *kind;
    const Policy *policy;
    const RuleContext *context;
    const GArray *asked; /* the target's names */
    Clue clue;
    LookupMatch *match;
    gboolean is_disowned; /* a public entry names the package, which is not its own */
    PackageKnowledge knowledge[CLUE_COUNT];
    gint64 best_rank[RANK_COUNT]; /* of the match's entry */
} Search;

static gboolean was_listed(const Entry *entry)
{
    return entry->decided_state >= STATE_LISTED && entry->decided_state <= STATE_DELISTED;
}

/* Hiding an entry takes it off the site, and must not lift a denial. */
static Presence presence_of(const Entry *entry, PolicyVerdict verdict)
{
    if (entry->decided_state == STATE_DELISTED)
        return PRESENCE_DELISTED;
    if (entry_is_public(entry))
        return PRESENCE_PUBLIC;
    return verdict == POLICY_DENY ? PRESENCE_HIDDEN_DENIED : PRESENCE_NONE;
}

Presence lookup_presence(const Entry *entry, const Policy *policy, const RuleContext *context)
{
    if (!was_listed(entry))
        return PRESENCE_NONE;
    g_autoptr(json_t) document = entry_document(entry, context);
    g_autoptr(Evidence) evidence = evidence_read(document);
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){evidence}, context->now);
    return presence_of(entry, ruling->verdict);
}

static PolicyVerdict verdict_on(const Search *search, const Evidence *evidence)
{
    g_autoptr(Ruling) ruling =
        policy_rule(search->policy, &(PolicySubject){evidence}, search->context->now);
    answer_inputs_end_at(search->match->inputs, ruling->holds_until);
    return ruling->verdict;
}

static gboolean ranks_before(const gint64 *rank, const gint64 *other)
{
    for (int part = 0; part < RANK_COUNT; part++)
        if (rank[part] != other[part])
            return rank[part] < other[part];
    return FALSE;
}

static gboolean takes_part(const Search *search, const Entry *entry)
{
    return was_listed(entry) && !(search->clue == CLUE_REPO && search->target->is_within_repo &&
                                  text_equal(entry_kind(entry), KIND_SKILL));
}

static void drop_entry(LookupMatch *match)
{
    g_clear_pointer(&match->entry, entry_free);
    g_clear_pointer(&match->package, package_free);
    g_clear_pointer(&match->document, json_decref);
    g_clear_pointer(&match->evidence, evidence_free);
}

/* Its ENTRY, with what is known of the release that the target asks for. */
static json_t *document_to_judge(const Search *search, const Entry *entry, const Fit *fit)
{
    json_t *document = entry_document(entry, search->context);
    const PackageKnowledge *knowledge = &search->knowledge[search->clue];
    if (knowledge->package)
        member_set(document, "release", release_standing(knowledge, entry));
    if (fit->is_unconfirmed)
        member_set_text(member_get(document, "release"), "standing", "unchecked");
    return document;
}

static gboolean consider(Entry *entry, gpointer data, GError **error G_GNUC_UNUSED)
{
    Search *search = data;
    LookupMatch *match = search->match;
    answer_inputs_add_entry(match->inputs, entry, search->context);
    if (!takes_part(search, entry))
        return TRUE;
    Fit fit = lookup_target_fit(search->target, search->clue, entry);
    if (search->knowledge[search->clue].package)
        package_knowledge_take(&search->knowledge[search->clue], entry);
    /* A stranger's template could cover all that a shared host serves. */
    if (fit.is_stranger && search->clue == CLUE_URL &&
        strchr(search->target->values[CLUE_URL], '{'))
        return TRUE;
    if (fit.is_disowned || fit.is_elsewhere) {
        search->is_disowned |= fit.is_disowned && entry_is_public(entry);
        return TRUE;
    }
    if (entry_is_public(entry) && json_array_size(match->others) <= MAX_OTHERS &&
        !json_list_has(match->others, entry->id))
        json_array_append_new(match->others, json_text(entry->id));

    g_autoptr(json_t) document = document_to_judge(search, entry, &fit);
    g_autoptr(Evidence) evidence = evidence_read(document);
    namings_add_all(evidence->asked, search->asked);
    gboolean is_read =
        member_text(member_get(member_get(document, "release"), "reading"), "tier") != NULL;
    if (fit.is_uninspected && !is_read && evidence->tier <= RISK_CAUTION)
        evidence->tier = RISK_NOT_SCANNED;
    PolicyVerdict verdict = verdict_on(search, evidence);
    Presence presence = presence_of(entry, verdict);

    /* Between strangers only age counts, or a later one could lend the first its own verdict. */
    gint64 rank[RANK_COUNT] = {[RANK_STRANGER] = fit.is_stranger,
                               [RANK_HIDDEN] = presence == PRESENCE_NONE,
                               [RANK_AGE] = entry->first_row};
    if (!fit.is_stranger) {
        /* Things of several kinds can share a repository, but a denied package is the same code. */
        gboolean is_of_any_kind = verdict == POLICY_DENY && search->clue != CLUE_REPO;
        rank[RANK_OTHER_KIND] =
            search->kind && !is_of_any_kind && !text_equal(search->kind, entry_kind(entry));
        rank[RANK_DISTANCE] = fit.distance;
        rank[RANK_VERDICT] = -(gint64)verdict;
    }
    if (match->evidence && !ranks_before(rank, search->best_rank))
        return TRUE;
    memcpy(search->best_rank, rank, sizeof rank);
    drop_entry(match);
    if (search->knowledge[search->clue].package)
        match->package = package_copy(search->knowledge[search->clue].package);
    if (presence != PRESENCE_PUBLIC) {
        match->document = presence == PRESENCE_NONE ? NULL : evidence_withheld_entry(presence);
        match->evidence = evidence_new(presence);
        return TRUE;
    }
    match->entry = entry_take(entry);
    match->document = g_steal_pointer(&document);
    match->evidence = g_steal_pointer(&evidence);
    match->matched_by = fit.matched_by;
    return TRUE;
}

static gboolean start_knowledge(Store *store, Search *search, GError **error)
{
    Package *package = search->target->packages[search->clue];
    PackageKnowledge *knowledge = &search->knowledge[search->clue];
    if (!package)
        return TRUE;
    *knowledge = (PackageKnowledge){package, advisories_new()};
    if (package->ecosystem == PACKAGE_IMAGE)
        return TRUE;
    const char *mirror = settings_text(search->context->settings, package->ecosystem == PACKAGE_NPM
                                                                      ? "sources.npm_registry_url"
                                                                      : "sources.pypi_index_url");
    if (package_registries_equal(package->registry, mirror))
        g_clear_pointer(&package->registry, g_free);
    answer_inputs_end_at(search->match->inputs, search->context->now + DUMP_NOTICED_SECONDS);
    return package->registry ||
           advisory_store_find(store, package, search->context->now, knowledge->advisories,
                               &knowledge->are_whole, error);
}

static void search_clear(Search *search)
{
    for (int clue = 0; clue < CLUE_COUNT; clue++)
        g_clear_pointer(&search->knowledge[clue].advisories, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

static gboolean follow_clue(Store *store, Search *search, GError **error)
{
    const char *value = search->target->values[search->clue];
    /* Whoever names a kind is asking about what an address serves, and any host can have such a
     * path. */
    if (text_is_empty(value) ||
        (search->kind && search->target->is_page && search->target->packages[search->clue]))
        return TRUE;
    if (!start_knowledge(store, search, error))
        return FALSE;
    if (search->clue == CLUE_ID) {
        answer_inputs_add_name(search->match->inputs, value);
        g_autoptr(Entry) entry = NULL;
        return entry_store_get(store, value, &entry, error) &&
               (!entry || consider(entry, search, error));
    }
    g_autofree char *key = lookup_target_key(search->target, search->clue);
    answer_inputs_add_name(search->match->inputs, key);
    return entry_query_each_with_key(store, key, consider, search, error);
}

static gboolean follow_templates(Store *store, Search *search, GError **error)
{
    const LookupTarget *asked = search->target;
    if (search->match->evidence || !asked->values[CLUE_URL])
        return TRUE;
    g_autoptr(GPtrArray) templates = address_templates_of(asked->values[CLUE_URL]);
    LookupTarget general = {0};
    search->target = &general;
    search->clue = CLUE_URL;
    gboolean is_followed = TRUE;
    for (guint i = 0; is_followed && !search->match->evidence && i < templates->len; i++) {
        general.values[CLUE_URL] = templates->pdata[i];
        is_followed = follow_clue(store, search, error);
    }
    search->target = asked;
    return is_followed;
}

/* With no entry to answer, a package still has its advisories. A bare name may be of either
 * ecosystem. */
static void answer_without_entry(const Search *search)
{
    LookupMatch *match = search->match;
    Presence presence = search->is_disowned ? PRESENCE_DISOWNED : PRESENCE_NONE;
    for (int clue = 0; clue < CLUE_COUNT && !match->document; clue++) {
        const PackageKnowledge *knowledge = &search->knowledge[clue];
        g_autoptr(json_t) release = knowledge->package ? release_standing(knowledge, NULL) : NULL;
        gboolean speaks =
            json_array_size(member_get(release, "advisories")) > 0 ||
            (member_is_true(release, "advisories_are_known") && !search->target->values[CLUE_ID]);
        if (release && (speaks || !match->package)) {
            package_free(match->package);
            match->package = package_copy(knowledge->package);
        }
        if (speaks)
            member_set(match->document = evidence_withheld_entry(presence), "release",
                       g_steal_pointer(&release));
    }
    match->evidence = match->document ? evidence_read(match->document) : evidence_new(presence);
}

/* Leaves in the match only what may be told. */
static void conclude(const Search *search)
{
    LookupMatch *match = search->match;
    if (!match->document) {
        drop_entry(match);
        answer_without_entry(search);
    }
    if (!match->entry) {
        match->matched_by = NULL;
        json_array_clear(match->others);
        return;
    }
    for (size_t i = json_array_size(match->others); i-- > 0;)
        if (text_equal(json_string_value(json_array_get(match->others, i)), match->entry->id))
            json_array_remove(match->others, i);
    json_array_remove(match->others, MAX_OTHERS);
}

LookupMatch *lookup_find(Store *store, const char *target, const char *kind, const Policy *policy,
                         const RuleContext *context, GError **error)
{
    g_autoptr(LookupTarget) parsed = lookup_target_parse(target, error);
    if (!parsed)
        return NULL;
    g_autoptr(LookupMatch) match = g_new0(LookupMatch, 1);
    match->others = json_array();
    match->inputs = answer_inputs_new();
    g_autoptr(GArray) asked = namings_of_target(target, parsed);
    g_auto(Search) search = {parsed, kind, policy, context, asked, .match = match};
    for (; search.clue < CLUE_COUNT; search.clue++)
        if (!follow_clue(store, &search, error))
            return NULL;
    if (!follow_templates(store, &search, error))
        return NULL;
    conclude(&search);
    namings_add_all(match->evidence->asked, asked);
    if (parsed->is_page)
        namings_add_package(match->evidence->asked, match->package);
    return g_steal_pointer(&match);
}

void lookup_match_free(LookupMatch *match)
{
    if (!match)
        return;
    drop_entry(match);
    json_decref(match->others);
    answer_inputs_free(match->inputs);
    g_free(match);
}
