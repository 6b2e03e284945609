#include "app/gate/judge.h"

#include "app/gate/allowances.h"
#include "app/gate/changes.h"
#include "app/gate/exact_versions.h"
#include "app/gate/remote_tools.h"
#include "app/gate/rulings.h"
#include "base/text.h"
#include "formats/project/server.h"
#include "rules/gate/acceptance.h"
#include "rules/register/tool_list.h"

#define PLAIN_APPROVAL "Approved"

/* One use, while it is being judged. */
typedef struct {
    const Gate *gate;
    Use *use;
    const Pin *pinned;
    Item *item;
    const Acceptance *approval; /* NULL unless the run approves */
    gboolean accepts;
    gboolean is_allowed; /* by the company, so that it needs no approval */
} Case;

static gboolean is_same(const Case *this)
{
    return this->pinned && this->item->changes->len == 0;
}

/* Prose that can run and permit nothing is scanned, and needs no approval. */
static gboolean needs_pin(const Case *this)
{
    const Use *use = this->use;
    gboolean was_pinned = this->pinned && !pin_is_empty(this->pinned);
    return was_pinned ||
           (!use->is_ignored && !(use->kind == ITEM_INSTRUCTIONS && pin_is_empty(use->pin)));
}

static void set_unread(Use *use, const char *why)
{
    g_free(use->unread);
    use->unread = g_strdup(why);
}

static void compare_with_register(const Case *this)
{
    const Fact *fact = use_fact(this->gate, this->use);
    const json_t *tools = this->pinned ? this->pinned->tools : NULL;
    if (!tools)
        set_unread(this->use, "the lock holds no tool list for it");
    else if (!fact || !fact->evidence->tools_digest || fact->evidence->tool_list_is_old)
        set_unread(this->use, "the registry holds no current tool list for it");
    else
        digest_change(tool_list_digest(tools).hex, fact->evidence->tools_digest,
                      "changed tools: the registry last saw another list", this->item->changes);
}

/* One server in several clients' files is asked once. */
static const ToolListing *listing_of(const Gate *gate, const json_t *server)
{
    g_autoptr(json_t) sent = json_pack("[s O?]", server_url(server), member_get(server, "headers"));
    Digest key = digest_json(sent);
    if (!g_tree_lookup(gate->listings, key.hex))
        g_tree_insert(gate->listings, g_strdup(key.hex),
                      remote_tools_read(gate->app, gate->scanner, gate->grants, server));
    return g_tree_lookup(gate->listings, key.hex);
}

static void take_listing(Use *use, const ToolListing *listing)
{
    if (listing->findings && !use->findings)
        use->findings = findings_new();
    for (guint i = 0; listing->findings && i < listing->findings->len; i++)
        g_ptr_array_add(use->findings, finding_copy(listing->findings->pdata[i]));
    use->tier = listing->tier;
    use->pin->tools = json_incref(listing->tools);
    use->pin->instructions = g_strdup(listing->instructions);
    use->pin->digest = g_strdup(listing->digest);
    if (listing->unread)
        set_unread(use, listing->unread);
}

static void check_tools(const Case *this)
{
    /* The gate fails such a server anyway, so it has no need to call an address that nobody chose
     * to trust. */
    const Decision *allowance = use_allowance(this->gate, this->use);
    gboolean is_held = allowance && allowance->digest;
    if (!is_held && (allowance ? !this->approval && !(this->pinned && this->pinned->tools)
                               : !needs_pin(this) || (!this->approval && !is_same(this))))
        return;
    /* Only its bridge may be able to sign in. */
    if (this->use->is_bridged && !is_held && !(this->pinned && this->pinned->tools) &&
        (!this->approval || this->gate->request->tools_from_registry ||
         !listing_of(this->gate, this->use->server)->tools))
        return;
    if (this->gate->request->tools_from_registry) {
        if (!is_held)
            compare_with_register(this);
        return;
    }
    take_listing(this->use, listing_of(this->gate, this->use->server));
    if (this->pinned && this->use->pin->tools)
        tool_changes(this->pinned, this->use->pin, this->item->changes);
}

static gboolean has_waived(const GArray *reasons, Why why)
{
    for (guint i = 0; i < reasons->len; i++)
        if (g_array_index(reasons, Reason, i).why == why &&
            g_array_index(reasons, Reason, i).waiver)
            return TRUE;
    return FALSE;
}

/* Gives whether it stays unchecked. Tools and releases that were once pinned must be compared,
 * whatever is waived or accepted, until the server changes. */
