#include "app/gate/gate.h"

#include "app/gate/clients.h"
#include "app/gate/contents.h"
#include "app/gate/exact_versions.h"
#include "app/gate/home.h"
#include "app/gate/hook_keys.h"
#include "app/gate/judge.h"
#include "app/gate/left_out.h"
#include "app/gate/own_code.h"
#include "app/gate/own_files.h"
#include "app/gate/packages.h"
#include "app/gate/related.h"
#include "app/gate/release_facts.h"
#include "app/gate/releases.h"
#include "app/gate/remote_tools.h"
#include "app/gate/rulings.h"
#include "base/side_thread.h"
#include "base/text.h"
#include "base/text_map.h"
#include "formats/project/declarations.h"

#include <string.h>

/* The lock that an approval leaves, and what goes into it. */
typedef struct {
    GTree *pins[ITEM_PINNED_KINDS]; /* borrowed, by key */
    GPtrArray *approved;            /* of Use */
} NextLock;

static void next_lock_clear(NextLock *next)
{
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++)
        g_tree_unref(next->pins[kind]);
    g_ptr_array_unref(next->approved);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NextLock, next_lock_clear)

void gate_free(Gate *gate)
{
    if (!gate)
        return;
    report_free(gate->report);
    g_tree_unref(gate->listings);
    releases_free(gate->releases);
    g_free(gate->advisory_failure);
    facts_free(gate->facts);
    lock_free(gate->lock);
    policy_free(gate->policy);
    project_free(gate->project);
    cache_file_free(gate->analysis.cache);
    g_clear_pointer(&gate->scanner, scanner_free);
    json_decref(gate->grants);
    g_free(gate);
}

static int compare_uses(const void *a, const void *b)
{
    const Use *first = *(const Use *const *)a, *second = *(const Use *const *)b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcmp(first->key, second->key);
}

static void read_project(const Gate *gate, const Home *home)
{
    Project *project = gate->project;
    const json_t *excluded = gate->request->excluded;
    for (size_t i = 0; i < json_array_size(excluded); i++)
        project_exclude(project, json_string_value(json_array_get(excluded, i)));
    for (guint i = 0; i < gate->policy->excluded->len; i++)
        project_exclude(project, gate->policy->excluded->pdata[i]);
    gaps_add_all(project->gaps, project->tree->gaps);
    g_autoptr(SkillsAhead) ahead = skills_ahead_start(project);
    project_read_clients(project);
    if (home)
        home_settle_plugins(home, project);
    else
        project_read_dependencies(project, gate->lock,
                                  facts_source(gate->facts) != FACTS_FROM_LOCK);
    project_follow_preloads(project);
    const Policy *operators = facts_policy(gate->facts);
    skills_ahead_stop(ahead);
    project_read_contents(project, ahead,
                          gate->policy->pins_prose || (operators && operators->pins_prose));
    if (facts_source(gate->facts) != FACTS_FROM_LOCK)
        project_relate_packages(project);
    hooks_take_pinned_keys(project->uses, gate->lock->pins[ITEM_HOOK]);
    g_ptr_array_sort(project->uses, compare_uses);
    if (secrets_overflowed(project->secrets))
        gaps_add(project->gaps, ".", "it has more than %d values that may be secrets",
                 SECRETS_MAX_FINGERPRINTS);
}

static char *identity_of(const Use *use)
{
    return use->identity ? g_strdup(use->identity)
                         : g_strjoin(" ", item_kinds[use->kind].name, use->key, NULL);
}

/* The identities of the uses that `names` select, as a set. To name one place is to name them all.
 */
static GTree *selected_by(const Project *project, const json_t *names, GError **error)
{
    g_autoptr(GTree) selected = text_map_new(NULL);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        gboolean is_used = FALSE;
        for (guint j = 0; j < project->uses->len; j++) {
            const Use *use = project->uses->pdata[j];
            if (!text_equal(name, use->name) && !text_equal(name, use->key) &&
                !text_equal(name, use->file) &&
                !(use->kind == ITEM_SKILL && text_equal(name, path_name(use->key))))
                continue;
            g_tree_insert(selected, identity_of(use), NULL);
            is_used = TRUE;
        }
        if (!is_used)
            return fail_null(error, ERROR_NOT_FOUND, "the project uses nothing called '%s'", name);
    }
    return g_steal_pointer(&selected);
}

