#include "app/submissions/publisher.h"

#include "app/submissions/proof.h"
#include "base/file.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/agent_card.h"
#include "formats/json_stream.h"
#include "formats/text_file.h"
#include "net/client.h"
#include "rules/submissions/domain.h"

#include <errno.h>

#define MAX_LISTING_BYTES ((size_t)1 << 20)
#define LONGEST_DETAIL 500
#define WAITS_PER_REQUEST 4 /* the server may itself wait on two fetches before it answers */

static json_t *read_claims(const json_t *file, GError **error)
{
    if (!json_is_object(file))
        return fail_null(error, ERROR_INPUT, "expected one JSON object");
    g_autoptr(json_t) claims =
        agent_card_recognise(file) ? agent_card_claims(file, error) : listing_read(file, error);
    if (!claims)
        return NULL;

    const char *stated = member_text(file, "domain");
    g_autofree char *domain =
        stated ? domain_parse(stated, error) : domain_of_url(member_text(claims, "homepage"));
    if (stated && !domain)
        return NULL;
    if (!listing_check(claims, domain ? domain : "your domain", error))
        return NULL;

    g_autofree const char **fields = listing_field_names();
    for (const char **field = fields; *field; field++)
        if (!member_get(claims, *field))
            member_set(claims, *field, NULL);
    member_set_text(claims, "domain", domain);
    return g_steal_pointer(&claims);
}

static gboolean keep_only(json_t *element, G_GNUC_UNUSED gint64 line, gpointer data, GError **error)
{
    json_t **kept = data;
    if (*kept)
        return fail(error, ERROR_INPUT, "a domain has one listing, and this file has several");
    *kept = json_incref(element);
    return TRUE;
}

json_t *publisher_read_listing(const char *path, const char *encoding, GError **error)
{
    g_autofree char *text = text_file_read_as(path, encoding, MAX_LISTING_BYTES, error);
    if (!text)
        return NULL;
    g_autoptr(FILE) stream = fmemopen(text, strlen(text), "r");
    g_autoptr(json_t) file = NULL;
    gboolean is_read = !stream || json_stream_each(stream, NULL, keep_only, &file, error);
    json_t *claims = is_read ? read_claims(file, error) : NULL;
    if (!claims)
        g_prefix_error(error, "%s: ", path);
    return claims;
}

static ErrorCode code_for_status(int status)
{
    if (status == 429)
        return ERROR_LIMITED;
    if (status == 403)
        return ERROR_FORBIDDEN;
    return status >= 400 && status < 500 ? ERROR_INPUT : ERROR_UNAVAILABLE;
}

static json_t *read_reply(const NetResponse *response, const char *server, GError **error)
{
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot reach %s: %s", server,
                         response->message);
    g_autoptr(json_t) reply = json_parse(response->body->str, (gssize)response->body->len, NULL);
    if (net_response_is_success(response) && json_is_object(reply))
        return g_steal_pointer(&reply);

    const char *location = net_response_header(response, "location");
    const char *detail = member_text(reply, "detail");
    g_autofree char *shown = text_shorten(detail     ? detail
                                          : location ? location
                                                     : "",
                                          LONGEST_DETAIL);
    if (detail)
        return fail_null(error, code_for_status(response->status), "%s refused: %s", server, shown);
    if (location)
        return fail_null(error, ERROR_INPUT, "%s redirects to %s; give that server instead", server,
                         shown);
    return fail_null(error, ERROR_UNAVAILABLE,
                     "%s answered HTTP %d, and not as an Assay server does", server,
                     response->status);
}

/* Redirects are not followed, since the body may hold the token. */
static NetResponse *post(const App *app, const char *server, const char *path, const json_t *body)
{
    g_autofree char *url = g_strconcat(server, path, NULL);
    g_autofree char *text = json_write(body, JSON_STYLE_COMPACT);
    const char *const headers[] = {"Content-Type: application/json", "Accept: application/json",
                                   NULL};
    NetRequest request = {
        .policy = NET_SOURCE,
        .url = url,
        .headers = headers,
        .body = text,
        .timeout_seconds =
            WAITS_PER_REQUEST * settings_number(app->settings, "net.timeout_seconds"),
        .no_redirects = TRUE,
    };
    g_autoptr(NetClient) client = net_client_new(app->settings, app->offline);
    return net_fetch(client, &request);
}

json_t *publisher_ask_nonce(const App *app, const char *server, const char *domain, GError **error)
{
    g_autoptr(json_t) body = json_pack("{s:s}", "domain", domain);
    g_autoptr(NetResponse) response = post(app, server, NONCE_ROUTE, body);
    g_autoptr(json_t) reply = read_reply(response, server, error);
    if (!reply)
        return NULL;
    /* These end up in a file on the publisher's site and in a command that they paste. */
    static const char *const secrets[] = {"nonce", "token"};
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        const char *secret = member_text(reply, secrets[i]);
        if (!secret || !g_regex_match_simple("\\A[\\w-]{16,200}\\z", secret, G_REGEX_RAW, 0))
            return fail_null(error, ERROR_UNAVAILABLE, "%s gave no usable %s", server, secrets[i]);
    }
    return g_steal_pointer(&reply);
}

char *publisher_place_challenge(const char *webroot, const char *nonce, GError **error)
{
    if (!g_file_test(webroot, G_FILE_TEST_IS_DIR))
        return fail_null(error, ERROR_INPUT, "%s is not a folder", webroot);
    g_autofree char *path = g_build_filename(webroot, CHALLENGE_PATH, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0755) != 0)
        return fail_null(error, ERROR_INPUT, "cannot make %s: %s", folder, g_strerror(errno));
    return file_replace(path, nonce, -1, 0644, error) ? g_steal_pointer(&path) : NULL;
}

json_t *publisher_send(const App *app, const char *server, const json_t *submission,
                       gboolean *is_new, GError **error)
{
    g_autoptr(NetResponse) response = post(app, server, SUBMISSIONS_ROUTE, submission);
    g_autoptr(json_t) entry = read_reply(response, server, error);
    if (entry && !member_text(entry, "id"))
        return fail_null(error, ERROR_UNAVAILABLE, "%s answered without an entry", server);
    *is_new = response->status == 201;
    return g_steal_pointer(&entry);
}