static gboolean add_unchecked(const Case *this)
{
    const Use *use = this->use;
    GArray *reasons = this->item->reasons;
    gboolean may_be_excused = !(is_same(this) && this->pinned->tools) && !use->release_is_lost;
    AcceptedReason sought = {(char *)why_definitions[WHY_UNCHECKED].code};
    const AcceptedReason *earlier = is_same(this) ? pin_find_accepted(this->pinned, &sought) : NULL;
    const Acceptance *acceptance = earlier         ? &earlier->acceptance
                                   : this->accepts ? this->approval
                                                   : NULL;
    gboolean is_waived =
        !use->release_unread &&
        has_waived(reasons, use->server ? WHY_TIER_NOT_SCANNED : WHY_SCAN_INCOMPLETE);
    gboolean is_excused = may_be_excused && (acceptance || is_waived);
    Reason *reason = reasons_add(reasons, WHY_UNCHECKED, is_excused ? POLICY_ALLOW : POLICY_UNKNOWN,
                                 use->unread);
    if (is_excused && acceptance) {
        sought.acceptance = *acceptance;
        reason->acceptance = &pin_add_accepted(use->pin, &sought)->acceptance;
    }
    /* A dependency is unchecked for want of a lock file, which has advice of its own. */
    this->item->needs_acceptance |= may_be_excused && !is_excused && use->kind != ITEM_PACKAGE;
    return !is_excused;
}

static void add_pin_reasons(const Case *this, gboolean is_unchecked, gboolean awaits_acceptance)
{
    const Gate *gate = this->gate;
    Item *item = this->item;
    if (needs_pin(this) && !is_same(this) && !item->is_approved && !this->is_allowed)
        reasons_add(item->reasons, this->pinned ? WHY_CHANGED : WHY_NOT_APPROVED,
                    this->approval && is_unchecked ? POLICY_UNKNOWN : POLICY_REVIEW, NULL);
    else if (awaits_acceptance)
        reasons_add(item->reasons, WHY_NOT_ACCEPTED, POLICY_REVIEW, NULL);
    if (facts_failure(gate->facts))
        reasons_add(item->reasons, WHY_REGISTRY_UNAVAILABLE, POLICY_UNKNOWN, NULL);
    if (this->use->is_floating)
        reasons_add(item->reasons, WHY_VERSION_NOT_FIXED,
                    gate->request->exact_versions ? POLICY_DENY : POLICY_ALLOW, NULL);
}

static void add_reasons(const Case *this)
{
    Use *use = this->use;
    Item *item = this->item;
    use_add_rulings(this->gate, use, item->reasons);
    Settling settling = {this->pinned, use->findings, this->approval, this->accepts};
    gboolean is_blocked = reasons_accept(item->reasons, &settling, use->pin);
    gboolean awaits_acceptance = reasons_await_acceptance(item->reasons);
    reasons_settle(item->reasons,
                   is_same(this) || !needs_pin(this) || (this->approval && !is_blocked));
    gboolean is_unchecked = use->unread && add_unchecked(this);
    item->needs_acceptance |= is_blocked;
    /* The rest is worth pinning, since the gate stays undecided until it has seen a release. */
    gboolean lacks_only_release =
        text_equal(use->unread, use->release_unread) && !use->release_is_unreadable;
    item->is_approved = this->approval && !is_blocked && (!is_unchecked || lacks_only_release);
    add_pin_reasons(this, is_unchecked, awaits_acceptance);
    reasons_sort(item->reasons);
}

/* An allowance that saw no tools does not vouch for a change in those that the project pinned, nor
 * any for other bytes under a pinned version. */
static gboolean is_allowed(const Case *this)
{
    const Decision *allowance = use_allowance(this->gate, this->use);
    return allowance && !this->use->release_is_swapped &&
           (allowance->digest || !this->pinned || !this->pinned->tools || is_same(this));
}

/* For an inventory: what the policy and the company say of it, whatever the lock does. */
static void add_listed_reasons(const Case *this)
{
    const Use *use = this->use;
    GArray *reasons = this->item->reasons;
    use_add_rulings(this->gate, use, reasons);
    const Fact *fact = use_fact(this->gate, use);
    gboolean is_known = use->kind == ITEM_SKILL || use_allowance(this->gate, use) ||
                        (fact && fact->evidence->presence == PRESENCE_PUBLIC);
    gboolean is_unseen = use->runs_unseen || use->url || use->kind == ITEM_PACKAGE;
    if (use->unread)
        reasons_add(reasons, WHY_UNCHECKED, POLICY_UNKNOWN, use->unread);
    else if (is_unseen && !is_known && reasons_verdict(reasons) == POLICY_ALLOW)
        reasons_add(reasons, WHY_UNCHECKED, POLICY_UNKNOWN, "Nothing has seen what it runs");
    reasons_sort(reasons);
}

