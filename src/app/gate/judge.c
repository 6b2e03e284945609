#include "app/gate/judge.h"

#include "app/gate/remote_tools.h"
#include "app/register/inspection.h"
#include "base/text.h"
#include "formats/project/mcp_config.h"
#include "record/entry.h"
#include "rules/gate/pin_difference.h"
#include "rules/policy/ruling.h"
#include "rules/register/tool_list.h"

static const char *const kind_names[USE_KIND_COUNT] = {"package", KIND_MCP, KIND_SKILL};

/* One use, while it is being judged. */
typedef struct {
    const Judge *judge;
    Use *use;
    const json_t *pinned, *entry;
    json_t *changes, *reasons;
    gboolean is_disowned, approves;
} Case;

const char *gravest_verdict(const json_t *list)
{
    PolicyVerdict gravest = POLICY_ALLOW, verdict;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (policy_verdict_parse(member_text(json_array_get(list, i), "verdict"), &verdict))
            gravest = MAX(gravest, verdict);
    return policy_verdict_name(gravest);
}

static void add_reason(json_t *reasons, const char *code, PolicyVerdict verdict,
                       const char *message)
{
    json_array_append_new(reasons,
                          json_pack("{ss ss so}", "code", code, "verdict",
                                    policy_verdict_name(verdict), "message", json_text(message)));
}

json_t *unchecked_item(const char *kind, const char *name, const char *code, const char *message)
{
    json_t *reasons = json_array();
    add_reason(reasons, code, POLICY_UNKNOWN, message);
    return json_pack("{so ss so so si sn ss ss so s[] s[]}", "name", json_text(name), "kind", kind,
                     "key", json_text(name), "file",
                     json_text(text_equal(kind, "file") ? name : NULL), "line", 1, "id", "pin",
                     "unchecked", "verdict", gravest_verdict(reasons), "reasons", reasons,
                     "changes", "findings");
}

static void compare_tools(const Case *this)
{
    g_autoptr(json_t) changes = inspection_difference(this->pinned, this->use->pin);
    for (size_t i = 0; i < json_array_size(changes); i++) {
        g_autofree char *text = tool_change_describe(json_array_get(changes, i));
        member_set_printf(json_array_get(changes, i), "text", "tool %s", text);
    }
    json_array_extend(this->changes, changes);
}

static void compare_digests(const Case *this, const char *before, const char *after,
                            const char *text)
{
    if (before && after && !text_equal(before, after))
        json_array_append_new(this->changes,
                              json_pack("{ss ss ss ss ss}", "change", "changed", "path", "digest",
                                        "before", before, "after", after, "text", text));
}

static void compare_with_register(const Case *this)
{
    const json_t *inspected = member_get(this->entry, "register");
    const json_t *tools = member_get(this->pinned, "tools");
    if (!tools || !member_text(inspected, "digest") ||
        member_is_true(inspected, "listing_is_old")) {
        g_free(this->use->unread);
        this->use->unread = g_strdup(tools ? "the registry holds no current tool list for it"
                                           : "the lock holds no tool list for it");
        return;
    }
    compare_digests(this, tool_list_digest(tools).hex, member_text(inspected, "digest"),
                    "changed tools: the registry last saw another list");
}

static void check_tools(const Case *this)
{
    const Judge *judge = this->judge;
    /* The gate fails such a server anyway, so it has no need to call an address that nobody chose
     * to trust. */
    if (!this->approves && (!this->pinned || json_array_size(this->changes) > 0))
        return;
    if (judge->request->tools_from_registry) {
        compare_with_register(this);
        return;
    }
    remote_tools_read(judge->app, judge->scanner, judge->grants, this->use);
    if (this->pinned && member_get(this->use->pin, "tools"))
        compare_tools(this);
}

static Ruling *rule(const Case *this)
{
    const Use *use = this->use;
    /* A skill's name is its own to choose, so a waiver names its folder. */
    g_autofree char *folder = g_path_get_basename(use->key);
    const char *const names[] = {use->key, use->kind == USE_SKILL ? folder : use->name, use->target,
                                 NULL};
    gboolean lacks_tools = use->kind == USE_SERVER && use->unread && !use->tier;
    g_autoptr(Evidence) evidence =
        this->is_disowned ? evidence_new(PRESENCE_DISOWNED) : evidence_read(this->entry);
    PolicySubject subject = {
        .evidence = evidence,
        .kind = use->kind != USE_PACKAGE ? kind_names[use->kind]
                : this->entry            ? NULL
                                         : KIND_AGENT,
        .names = names,
        .is_package = member_get(use->pin, "package") && !use->bridge,
        .findings = use->findings,
        .scan_is_incomplete = use->scan_is_incomplete,
        .tier = lacks_tools ? RISK_NOT_SCANNED : tier_risk_parse(use->tier),
    };
    return policy_rule(this->judge->policy, &subject, app_now(this->judge->app));
}

/* Tools that were once pinned must be compared, whatever is waived, until the server changes. */
static gboolean is_excused(const Case *this, const Ruling *ruling)
{
    Why why = this->use->kind == USE_SKILL ? WHY_SCAN_INCOMPLETE : WHY_TIER_NOT_SCANNED;
    for (guint i = 0; i < ruling->reasons->len; i++) {
        const Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        if (reason->why == why && reason->waiver)
            return !member_get(this->pinned, "tools") || json_array_size(this->changes) > 0;
    }
    return FALSE;
}

/* An approved pin settles review and unknown, but not what the policy requires and could not be
 * checked. That stays unknown, so that it gives exit status 3. */
