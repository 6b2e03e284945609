#include "net/resolver.h"

#include "base/text_map.h"
#include "net/local_names.h"

#include <event2/dns.h>
#include <string.h>

#define KEEP_MICROSECONDS ((gint64)60 * G_USEC_PER_SEC)
#define MAX_ADDRESSES_OF_A_FAMILY 8

/* Some servers never answer for one family. Once the other has addresses, wait only this long. */
static const struct timeval second_family_wait = {.tv_usec = 300000};

struct Resolver {
    struct event_base *loop;
    gboolean offline;
    GStrv servers;
    GStrv pairs;
    LocalNames *local;      /* read on first use */
    struct evdns_base *dns; /* opened on first use */
    GTree *names;           /* name to Name; a tree, since strangers choose the keys */
    gint64 sweep_at;
};

typedef struct {
    GArray *addresses;
    GQueue lookups;
    struct event *impatience;
    int open_queries;
    gboolean went_unanswered;
    gint64 keep_until;
} Name;

static void name_free(gpointer data)
{
    Name *name = data;
    g_array_unref(name->addresses);
    event_free(name->impatience);
    g_free(name);
}

Resolver *resolver_new(struct event_base *loop, const Settings *settings, gboolean offline)
{
    Resolver *resolver = g_new0(Resolver, 1);
    resolver->loop = loop;
    resolver->offline = offline;
    resolver->servers = settings_list(settings, "net.dns_servers");
    resolver->pairs = settings_list(settings, "net.hosts");
    resolver->names = text_map_new(name_free);
    return resolver;
}

void resolver_free(Resolver *resolver)
{
    if (resolver->dns)
        evdns_base_free(resolver->dns, 0);
    g_clear_pointer(&resolver->local, local_names_free);
    g_tree_unref(resolver->names);
    g_strfreev(resolver->servers);
    g_strfreev(resolver->pairs);
    g_free(resolver);
}

static const GArray *find_locally(Resolver *resolver, const char *name)
{
    if (!resolver->local) {
        g_autofree char *text = NULL;
        g_file_get_contents("/etc/hosts", &text, NULL, NULL);
        resolver->local = local_names_new((const char *const *)resolver->pairs, text ? text : "");
    }
    return local_names_find(resolver->local, name);
}

/* libevent would write of each failing name server to standard error. A request reports its own. */
static void ignore_log(int is_warning G_GNUC_UNUSED, const char *message G_GNUC_UNUSED)
{
}

static gboolean open_dns(Resolver *resolver)
{
    if (resolver->dns)
        return TRUE;
    static gsize is_silenced;
    if (g_once_init_enter(&is_silenced)) {
        evdns_set_log_fn(ignore_log);
        g_once_init_leave(&is_silenced, TRUE);
    }
    struct evdns_base *dns = evdns_base_new(resolver->loop, 0);
    if (!dns)
        return FALSE;
    for (char **server = resolver->servers; *server; server++)
        evdns_base_nameserver_ip_add(dns, *server);
    if (!*resolver->servers)
        evdns_base_resolv_conf_parse(dns, DNS_OPTION_NAMESERVERS | DNS_OPTION_SEARCH,
                                     "/etc/resolv.conf");
    if (evdns_base_count_nameservers(dns) == 0) {
        evdns_base_free(dns, 0);
        return FALSE;
    }
    /* Names that stall must not hold up the others, nor get the server marked as down. */
    evdns_base_set_option(dns, "max-inflight", "60000");
    evdns_base_set_option(dns, "max-timeouts", "255");
    evdns_base_set_option(dns, "timeout", "2");
    evdns_base_set_option(dns, "attempts", "4");
    evdns_base_set_option(dns, "randomize-case", "0");
    resolver->dns = dns;
    return TRUE;
}

void lookup_cancel(Lookup *lookup)
{
    if (lookup->queue)
        g_queue_unlink(g_steal_pointer(&lookup->queue), &lookup->link);
}

