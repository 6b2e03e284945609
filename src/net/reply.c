/* Takes in a reply within its caps, and puts libcurl's failures into words. */
#include "base/text.h"
#include "net/internal.h"

#include <errno.h>
#include <string.h>

#define MAX_HEADER_BYTES ((size_t)128 << 10)
#define RESULT_TOO_LARGE 100 /* CURLE_TOO_LARGE, which libcurl has from 8.6 */

/* A redirect's body is read only to keep the connection. */
#define MAX_REDIRECT_BODY_BYTES ((size_t)64 << 10)

/* What all probes in flight may hold together. Small bodies are exempt, so that hosts which send a
 * lot and then stall cannot crowd out the others. */
#define MAX_PROBE_BYTES ((size_t)256 << 20)
#define SMALL_BODY_BYTES ((size_t)64 << 10)

static gboolean is_followed(const NetTransfer *transfer)
{
    int status = transfer->response->status;
    return !transfer->request.no_redirects &&
           ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
           !text_is_empty(net_response_header(transfer->response, "location"));
}

static void end_head(NetTransfer *transfer)
{
    long status = 0;
    char *address = NULL;
    curl_easy_getinfo(transfer->hop.easy, CURLINFO_RESPONSE_CODE, &status);
    if (status < 200) {
        g_ptr_array_set_size(transfer->response->headers, 0);
        return;
    }
    NetHop *record = transfer_trail_end(transfer);
    curl_easy_getinfo(transfer->hop.easy, CURLINFO_PRIMARY_IP, &address);
    if (!text_is_empty(address))
        g_strlcpy(record->address, address, sizeof record->address);
    admission_note_reply(transfer);
    record->status = transfer->response->status = (int)status;
    transfer->hop.head = is_followed(transfer) ? HEAD_OF_REDIRECT : HEAD_OF_REPLY;
    if (transfer->unsent)
        event_active(transfer->step, EV_TIMEOUT, 0);
}

size_t reply_take_header(char *line, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    NetTransfer *transfer = data;
    transfer->hop.header_bytes += length;
    if (transfer->hop.header_bytes > MAX_HEADER_BYTES) {
        transfer_note(transfer, NET_TOO_LARGE,
                      N_("[headers_too_large] the reply's headers are larger than %zu KiB"),
                      MAX_HEADER_BYTES >> 10);
        return 0;
    }
    if (transfer->hop.head != HEAD_AWAITED)
        return length; /* a trailer */
    if (*line == '\r' || *line == '\n')
        end_head(transfer);
    else
        net_response_add_header(transfer->response, line, length);
    return length;
}

static gboolean reserve_memory(NetTransfer *transfer, size_t length)
{
    if (transfer->request.policy != NET_PROBE)
        return TRUE;
    transfer->hop.held_bytes += length;
    transfer->client->probe_bytes += length;
    return transfer->client->probe_bytes <= MAX_PROBE_BYTES ||
           transfer->hop.held_bytes <= SMALL_BODY_BYTES;
}

size_t reply_take_body(char *bytes, size_t size G_GNUC_UNUSED, size_t length, void *data)
{
    NetTransfer *transfer = data;
    Hop *hop = &transfer->hop;
    if (hop->head == HEAD_OF_REDIRECT) {
        hop->body_bytes += length;
        return hop->body_bytes <= MAX_REDIRECT_BODY_BYTES ? length : 0;
    }
    size_t taken = MIN(length, transfer->request.max_bytes - hop->body_bytes);
    hop->body_bytes += taken;
    if (transfer->unsent) {
        g_string_append_len(transfer->unsent, bytes, (gssize)taken);
        event_active(transfer->step, EV_TIMEOUT, 0);
    } else if (reserve_memory(transfer, taken)) {
        g_string_append_len(transfer->response->body, bytes, (gssize)taken);
    } else {
        transfer_note(transfer, NET_LOCAL_FAULT,
                      N_("[too_many_large_replies] too many large replies were in flight at once"));
        return 0;
    }
    if (taken < length) {
        g_autofree char *cap = g_format_size_full(hop->body_bytes, G_FORMAT_SIZE_IEC_UNITS);
        transfer_note(transfer, NET_TOO_LARGE, N_("[reply_too_large] the reply is larger than %s"),
                      cap);
    }
    return taken;
}