static void add_policy_reasons(const Case *this, const Ruling *ruling, gboolean is_approved)
{
    gboolean was_asked =
        !text_equal(facts_source(this->judge->facts), "lock") && !facts_failure(this->judge->facts);
    g_autoptr(json_t) reasons = reasons_json(ruling->reasons, TRUE);
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        json_t *reason = json_array_get(reasons, i);
        const char *verdict = member_text(reason, "verdict");
        gboolean is_open = !text_equal(verdict, "allow") && !text_equal(verdict, "deny");
        if (is_open && member_is_true(reason, "undecided")) {
            member_set_text(reason, "verdict", "unknown");
        } else if (!was_asked &&
                   text_equal(member_text(reason, "code"), why_definitions[WHY_NO_ENTRY].code)) {
            continue;
        } else if (is_open && is_approved) {
            member_set_text(reason, "verdict", "allow");
            member_set(reason, "approved", json_true());
        }
        json_array_append(this->reasons, reason);
    }
}

/* A bridge is code that runs here, so what a registry knows against it counts too. */
static void add_bridge_reasons(const Case *this, gboolean is_approved)
{
    const Use *use = this->use;
    gboolean is_disowned;
    g_autoptr(json_t) entry =
        use->bridge ? facts_entry(this->judge->facts, use->bridge, NULL, &is_disowned) : NULL;
    if (!entry)
        return;
    const char *const names[] = {use->key, use->name, use->bridge, NULL};
    g_autoptr(Evidence) evidence = evidence_read(entry);
    PolicySubject subject = {evidence, .names = names, .is_package = TRUE};
    g_autoptr(Ruling) ruling =
        policy_rule(this->judge->policy, &subject, app_now(this->judge->app));
    for (guint i = 0; i < ruling->reasons->len; i++) {
        Reason *reason = &g_array_index(ruling->reasons, Reason, i);
        g_autofree char *bare = reason->message;
        reason->message = g_strconcat(use->bridge, ": ", bare, NULL);
    }
    add_policy_reasons(this, ruling, is_approved);
}

static void add_reasons(Case *this)
{
    const Use *use = this->use;
    g_autoptr(Ruling) ruling = rule(this);
    gboolean is_unchecked = use->unread && !is_excused(this, ruling);
    gboolean is_same = this->pinned && json_array_size(this->changes) == 0;
    this->approves = this->approves && !is_unchecked;

    if (!is_same && !this->approves)
        add_reason(this->reasons, this->pinned ? "changed" : "not_approved",
                   this->judge->request->approves ? POLICY_UNKNOWN : POLICY_REVIEW,
                   this->pinned ? "It has changed since it was approved"
                                : "It is not in " LOCK_FILE);
    if (use->unread)
        add_reason(this->reasons, "unchecked", is_unchecked ? POLICY_UNKNOWN : POLICY_ALLOW,
                   use->unread);
    if (facts_failure(this->judge->facts))
        add_reason(this->reasons, "registry_unavailable", POLICY_UNKNOWN,
                   "The registry could not be asked about it");
    if (use->is_floating)
        add_reason(this->reasons, "version_not_fixed",
                   this->judge->request->exact_versions ? POLICY_DENY : POLICY_ALLOW,
                   "What it fetches has no exact version, so its code can change unseen");
    add_policy_reasons(this, ruling, is_same || this->judge->request->approves);
    add_bridge_reasons(this, is_same || this->judge->request->approves);
}

static const char *pin_state(const Case *this)
{
    if (!this->pinned)
        return "new";
    if (json_array_size(this->changes) > 0)
        return "changed";
    return this->use->unread ? "unchecked" : "unchanged";
}

/* A skill may hold a copy of a key that a configuration has. */
static json_t *shown_findings(const Case *this)
{
    json_t *findings = this->use->findings ? findings_json(this->use->findings) : json_array();
    for (size_t i = 0; i < json_array_size(findings); i++) {
        json_t *finding = json_array_get(findings, i);
        member_set(finding, "excerpt",
                   secrets_scrub(this->judge->project->secrets, member_get(finding, "excerpt")));
    }
    return findings;
}

json_t *judge_use(const Judge *judge, Use *use, const json_t *pinned, gboolean *approves)
{
    Case this = {judge, use, pinned, .approves = *approves};
    const char *kind = use->kind == USE_PACKAGE ? NULL : kind_names[use->kind];
    g_autoptr(json_t) entry =
        use->target ? facts_entry(judge->facts, use->target, kind, &this.is_disowned) : NULL;
    if (use->is_ordinary && !pinned && !entry)
        return NULL;
    this.entry = entry;
    this.changes = json_array();
    this.reasons = json_array();
    if (pinned)
        pin_difference(pinned, use->pin, this.changes);
    if (mcp_config_url(use->server))
        check_tools(&this);
    if (json_array_size(this.changes) == 0)
        compare_digests(&this, member_text(pinned, "digest"), member_text(use->pin, "digest"),
                        "changed digest: the lock's is not that of the content");
    add_reasons(&this);
    *approves = this.approves;
    return json_pack("{so ss so so si so ss ss so so so}", "name", json_text(use->name), "kind",
                     kind_names[use->kind], "key", json_text(use->key), "file",
                     json_text(use->file), "line", (int)use->line, "id",
                     json_text(member_text(entry, "id")), "pin", pin_state(&this), "verdict",
                     gravest_verdict(this.reasons), "reasons", this.reasons, "changes",
                     this.changes, "findings", shown_findings(&this));
}