/* What is only scanned is in the lock just for what was accepted of it. */
static void keep_pin(NextLock *next, Use *use, const Item *item, Pin *pinned)
{
    gboolean is_unpinned = item->state == PIN_SCANNED;
    if (item->is_approved && use->is_ignored && is_unpinned) {
        Pin *whole = use->pin;
        use->pin = pin_new();
        g_ptr_array_extend_and_steal(use->pin->accepted, g_steal_pointer(&whole->accepted));
        whole->accepted = g_ptr_array_new();
        pin_free(whole);
    }
    if (item->is_approved && !is_unpinned)
        g_ptr_array_add(next->approved, use);
    Pin *pin = !item->is_approved                            ? pinned
               : !is_unpinned || use->pin->accepted->len > 0 ? use->pin
                                                             : NULL;
    g_tree_insert(next->pins[use->kind], g_strdup(use->key), pin);
}

/* Of Use, borrowed: all, or those that the request names. The caller unrefs. */
static GPtrArray *chosen_uses(const Gate *gate, GTree *accepted, GError **error)
{
    g_autoptr(GTree) named = selected_by(gate->project, gate->request->only, error);
    GPtrArray *uses = named ? g_ptr_array_new() : NULL;
    for (guint i = 0; named && i < gate->project->uses->len; i++) {
        g_autofree char *identity = identity_of(gate->project->uses->pdata[i]);
        if (!gate->request->only || g_tree_lookup_node(accepted, identity) ||
            g_tree_lookup_node(named, identity))
            g_ptr_array_add(uses, gate->project->uses->pdata[i]);
    }
    return uses;
}

static gboolean open_releases(Gate *gate, const GPtrArray *uses, GError **error)
{
    for (guint i = 0; !gate->request->only_lists && i < uses->len; i++) {
        const Use *use = uses->pdata[i];
        const GPtrArray *packages = use->pin->packages;
        for (guint j = 0; !use->is_ordinary && j < packages->len; j++)
            if (gate_asks_osv(gate) || ((const PinnedPackage *)packages->pdata[j])->is_launched)
                return (gate->releases = releases_new(gate->app, error)) != NULL;
    }
    return TRUE;
}

static void gather_facts(Gate *gate, const GPtrArray *uses)
{
    for (guint i = 0; i < uses->len; i++) {
        Use *use = uses->pdata[i];
        use_check_releases(gate, use);
        for (guint j = 0; j < use->targets->len; j++)
            facts_expect(gate->facts, ((const Target *)use->targets->pdata[j])->text,
                         target_kind(use, use->targets->pdata[j]));
    }
    if (gate->releases)
        gate->advisory_failure = gate_learn_of_releases(gate, uses);
}

static void judge_uses(const Gate *gate, const GPtrArray *uses, GTree *accepted, NextLock *next)
{
    g_autoptr(GTree) items = text_map_new(NULL);
    for (guint i = 0; i < uses->len; i++) {
        Use *use = uses->pdata[i];
        if (use->is_ordinary && !use_is_known(gate, use))
            continue;
        g_autofree char *identity = identity_of(use);
        gboolean accepts = g_tree_lookup_node(accepted, identity) != NULL;
        Pin *pinned = g_tree_lookup(gate->lock->pins[use->kind], use->key);
        Item *item = judge_use(gate, use, pinned, accepts), *first = g_tree_lookup(items, identity);
        keep_pin(next, use, item, pinned);
        if (gate->request->is_home && use->kind >= ITEM_SETTING &&
            reasons_verdict(item->reasons) < POLICY_REVIEW) {
            item_free(item);
            continue;
        }
        if (first) {
            item_merge(first, item);
            continue;
        }
        g_ptr_array_add(gate->report->items, item);
        g_tree_insert(items, g_steal_pointer(&identity), item);
    }
}

static int compare_gaps(const void *a, const void *b)
{
    return strcmp((*(const Gap *const *)a)->file, (*(const Gap *const *)b)->file);
}

