#include "view/company/allowlist.h"

#include "app/company/allowed.h"
#include "base/json_write.h"
#include "base/text.h"
#include "record/repo.h"
#include "view/sections.h"

#include <string.h>

#define NO_SERVER "assay-allows-nothing"

enum {
    NAME_CHARACTERS = 56
};

/* One server that a client may admit. */
typedef struct {
    const AllowedServer *server;
    char *url;        /* NULL for a local one */
    gboolean is_host; /* its address is a pattern */
    json_t *commands; /* the ways to start it, the usual one first */
} Admitted;

typedef struct {
    const Policy *policy;
    Instant now;
    gboolean is_guarded;
    json_t *settings, *notes;
} Writing;

typedef struct {
    const char *name;
    const char *empty; /* the settings that admit nothing, as JSON */
    void (*admit)(const Writing *writing, const Admitted *admitted);
    void (*finish)(const Writing *writing);
    gboolean is_toml;
} Client;

void allowlist_clear(Allowlist *allowlist)
{
    json_decref(allowlist->settings);
    g_free(allowlist->text);
    json_decref(allowlist->notes);
}

static void leave_out(const Writing *writing, const char *target, const char *why)
{
    lines_add(writing->notes, "%s is left out: %s", target, why);
}

static void add_once(json_t *list, json_t *item)
{
    g_autoptr(json_t) owned = item;
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_equal(json_array_get(list, i), owned))
            return;
    json_array_append(list, owned);
}

static json_t *guarded(json_t *command)
{
    json_t *words = json_pack("[s, s, s]", "assay", "guard", "--");
    if (json_same(json_array_get(command, 1), json_array_get(words, 1)))
        json_array_clear(words);
    json_array_extend(words, command);
    return words;
}

static void add_usual_commands(json_t *commands, const Package *package)
{
    gboolean is_any = !*package->version || text_equal(package->version, "*");
    const char *version = is_any ? NULL : package->version;
    gboolean is_exact = package_exact_version(package) != NULL;
    const char *joint = package->ecosystem == PACKAGE_IMAGE  ? (is_exact ? "@" : ":")
                        : package->ecosystem == PACKAGE_PYPI ? (is_exact ? "==" : "")
                                                             : "@";
    g_autofree char *named = g_strconcat(package->name, version ? joint : NULL, version, NULL);
    g_autofree char *at = g_strconcat(package->name, "@", is_any ? "latest" : version, NULL);
    if (package->ecosystem == PACKAGE_NPM) {
        add_once(commands, json_pack("[s, s, s]", "npx", "-y", named));
        add_once(commands, json_pack("[s, s]", "npx", named));
        add_once(commands, json_pack("[s, s, s]", "npx", "-y", at));
    } else if (package->ecosystem == PACKAGE_PYPI) {
        add_once(commands, json_pack("[s, s]", "uvx", named));
        if (is_exact || is_any)
            add_once(commands, json_pack("[s, s]", "uvx", at));
    } else {
        const char *hub = g_str_has_prefix(named, "docker.io/") ? strchr(named, '/') + 1 : named;
        add_once(commands, json_pack("[s, s, s, s, s]", "docker", "run", "-i", "--rm", hub));
        add_once(commands, json_pack("[s, s, s, s, s]", "docker", "run", "--rm", "-i", hub));
    }
}

static char *host_pattern(const Naming *scope, const char *scheme)
{
    gboolean is_domain = g_str_has_prefix(scope->key, KEY_DOMAIN);
    return g_strconcat(scheme, is_domain ? "://*." : "://", strchr(scope->key, ':') + 1, "/*",
                       NULL);
}

