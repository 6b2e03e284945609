#include "app/submissions/limits.h"

#include "base/message.h"
#include "rules/submissions/domain.h"

#include <arpa/inet.h>

#define CLIENT_WINDOW_SECONDS HOUR_SECONDS
#define TARGET_WINDOW_SECONDS (10 * MINUTE_SECONDS)
#define IPV6_NETWORK_BYTES 8
#define IPV6_SITE_BYTES 6
#define RESERVED_TURNS 2

RequestLimit limits_client_quota(const Settings *settings)
{
    gboolean is_on = settings_integer(settings, "server.rate_limit") > 0;
    return (RequestLimit){is_on ? settings_integer(settings, "submissions.client_limit") : 0,
                          CLIENT_WINDOW_SECONDS};
}

RequestLimit limits_target_quota(const Settings *settings)
{
    return (RequestLimit){settings_integer(settings, "submissions.target_limit"),
                          TARGET_WINDOW_SECONDS};
}

static gboolean refuse_if_spent(const Applicant *applicant, json_t *subject, GError **error)
{
    return applicant->wait_seconds == 0 ||
           fail_with(error, ERROR_LIMITED,
                     message_new(N_("[too_many] too many %p; try again in %p"),
                                 json_incref(subject), message_duration(applicant->wait_seconds)));
}

/* `subject` names the quota and the client or site that it is kept for. */
static gboolean charge(Applicant *applicant, RequestLimit quota, json_t *subject, GError **error)
{
    return quota_store_spend(applicant->app->store, digest_text(message_text(subject)).hex, quota,
                             app_now(applicant->app), &applicant->wait_seconds, error) &&
           refuse_if_spent(applicant, subject, error);
}

/* One IPv6 subscriber has a whole /64 to choose from, and some have a /48. */
static char *client_network(const char *client, size_t bytes)
{
    struct in6_addr address;
    if (inet_pton(AF_INET6, client, &address) != 1 || IN6_IS_ADDR_V4MAPPED(&address))
        return g_strdup(client);
    memset(address.s6_addr + bytes, 0, sizeof address - bytes);
    char text[INET6_ADDRSTRLEN];
    return g_strdup_printf("%s/%zu", inet_ntop(AF_INET6, &address, text, sizeof text), 8 * bytes);
}

/* NULL when the client is under no limit. */
static json_t *client_subject(const Applicant *applicant, RequestLimit quota, const char *what)
{
    if (!applicant->client || quota.limit == 0)
        return NULL;
    g_autofree char *network = client_network(applicant->client, IPV6_NETWORK_BYTES);
    return message_new(N_("[from_client] %s %s"), what, network);
}

gboolean limits_charge_client_under(Applicant *applicant, RequestLimit quota, const char *what,
                                    GError **error)
{
    g_autoptr(json_t) subject = client_subject(applicant, quota, what);
    return !subject || charge(applicant, quota, subject, error);
}

gboolean limits_check_client_under(Applicant *applicant, RequestLimit quota, const char *what,
                                   GError **error)
{
    g_autoptr(json_t) subject = client_subject(applicant, quota, what);
    return !subject ||
           (quota_store_wait(applicant->app->store, digest_text(message_text(subject)).hex, quota,
                             app_now(applicant->app), &applicant->wait_seconds, error) &&
            refuse_if_spent(applicant, subject, error));
}

gboolean limits_charge_client(Applicant *applicant, const char *what, GError **error)
{
    g_autofree char *excess = g_strconcat(what, " from", NULL);
    return limits_charge_client_under(applicant, limits_client_quota(applicant->app->settings),
                                      excess, error);
}

/* Subdomains and ports are free to make up, so they share a quota. On an intranet, though, each
 * port is a service of its own. */
static char *target_of(const Settings *settings, const char *domain)
{
    g_autofree char *site = domain_site(domain);
    gboolean has_own =
        domain_has_port(domain) && settings_boolean(settings, "submissions.allow_http");
    return g_strconcat(site, has_own ? strrchr(domain, ':') : NULL, NULL);
}

static gboolean charge_target(Applicant *applicant, const char *excess, const char *domain,
                              GError **error)
{
    const Settings *settings = applicant->app->settings;
    g_autofree char *target = target_of(settings, domain);
    g_autoptr(json_t) subject = json_sprintf("%s %s", excess, target);
    return charge(applicant, limits_target_quota(settings), subject, error);
}

/* Anyone may spend a site's quota, so past it each `asker` has a few turns that no other can spend.
 * A stranger then needs an address or a domain for every few requests that reach the site. */
static gboolean charge_target_or_reserve(Applicant *applicant, const char *excess,
                                         const char *domain, const char *asker, GError **error)
{
    g_autoptr(GError) refusal = NULL;
    if (charge_target(applicant, excess, domain, &refusal))
        return TRUE;
    if (error_code(refusal) != ERROR_LIMITED || !asker) {
        g_propagate_error(error, g_steal_pointer(&refusal));
        return FALSE;
    }
    g_autofree char *target = target_of(applicant->app->settings, domain);
    g_autoptr(json_t) subject = json_sprintf("%s %s from %s", excess, target, asker);
    return charge(applicant, (RequestLimit){RESERVED_TURNS, TARGET_WINDOW_SECONDS}, subject, error);
}

gboolean limits_charge_proof(Applicant *applicant, const char *domain, GError **error)
{
    gboolean tells_clients_apart =
        applicant->client && limits_client_quota(applicant->app->settings).limit > 0;
    g_autofree char *asker =
        tells_clients_apart ? client_network(applicant->client, IPV6_SITE_BYTES) : NULL;
    return charge_target_or_reserve(applicant, "proofs asked of", domain, asker, error);
}

/* Each run follows a proof, which has already been charged to the listing's own site. */
gboolean limits_charge_run(Applicant *applicant, const json_t *claims, GError **error)
{
    static const char *const fetched[] = {"pricing_url", "endpoint"};
    for (size_t i = 0; i < G_N_ELEMENTS(fetched); i++) {
        const char *url = member_text(claims, fetched[i]);
        if (!url || domain_shares_site(member_text(claims, CLAIM_DOMAIN), url))
            continue;
        g_autofree char *domain = domain_of_url(url);
        if (!domain)
            return fail(error, ERROR_INPUT, "\"%s\" has no valid host", fetched[i]);
        g_autofree char *asker = domain_site(member_text(claims, CLAIM_DOMAIN));
        if (!charge_target_or_reserve(applicant, "submissions name addresses on", domain, asker,
                                      error))
            return FALSE;
    }
    return TRUE;
}