static void report_failure(const Gate *gate, const char *source, const char *failure)
{
    if (!failure)
        return;
    Item *item = item_new(ITEM_REGISTRY, source, &(Place){(char *)source, NULL, 1, PIN_UNCHECKED});
    reasons_add(item->reasons, WHY_REGISTRY_UNAVAILABLE, POLICY_UNKNOWN, failure);
    g_ptr_array_add(gate->report->items, item);
}

/* Gives whether there are any files among them. */
static gboolean report_gaps(const Gate *gate)
{
    GPtrArray *gaps = gate->project->gaps, *items = gate->report->items;
    guint before = items->len;
    g_ptr_array_sort(gaps, compare_gaps);
    for (guint i = 0; i < gaps->len; i++) {
        const Gap *gap = gaps->pdata[i];
        if (project_excludes(gate->project, gap->file) ||
            (i > 0 && compare_gaps(&gaps->pdata[i - 1], &gap) == 0))
            continue;
        Item *item =
            item_new(ITEM_FILE, gap->file, &(Place){gap->file, gap->file, 1, PIN_UNCHECKED});
        item->can_be_left_out = !text_equal(gap->file, ".");
        reasons_add(item->reasons, WHY_UNREADABLE, POLICY_UNKNOWN, gap->reason);
        g_ptr_array_add(items, item);
    }
    gboolean has_files = items->len > before;
    report_failure(gate, gate->report->facts, facts_failure(gate->facts));
    report_failure(gate, "osv", gate->advisory_failure);
    return has_files;
}

/* A setting, a hook that can refuse, a plugin's code or a subagent's limits may be all that held
 * the agent back. */
static gboolean may_restrain(ItemKind kind, const char *name, const Pin *pin)
{
    switch (kind) {
    case ITEM_SETTING:
        return name != NULL;
    case ITEM_HOOK:
        return name && hook_can_refuse(path_name(name));
    case ITEM_PLUGIN:
        return pin->config ? json_is_false(member_get(pin->config, "enabled"))
                           : !name && g_tree_nnodes(pin->files) > 0;
    case ITEM_INSTRUCTIONS:
        return member_get(pin->config, "permission") != NULL;
    default:
        return FALSE;
    }
}

static Item *item_for_removal(const Gate *gate, ItemKind kind, const char *key, const Pin *pin)
{
    const char *label = strchr(key, '#');
    g_autofree char *file = g_strndup(key, strcspn(key, "#"));
    g_autofree char *name = label ? g_strndup(label + 1, strcspn(label + 1, "(#")) : NULL;
    if (pin_is_empty(pin) || project_excludes(gate->project, file) ||
        !may_restrain(kind, name, pin))
        return NULL;
    Item *item =
        item_new(kind, name ? name : path_name(file), &(Place){(char *)key, file, 1, PIN_CHANGED});
    reasons_add(item->reasons, WHY_CHANGED, POLICY_REVIEW,
                "It was removed, which may permit more than was approved");
    g_autoptr(Pin) nothing = pin_new();
    pin_difference(pin, nothing, item->changes);
    return item;
}

/* When the whole project was not looked at, a pin that was not met may still be in use. */
static void settle_unmet_pins(const Gate *gate, NextLock *next, gboolean saw_all)
{
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++) {
        for (GTreeNode *node = g_tree_node_first(gate->lock->pins[kind]); node;
             node = g_tree_node_next(node)) {
            const char *key = g_tree_node_key(node);
            if (g_tree_lookup_node(next->pins[kind], key))
                continue;
            Item *item = saw_all && !gate->request->approves
                             ? item_for_removal(gate, (ItemKind)kind, key, g_tree_node_value(node))
                             : NULL;
            if (item)
                g_ptr_array_add(gate->report->items, item);
            else if (saw_all)
                g_ptr_array_add(gate->report->removed, g_strdup(key));
            else
                g_tree_insert(next->pins[kind], g_strdup(key), g_tree_node_value(node));
        }
    }
}

