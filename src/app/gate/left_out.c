#include "app/gate/left_out.h"

#include "app/gate/clients.h"
#include "app/gate/contents.h"
#include "app/gate/packages.h"
#include "app/gate/rulings.h"

static gboolean keep_uses_left_out(const Gate *gate, Project *whole)
{
    g_autoptr(GPtrArray) all = g_steal_pointer(&whole->uses);
    whole->uses = g_ptr_array_new_with_free_func((GDestroyNotify)use_free);
    for (guint i = all->len; i-- > 0;)
        if (project_excludes(gate->project, ((const Use *)all->pdata[i])->file))
            g_ptr_array_add(whole->uses, g_ptr_array_steal_index_fast(all, i));
    return whole->uses->len > 0;
}

static gboolean is_operators_own(const Reason *reason)
{
    return reason->is_operators || reason->decision || reason->why == WHY_DELISTED ||
           reason->why == WHY_DENIED_WHILE_HIDDEN;
}

static void report_denial(const Gate *gate, const Use *use)
{
    g_autoptr(Item) item = item_new(use->kind, use->name, &(Place){use->key, use->file, use->line});
    use_add_rulings(gate, use, item->reasons);
    for (guint i = item->reasons->len; i-- > 0;) {
        const Reason *reason = &g_array_index(item->reasons, Reason, i);
        if (reason->why != WHY_VERSION_BLOCKED &&
            (reason->verdict != POLICY_DENY || !is_operators_own(reason)))
            g_array_remove_index(item->reasons, i);
    }
    if (item->reasons->len > 0)
        g_ptr_array_add(gate->report->items, g_steal_pointer(&item));
}

gboolean gate_report_left_out(const Gate *gate, GError **error)
{
    const GateRequest *request = gate->request;
    if (gate->policy->excluded->len == 0 || facts_source(gate->facts) == FACTS_FROM_LOCK ||
        request->is_home || request->only)
        return TRUE;
    Tree *tree = tree_new(request->folder, error);
    if (!tree)
        return FALSE;
    tree_list(tree);
    g_autoptr(Project) whole = project_new(gate->app, &gate->analysis, tree);
    for (size_t i = 0; i < json_array_size(request->excluded); i++)
        project_exclude(whole, json_string_value(json_array_get(request->excluded, i)));
    project_read_clients(whole);
    project_read_dependencies(whole, NULL, TRUE);
    if (keep_uses_left_out(gate, whole) && facts_policy(gate->facts))
        project_read_contents(whole, NULL, FALSE);
    for (guint i = 0; i < whole->uses->len; i++) {
        const Use *use = whole->uses->pdata[i];
        if (!use->is_ordinary || use_is_known(gate, use))
            report_denial(gate, use);
    }
    return TRUE;
}