static gboolean is_local_errno(int number)
{
    return number == ENETUNREACH || number == ENETDOWN || number == EMFILE || number == ENFILE ||
           number == ENOBUFS || number == ENOMEM || number == EADDRNOTAVAIL || number == EPERM ||
           number == EACCES || number == EAFNOSUPPORT;
}

static void note_no_connection(NetTransfer *transfer)
{
    const Hop *hop = &transfer->hop;
    const Target *peer = transfer_peer(transfer);
    long reported = 0;
    curl_easy_getinfo(hop->easy, CURLINFO_OS_ERRNO, &reported);
    int number = reported ? (int)reported : hop->socket_errno;
    g_autofree char *cause = g_ascii_strdown(number ? g_strerror(number) : "no connection", -1);
    transfer_note(transfer, hop->proxy || is_local_errno(number) ? NET_LOCAL_FAULT : NET_CONNECT,
                  N_("[no_connection] could not connect to %s%s on port %d: %s"),
                  hop->proxy ? N_("the proxy ") : "", peer->host, peer->port, cause);
}

static void note_bad_certificate(NetTransfer *transfer, const char *host)
{
    long verdict = X509_V_OK;
    curl_easy_getinfo(transfer->hop.easy, CURLINFO_SSL_VERIFYRESULT, &verdict);
    /* libcurl compares the name itself, before it has asked OpenSSL for a verdict. */
    gboolean is_misnamed = verdict == X509_V_OK || verdict == X509_V_ERR_UNSPECIFIED;
    transfer_note(
        transfer, NET_TLS, N_("[bad_certificate] the certificate of %s is not valid: %s"), host,
        is_misnamed ? N_("it is for another name") : X509_verify_cert_error_string(verdict));
}

void reply_note_result(NetTransfer *transfer, CURLcode result)
{
    HeadState head = transfer->hop.head;
    if (head == HEAD_OF_REDIRECT || (result == CURLE_OK && head == HEAD_OF_REPLY))
        return;
    const char *host = transfer_target(transfer)->host;
    long tunnel_status = 0;
    curl_easy_getinfo(transfer->hop.easy, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    if (tunnel_status >= 300)
        transfer_note(transfer, NET_CONNECT,
                      N_("[proxy_refused] the proxy answered %ld when asked for %s"), tunnel_status,
                      host);
    else if (result == CURLE_COULDNT_CONNECT)
        note_no_connection(transfer);
    else if (result == CURLE_PEER_FAILED_VERIFICATION)
        note_bad_certificate(transfer, host);
    else if (result == CURLE_SSL_CONNECT_ERROR)
        transfer_note(transfer, NET_TLS, N_("[handshake_failed] the TLS handshake with %s failed"),
                      host);
    else if (result == CURLE_OPERATION_TIMEDOUT)
        transfer_note(transfer, NET_TIMEOUT,
                      N_("[connection_timed_out] the connection to %s timed out"), host);
    else if (result == CURLE_BAD_CONTENT_ENCODING)
        transfer_note(transfer, NET_CUT_OFF,
                      N_("[bad_compression] the reply from %s could not be decompressed"), host);
    else if (result == CURLE_UNSUPPORTED_PROTOCOL || result == CURLE_WEIRD_SERVER_REPLY)
        transfer_note(transfer, NET_CUT_OFF, N_("[not_http] the reply from %s is not HTTP"), host);
    else if ((int)result == RESULT_TOO_LARGE)
        transfer_note(transfer, NET_TOO_LARGE,
                      N_("[headers_refused] the reply's headers are larger than libcurl allows"));
    else if (result == CURLE_OUT_OF_MEMORY) /* also how libcurl refuses an endless header line */
        transfer_note(transfer, NET_TOO_LARGE,
                      N_("[header_too_large] a header from %s is too large"), host);
    else if (result == CURLE_COULDNT_RESOLVE_HOST || result == CURLE_COULDNT_RESOLVE_PROXY ||
             result == CURLE_FAILED_INIT || result == CURLE_SSL_CACERT_BADFILE)
        transfer_note(transfer, NET_LOCAL_FAULT, N_("[libcurl_failed] libcurl failed: %s"),
                      curl_easy_strerror(result));
    else
        transfer_note(
            transfer, NET_CUT_OFF,
            head == HEAD_AWAITED
                ? N_("[closed_at_once] %s closed the connection without a reply")
                : N_("[closed_early] %s closed the connection before the end of its reply"),
            host);
}