static void answer_lookups(Name *name)
{
    NetFailure failure = name->went_unanswered ? NET_DNS_FAILED : NET_NO_SUCH_HOST;
    if (name->addresses->len > 0) {
        failure = NET_OK;
        name->keep_until = g_get_monotonic_time() + KEEP_MICROSECONDS;
    }
    event_del(name->impatience);
    while (name->lookups.head) {
        Lookup *lookup = name->lookups.head->data;
        lookup_cancel(lookup);
        lookup->on_resolved(failure, name->addresses, lookup->data);
    }
}

static void on_impatience(evutil_socket_t fd G_GNUC_UNUSED, short what G_GNUC_UNUSED, void *name)
{
    answer_lookups(name);
}

static void on_reply(int result, char type, int count, int ttl G_GNUC_UNUSED, void *records,
                     void *data)
{
    Name *name = data;
    Address address = {.length = type == DNS_IPv6_AAAA ? 16 : 4};
    for (int i = 0; result == DNS_ERR_NONE && i < MIN(count, MAX_ADDRESSES_OF_A_FAMILY); i++) {
        memcpy(address.bytes, (const guint8 *)records + i * address.length, address.length);
        g_array_append_val(name->addresses, address);
    }
    if (result != DNS_ERR_NONE && result != DNS_ERR_NOTEXIST && result != DNS_ERR_NODATA)
        name->went_unanswered = TRUE;
    if (--name->open_queries == 0)
        answer_lookups(name);
    else if (name->addresses->len > 0)
        event_add(name->impatience, &second_family_wait);
}

static void start_queries(Resolver *resolver, const char *text, Name *name)
{
    /* Only a name without a dot is completed from the search list. */
    int flags = strchr(text, '.') ? DNS_QUERY_NO_SEARCH : 0;
    g_array_set_size(name->addresses, 0);
    name->open_queries =
        (evdns_base_resolve_ipv4(resolver->dns, text, flags, on_reply, name) != NULL) +
        (evdns_base_resolve_ipv6(resolver->dns, text, flags, on_reply, name) != NULL);
    name->went_unanswered = FALSE;
    if (name->open_queries == 0)
        answer_lookups(name);
}

static void forget_old_names(Resolver *resolver, gint64 now)
{
    g_autoptr(GPtrArray) old = g_ptr_array_new();
    for (GTreeNode *node = g_tree_node_first(resolver->names); node;
         node = g_tree_node_next(node)) {
        const Name *name = g_tree_node_value(node);
        if (name->open_queries == 0 && name->keep_until < now)
            g_ptr_array_add(old, g_tree_node_key(node));
    }
    for (guint i = 0; i < old->len; i++)
        g_tree_remove(resolver->names, old->pdata[i]);
    resolver->sweep_at = now + KEEP_MICROSECONDS;
}

static void ask_dns(Resolver *resolver, const char *text, Lookup *lookup)
{
    gint64 now = g_get_monotonic_time();
    if (now > resolver->sweep_at)
        forget_old_names(resolver, now);
    Name *name = g_tree_lookup(resolver->names, text);
    if (!name) {
        name = g_new0(Name, 1);
        name->addresses = g_array_new(FALSE, FALSE, sizeof(Address));
        name->impatience = evtimer_new(resolver->loop, on_impatience, name);
        g_tree_insert(resolver->names, g_strdup(text), name);
    }
    if (now < name->keep_until) {
        lookup->on_resolved(NET_OK, name->addresses, lookup->data);
        return;
    }
    lookup->link = (GList){.data = lookup};
    lookup->queue = &name->lookups;
    g_queue_push_tail_link(lookup->queue, &lookup->link);
    if (name->open_queries == 0)
        start_queries(resolver, text, name);
}

void resolver_find(Resolver *resolver, const char *name, Lookup *lookup)
{
    const GArray *local = find_locally(resolver, name);
    if (local)
        lookup->on_resolved(NET_OK, local, lookup->data);
    else if (resolver->offline)
        lookup->on_resolved(NET_OFFLINE, NULL, lookup->data);
    else if (!open_dns(resolver))
        lookup->on_resolved(NET_LOCAL_FAULT, NULL, lookup->data);
    else
        ask_dns(resolver, name, lookup);
}