static void admit_server(const Writing *writing, const Client *client, const AllowedServer *server)
{
    const Naming *scope = server->scope;
    g_autoptr(Package) package = naming_package(scope);
    g_autoptr(json_t) commands = json_deep_copy(server->allowance->commands);
    gboolean is_host =
        g_str_has_prefix(scope->key, KEY_HOST) || g_str_has_prefix(scope->key, KEY_DOMAIN);
    g_autofree char *url = is_host ? host_pattern(scope, "https")
                           : g_str_has_prefix(scope->key, KEY_URL)
                               ? g_strdup(server->allowance->url)
                               : NULL;
    if (package && !package->registry && json_array_size(commands) == 0)
        add_usual_commands(commands, package);
    if (server->fault)
        leave_out(writing, server->target, server->fault);
    else if (package && !scope->versions)
        leave_out(writing, server->target,
                  "no release of it has been seen; allow it with a version");
    else if (!url && json_array_size(commands) == 0)
        leave_out(writing, server->target, "its command is not known; allow it with --command");
    else
        client->admit(writing, &(Admitted){server, url, is_host, commands});
}

static void admit_by_pattern(const Writing *writing, const Admitted *admitted)
{
    json_t *list = member_get(writing->settings, "allowedMcpServers"), *command;
    const char *url = admitted->url;
    /* A pattern without a path would cover every path. */
    gboolean has_path = url && strchr(strstr(url, "://") + strlen("://"), '/');
    if (url && !admitted->is_host && strchr(url, '*'))
        leave_out(writing, url, "this client would take its * for a pattern");
    else if (url)
        add_once(list, json_pack("{s:s+}", "serverUrl", url, has_path ? "" : "/"));
    size_t i;
    json_array_foreach(admitted->commands, i, command) {
        if (!writing->is_guarded)
            add_once(list, json_pack("{s:O}", "serverCommand", command));
        add_once(list, json_pack("{s:o}", "serverCommand", guarded(command)));
    }
}

static json_t *made_member(json_t *object, const char *key, json_t *(*make)(void))
{
    if (!member_get(object, key))
        member_set(object, key, make());
    return member_get(object, key);
}

static void deny_by_pattern(const Writing *writing, const Naming *scope)
{
    json_t *list = member_get(writing->settings, "deniedMcpServers");
    const char *rest = strchr(scope->key, ':') + 1;
    const char *const schemes[] = {"https", "http"};
    for (size_t i = 0; i < G_N_ELEMENTS(schemes); i++) {
        const char *const of_address[][2] = {{"", ""}, {"", "/"}, {"", "?*"}, {"", "/?*"}};
        const char *const of_domain[][2] = {{"", "/*"}, {"*.", "/*"}, {"", ":*/*"}, {"*.", ":*/*"}};
        gboolean is_address = g_str_has_prefix(scope->key, KEY_URL);
        for (size_t j = 0; j < G_N_ELEMENTS(of_address); j++) {
            const char *const *around = is_address ? of_address[j] : of_domain[j];
            add_once(list, json_pack("{s:s++++}", "serverUrl", schemes[i], "://", around[0], rest,
                                     around[1]));
        }
    }
}

static gboolean is_plugin(const Naming *scope)
{
    return g_str_has_prefix(scope->key, KEY_PLUGIN) && strchr(scope->key, '@');
}

/* What is not listed is refused anyway. An address is denied too, since its host may be allowed. */
static void add_blocks(const Writing *writing, gboolean knows_blocked_marketplaces)
{
    const GPtrArray *all = decision_book_all(writing->policy->decisions);
    for (guint i = 0; i < all->len; i++) {
        const Decision *block = all->pdata[i];
        for (guint j = 0;
             block->is_block && writing->now < block->expires_at && j < block->scopes->len; j++) {
            const Naming *scope = &g_array_index(block->scopes, Naming, j);
            const char *rest = strchr(scope->key, ':') + 1;
            if (g_str_has_prefix(scope->key, KEY_URL) || g_str_has_prefix(scope->key, KEY_DOMAIN))
                deny_by_pattern(writing, scope);
            else if (is_plugin(scope))
                member_set(made_member(writing->settings, "enabledPlugins", json_object), rest,
                           json_false());
            else if (knows_blocked_marketplaces && g_str_has_prefix(scope->key, KEY_REPO) &&
                     repo_is_on_github(rest))
                add_once(made_member(writing->settings, "blockedMarketplaces", json_array),
                         json_pack("{s:s, s:s}", "source", "github", "repo", rest));
        }
    }
}