static gboolean judge_project(Gate *gate, const GPtrArray *uses, GTree *accepted, GError **error)
{
    g_auto(NextLock) next = {.approved = g_ptr_array_new()};
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++)
        next.pins[kind] = text_map_new(NULL);
    gate->report = report_new(facts_source_name(facts_source(gate->facts)));
    gate->report->left_out = gate->project->excluded->len;
    gather_facts(gate, uses);
    judge_uses(gate, uses, accepted, &next);
    if (!gate_report_left_out(gate, error))
        return FALSE;
    gboolean has_gaps = report_gaps(gate);
    if (gate->request->only_lists)
        return TRUE;
    settle_unmet_pins(gate, &next, !gate->request->only && !has_gaps);
    return !gate->request->approves || gate_write_lock(gate, next.approved, next.pins, error);
}

static void *list_files(void *tree)
{
    tree_list(tree);
    return NULL;
}

/* The project's files are listed meanwhile. */
static gboolean open_lock_and_facts(Gate *gate, GError **error)
{
    Tree *tree = gate->project->tree;
    SideThread *listing = tree->home_places ? NULL : side_thread_start(list_files, tree);
    gboolean is_open = (gate->lock = gate_read_lock(gate, error)) &&
                       (gate->facts = facts_open(gate->app, &gate->request->facts, error));
    side_thread_join(listing);
    if (is_open && !listing && !tree->home_places)
        tree_list(tree);
    return is_open;
}

static Gate *gate_open(App *app, const GateRequest *request, GError **error)
{
    g_autoptr(Gate) gate = g_new(Gate, 1);
    *gate = (Gate){app, request, .listings = text_map_new((GDestroyNotify)tool_listing_free)};
    Tree *tree = NULL;
    g_autoptr(Home) home = NULL;
    if (!(gate->grants = grants_parse(request->sent, error)) ||
        !(gate->scanner = scanner_new(app->settings, app_now(app), error)) ||
        !(request->is_home ? (home = home_read(app, request->folder, &tree, error)) != NULL
                           : (tree = tree_new(request->folder, error)) != NULL))
        return NULL;
    gate->analysis.scanner = gate->scanner;
    if (settings_boolean(app->settings, "gate.cache"))
        gate->analysis.cache = cache_file_open(tree->root, scanner_digest(gate->scanner));
    gate->project = project_new(app, &gate->analysis, tree);
    if (!open_lock_and_facts(gate, error) || !gate_write_exclusions(gate, error) ||
        !(gate->policy = gate_read_policy(gate, error)))
        return NULL;
    gate->policy->decisions = decision_book_ref(facts_decisions(gate->facts));
    read_project(gate, home);
    return g_steal_pointer(&gate);
}

static gboolean write_versions(Gate *gate, const GPtrArray *uses, GError **error)
{
    gather_facts(gate, uses);
    for (guint i = 0; gate->releases && i < uses->len; i++) {
        g_autoptr(GArray) reasons = reasons_new();
        use_add_rulings(gate, uses->pdata[i], reasons);
        if (reasons_verdict(reasons) != POLICY_DENY &&
            !use_write_exact_versions(gate, uses->pdata[i], error))
            return FALSE;
    }
    return TRUE;
}

static Gate *run_once(App *app, const GateRequest *request, gboolean only_writes, GError **error)
{
    g_autoptr(Gate) gate = gate_open(app, request, error);
    g_autoptr(GTree) accepted = gate ? selected_by(gate->project, request->accepted, error) : NULL;
    g_autoptr(GPtrArray) uses = accepted ? chosen_uses(gate, accepted, error) : NULL;
    if (!uses || !open_releases(gate, uses, error) ||
        !(only_writes ? write_versions(gate, uses, error)
                      : judge_project(gate, uses, accepted, error)))
        return NULL;
    cache_file_save(gate->analysis.cache);
    return g_steal_pointer(&gate);
}

Gate *gate_run(App *app, const GateRequest *request, GError **error)
{
    /* What is approved is read from the files as they are afterwards. */
    g_autoptr(Gate) writing = request->writes_versions ? run_once(app, request, TRUE, error) : NULL;
    return writing || !request->writes_versions ? run_once(app, request, FALSE, error) : NULL;
}