static PinState state_of(const Case *this)
{
    if (!needs_pin(this))
        return PIN_SCANNED;
    if (!is_same(this))
        return this->pinned ? PIN_CHANGED : PIN_NEW;
    return this->use->unread ? PIN_UNCHECKED : PIN_UNCHANGED;
}

/* Whether a change is only in what the pin's format masked or left out. */
static gboolean is_newly_seen(const Change *change)
{
    g_autofree char *before = change->before ? json_dumps(change->before, JSON_ENCODE_ANY) : NULL;
    return !change->tool && (!before || g_strrstr(before, SECRET_MASK));
}

static gboolean fails_by_format(const Case *this)
{
    if (reasons_verdict(this->item->reasons) != POLICY_REVIEW ||
        (this->pinned ? this->pinned->format : this->gate->lock->format) == PIN_FORMAT)
        return FALSE;
    for (guint i = 0; i < this->item->changes->len; i++)
        if (!is_newly_seen(this->item->changes->pdata[i]))
            return FALSE;
    return TRUE;
}

static void describe(const Case *this)
{
    const Use *use = this->use;
    Item *item = this->item;
    const Fact *fact = use_fact(this->gate, use);
    const PinnedPackage *own = use->pin->packages->len > 0 && use->kind != ITEM_SKILL
                                   ? use->pin->packages->pdata[0]
                                   : NULL;
    g_autoptr(Package) release = own ? package_copy(own->package) : NULL;
    if (own && (own->installed || own->release.version)) {
        g_free(release->version);
        release->version = g_strdup(own->installed ? own->installed : own->release.version);
    }
    item->state = g_array_index(item->places, Place, 0).state = state_of(this);
    item->id = fact ? g_strdup(fact->evidence->id) : NULL;
    item->purl = release ? package_purl(release) : NULL;
    item->url = g_strdup(use->url);
    const Target *own_target = use_own_target(use);
    item->has_own_target = own_target != NULL;
    for (guint i = 0; i < use->targets->len; i++) {
        const Target *target = use->targets->pdata[i];
        if (target->role == TARGET_NAMESAKE)
            continue;
        g_autoptr(Package) private = target_private_package(this->gate, use, target);
        char *text = private ? package_purl(private) : g_strdup(target->text);
        g_ptr_array_insert(item->targets, target == own_target ? 0 : -1, text);
        if (target->package == own && (private || target->is_resolved)) {
            g_free(item->purl);
            item->purl = g_strdup(text);
        }
    }
    item->digest =
        g_strdup(use->pin->digest || !is_same(this) ? use->pin->digest : this->pinned->digest);
    if (!item->digest && own && use->kind == ITEM_SERVER && !use->url)
        item->digest = g_strdup(own->release.digest);
    item->has_dependencies = use->has_dependencies;
    item->release_tier = use->url ? RISK_NONE : use->tier;
    item->can_be_made_exact = use_can_be_made_exact(use);
    item->lacks_advisories = use_lacks_advisories(this->gate, use);
    item->runs_unseen =
        (use->runs_unseen && !use->packages_are_read) || (use->is_ignored && use->server);
    item->is_newly_seen = fails_by_format(this);
    for (guint i = 0; use->findings && i < use->findings->len; i++)
        g_ptr_array_add(item->findings, finding_copy(use->findings->pdata[i]));
}

static void judge_against_pin(Case *this)
{
    const Gate *gate = this->gate;
    Use *use = this->use;
    const Pin *pinned = this->pinned;
    Item *item = this->item;
    if (pinned && needs_pin(this))
        use_changes(gate, use, pinned, item->changes);
    if (use->server)
        check_tools(this);
    g_ptr_array_extend_and_steal(item->changes, g_steal_pointer(&use->release_changes));
    use->release_changes = changes_new();
    /* A skill's digest is that of its files, of which an earlier format had more. */
    if (pinned && item->changes->len == 0 &&
        g_tree_nnodes(pinned->files) <= g_tree_nnodes(use->pin->files))
        digest_change(pinned->digest, use->pin->digest,
                      "changed digest: the lock's is not that of the content", item->changes);
    this->is_allowed = is_allowed(this);
    if (use->release_unread && !use->unread && !this->is_allowed)
        set_unread(use, use->release_unread);
    add_reasons(this);
}

Item *judge_use(const Gate *gate, Use *use, const Pin *pinned, gboolean accepts)
{
    const GateRequest *request = gate->request;
    Acceptance approval = {gate->app->operator_name,
                           (char *)(request->reason ? request->reason : PLAIN_APPROVAL)};
    Item *item = item_new(use->kind, use->name, &(Place){use->key, use->file, use->line});
    Case this = {gate, use, pinned, item, request->approves ? &approval : NULL, accepts};
    if (request->only_lists)
        add_listed_reasons(&this);
    else
        judge_against_pin(&this);
    describe(&this);
    return item;
}