static void finish_claude(const Writing *writing)
{
    add_blocks(writing, TRUE);
}

static void finish_copilot(const Writing *writing)
{
    add_blocks(writing, FALSE);
}

static char *plain_name(const AllowedServer *server)
{
    const char *given = server->allowance->name;
    g_autofree char *slug = text_slug(server->entry ? server->entry->id : server->target);
    g_autofree char *ascii = g_strndup(slug, NAME_CHARACTERS);
    return given ? g_strdup(given)
                 : g_strdup(g_strcanon(ascii, G_CSET_a_2_z G_CSET_DIGITS "-", '-'));
}

/* These clients admit one command or address for each name. Takes `definition`. */
static void define_named(const Writing *writing, json_t *servers, const Admitted *admitted,
                         json_t *definition)
{
    g_autofree char *wanted = plain_name(admitted->server);
    g_autofree char *name = g_strdup(wanted);
    for (int number = 2; member_get(servers, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d", wanted, number);
    }
    if (!text_equal(name, wanted))
        lines_add(writing->notes, "%s must be called %s, since %s is taken",
                  admitted->server->target, name, wanted);
    member_set(servers, name, definition);
}

/* The words of the one command, or NULL for an address. FALSE for a host. The caller unrefs. */
static gboolean choose_one_way(const Writing *writing, const Admitted *admitted, json_t **words)
{
    json_t *first = json_array_get(admitted->commands, 0);
    *words = NULL;
    if (admitted->is_host) {
        leave_out(writing, admitted->server->target, "this client cannot admit a whole host");
        return FALSE;
    }
    if (first && (!admitted->url || writing->is_guarded))
        *words = writing->is_guarded ? guarded(first) : json_deep_copy(first);
    if (json_array_size(admitted->server->allowance->commands) > (*words ? 1 : 0))
        lines_add(writing->notes,
                  "%s is admitted in one way only, since this client has one for a name",
                  admitted->server->target);
    return TRUE;
}

/* A plain `command` would ignore the arguments. */
static void admit_to_codex(const Writing *writing, const Admitted *admitted)
{
    g_autoptr(json_t) words = NULL;
    if (!choose_one_way(writing, admitted, &words))
        return;
    json_t *arguments = words ? json_array() : NULL;
    for (size_t i = 1; i < json_array_size(words); i++)
        json_array_append_new(arguments, json_pack("{s:s, s:O}", "match", "exact", "value",
                                                   json_array_get(words, i)));
    json_t *identity = words ? json_pack("{s:{s:O, s:o}}", "command", "executable",
                                         json_array_get(words, 0), "args", arguments)
                             : json_pack("{s:s}", "url", admitted->url);
    define_named(writing, member_get(writing->settings, "mcp_servers"), admitted,
                 json_pack("{s:o}", "identity", identity));
}

static void admit_to_gemini(const Writing *writing, const Admitted *admitted)
{
    g_autoptr(json_t) words = NULL;
    if (!choose_one_way(writing, admitted, &words))
        return;
    const char *url = admitted->url;
    g_autoptr(json_t) definition =
        words ? json_pack("{s:O, s:O}", "command", json_array_get(words, 0), "args", words)
              : json_pack("{s:s}", g_str_has_suffix(url, "/sse") ? "url" : "httpUrl", url);
    json_array_remove(words, 0);
    define_named(writing, member_get(writing->settings, "mcpServers"), admitted,
                 g_steal_pointer(&definition));
}

static void note_blocked_plugins(const Writing *writing)
{
    const GPtrArray *all = decision_book_all(writing->policy->decisions);
    for (guint i = 0; i < all->len; i++) {
        const Decision *block = all->pdata[i];
        if (block->is_block && writing->now < block->expires_at &&
            is_plugin(&g_array_index(block->scopes, Naming, 0)))
            lines_add(writing->notes, "the block of %s is left out: this client has no list for it",
                      block->target);
    }
}

/* Its list holds names, which the definitions beside it bind. An empty list would admit all. */
static void finish_gemini(const Writing *writing)
{
    json_t *lists = member_get(writing->settings, "mcp"), *definition;
    const char *name;
    json_object_foreach(member_get(writing->settings, "mcpServers"), name, definition)
        json_array_append_new(member_get(lists, "allowed"), json_string(name));
    if (json_array_size(member_get(lists, "allowed")) == 0) {
        member_set(lists, "allowed", json_pack("[s]", NO_SERVER));
        member_set(lists, "excluded", json_pack("[s]", NO_SERVER));
    }
    note_blocked_plugins(writing);
}

static const Client clients[] = {
    {"claude",
     "{\"allowManagedMcpServersOnly\": true, \"allowedMcpServers\": [], \"deniedMcpServers\": []}",
     admit_by_pattern, finish_claude},
    {"copilot", "{\"allowedMcpServers\": [], \"deniedMcpServers\": []}", admit_by_pattern,
     finish_copilot},
    {"codex", "{\"mcp_servers\": {}}", admit_to_codex, note_blocked_plugins, .is_toml = TRUE},
    {"gemini", "{\"mcp\": {\"allowed\": []}, \"mcpServers\": {}}", admit_to_gemini, finish_gemini},
};

/* For objects with plain keys, lists and texts. TOML's strings are JSON's, but for DEL. */
static void append_toml(GString *out, json_t *value)
{
    if (json_is_string(value)) {
        g_autoptr(GString) text = g_string_new(NULL);
        json_append_text(text, json_string_value(value));
        g_string_replace(text, "\x7f", "\\u007f", 0);
        g_string_append(out, text->str);
        return;
    }
    const char *key, *separator = "";
    json_t *each;
    size_t i;
    g_string_append_c(out, json_is_array(value) ? '[' : '{');
    json_array_foreach(value, i, each)
        append_toml(g_string_append(out, i > 0 ? ", " : ""), each);
    json_object_foreach(value, key, each) {
        g_string_append_printf(out, "%s%s = ", separator, key);
        append_toml(out, each);
        separator = ", ";
    }
    g_string_append_c(out, json_is_array(value) ? ']' : '}');
}

static char *settings_text_for(const Client *client, json_t *settings)
{
    GString *out = g_string_new(client->is_toml ? "[mcp_servers]\n" : NULL);
    if (!client->is_toml) {
        json_append(out, settings, JSON_STYLE_PRETTY);
        return g_string_free(g_string_append_c(out, '\n'), FALSE);
    }
    const char *name, *key;
    json_t *server, *value;
    json_object_foreach(member_get(settings, "mcp_servers"), name, server)
        json_object_foreach(member_get(server, "identity"), key, value) {
            g_string_append_printf(out, "\n[mcp_servers.%s.identity]\n%s = ", name, key);
            append_toml(out, value);
            g_string_append_c(out, '\n');
        }
    return g_string_free(out, FALSE);
}

gboolean allowlist_write(App *app, const char *name, gboolean is_guarded, Allowlist *allowlist,
                         GError **error)
{
    const Client *client = clients;
    while (client < clients + G_N_ELEMENTS(clients) && !text_equal(client->name, name))
        client++;
    if (client == clients + G_N_ELEMENTS(clients))
        return fail(error, ERROR_NOT_FOUND,
                    "the client must be claude, copilot (for VS Code too), codex or gemini");
    g_autoptr(Transaction) moment = store_begin_read(app->store, error);
    g_autoptr(Policy) policy = moment ? lookup_policy(app, error) : NULL;
    g_autoptr(GPtrArray) servers = policy ? allowed_servers(app, policy, error) : NULL;
    if (!servers)
        return FALSE;
    Writing writing = {policy, app_now(app), is_guarded,
                       allowlist->settings = json_loads(client->empty, 0, NULL),
                       allowlist->notes = json_array()};
    for (guint i = 0; i < servers->len; i++)
        admit_server(&writing, client, servers->pdata[i]);
    if (servers->len == 0)
        lines_add(writing.notes, "no server is allowed, so these settings admit none");
    client->finish(&writing);
    allowlist->text = settings_text_for(client, allowlist->settings);
    allowlist->content_type = client->is_toml ? "application/toml" : "application/json";
    return TRUE;
}
