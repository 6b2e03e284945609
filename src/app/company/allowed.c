#include "app/company/allowed.h"

#include "base/text.h"

static void allowed_server_free(gpointer data)
{
    AllowedServer *server = data;
    g_free(server->target);
    entry_free(server->entry);
    g_free(server->fault);
    g_free(server);
}

static gboolean can_be_server(const Naming *scope)
{
    g_autoptr(Package) package = naming_package(scope);
    return package || g_str_has_prefix(scope->key, KEY_URL) ||
           g_str_has_prefix(scope->key, KEY_HOST) || g_str_has_prefix(scope->key, KEY_DOMAIN) ||
           g_str_has_prefix(scope->key, KEY_COMMAND);
}

static gboolean add_server(App *app, const Policy *policy, const Decision *allowance,
                           const Naming *scope, GPtrArray *servers, GError **error)
{
    RuleContext context = app_rule_context(app);
    context.is_only_judged = TRUE;
    g_autofree char *target = naming_text(scope);
    g_autoptr(LookupMatch) match =
        lookup_find(app->store, target, KIND_MCP, policy, &context, error);
    if (!match ||
        (match->entry && !text_equal(entry_kind(match->entry), KIND_MCP) &&
         !g_str_has_prefix(scope->key, KEY_URL) && json_array_size(allowance->commands) == 0))
        return match != NULL;
    g_autoptr(Ruling) ruling = policy_rule(policy, &(PolicySubject){match->evidence}, context.now);
    AllowedServer *server = g_new(AllowedServer, 1);
    *server =
        (AllowedServer){allowance, scope, g_steal_pointer(&target), g_steal_pointer(&match->entry)};
    if (!ruling->allowance || ruling->verdict != POLICY_ALLOW)
        server->fault =
            g_strdup(ruling->reasons->len > 0 ? g_array_index(ruling->reasons, Reason, 0).message
                                              : why_definitions[WHY_NOT_ALLOWED].meaning);
    g_ptr_array_add(servers, server);
    return TRUE;
}

GPtrArray *allowed_servers(App *app, const Policy *policy, GError **error)
{
    g_autoptr(GPtrArray) servers = g_ptr_array_new_with_free_func(allowed_server_free);
    const GPtrArray *all = decision_book_all(policy->decisions);
    for (guint i = all->len; i-- > 0;) {
        const Decision *decision = all->pdata[i];
        gboolean holds = !decision->is_block && app_now(app) < decision->expires_at;
        for (guint j = 0; holds && j < decision->scopes->len; j++) {
            const Naming *scope = &g_array_index(decision->scopes, Naming, j);
            if (can_be_server(scope) && !add_server(app, policy, decision, scope, servers, error))
                return NULL;
        }
    }
    return g_steal_pointer(&servers);
}
