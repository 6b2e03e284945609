#include "sandbox/sandbox.h"

#include "sandbox/frame.h"
#include "sandbox/process.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

/* Beyond this, a caller waits for the child rather than hold more inputs. */
#define MAX_QUEUED_BYTES (64 * MEBIBYTE)

G_DEFINE_QUARK(assay_sandbox_error, sandbox_error)

struct SandboxCall {
    Sandbox *sandbox;
    const Parser *parser;
    GVariant *request; /* until it is settled */
    double seconds;
    SandboxDoneFunc on_done; /* NULL once cancelled */
    gpointer data;
    GVariant *reply;
    GError *error;
};

struct Sandbox {
    GPtrArray *arguments;
    double seconds;
    ChildProcess child;

    /* Of SandboxCall, which pass through all three. */
    GQueue unsent, sent, settled;
    size_t queued_bytes;
    size_t sent_bytes; /* of the first unsent call's frame */

    /* The reply to the oldest call, as far as it has come. */
    FrameHeader header;
    char *body;
    size_t received_bytes;
    gint64 deadline; /* 0 until its turn has begun */

    NetClient *loop;
    NetTimer *watch; /* there is one exactly when `awaited` is not 0 */
    guint awaited;
};

Sandbox *sandbox_new(const Settings *settings)
{
    Sandbox *sandbox = g_new0(Sandbox, 1);
    sandbox->seconds = settings_number(settings, "sandbox.timeout_seconds");
    sandbox->arguments = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sandbox->arguments, g_strdup(CHILD_NAME));
    g_ptr_array_add(sandbox->arguments, g_strdup(settings_text(settings, "sandbox.memory_mib")));
    g_ptr_array_add(sandbox->arguments, NULL);
    return sandbox;
}

Sandbox *sandbox_new_reading(const Settings *settings, const char *const *folders,
                             const char *hidden)
{
    Sandbox *sandbox = sandbox_new(settings);
    GPtrArray *arguments = sandbox->arguments;
    g_ptr_array_insert(arguments, (gint)arguments->len - 1, g_strdup(hidden));
    for (; *folders; folders++)
        g_ptr_array_insert(arguments, (gint)arguments->len - 1, g_strdup(*folders));
    return sandbox;
}

static void call_free(gpointer data)
{
    SandboxCall *call = data;
    g_clear_pointer(&call->request, g_variant_unref);
    g_clear_pointer(&call->reply, g_variant_unref);
    g_clear_error(&call->error);
    g_free(call);
}

static void forget_reply(Sandbox *sandbox)
{
    g_clear_pointer(&sandbox->body, g_free);
    sandbox->received_bytes = 0;
    sandbox->deadline = 0;
}

/* Whatever it had been sent goes to the next child. */
static int end_child(Sandbox *sandbox)
{
    while (sandbox->sent.length > 0)
        g_queue_push_head(&sandbox->unsent, g_queue_pop_tail(&sandbox->sent));
    sandbox->sent_bytes = 0;
    forget_reply(sandbox);
    return child_process_end(&sandbox->child);
}

static void drop_calls(Sandbox *sandbox)
{
    if (sandbox->queued_bytes > 0)
        end_child(sandbox);
    g_queue_clear_full(&sandbox->unsent, call_free);
    g_queue_clear_full(&sandbox->settled, call_free);
    sandbox->queued_bytes = 0;
}

void sandbox_free(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    drop_calls(sandbox);
    end_child(sandbox);
    g_ptr_array_unref(sandbox->arguments);
    g_free(sandbox);
}

static size_t frame_bytes(const SandboxCall *call)
{
    return sizeof(FrameHeader) + g_variant_get_size(call->request);
}

static SandboxCall *oldest_call(Sandbox *sandbox)
{
    return g_queue_peek_head(sandbox->sent.length > 0 ? &sandbox->sent : &sandbox->unsent);
}

static SandboxCall *settle_oldest(Sandbox *sandbox)
{
    SandboxCall *call =
        g_queue_pop_head(sandbox->sent.length > 0 ? &sandbox->sent : &sandbox->unsent);
    sandbox->queued_bytes -= frame_bytes(call);
    g_clear_pointer(&call->request, g_variant_unref);
    g_queue_push_tail(&sandbox->settled, call);
    forget_reply(sandbox);
    return call;
}

gpointer sandbox_refuse_reply(const Parser *parser, GError **error)
{
    g_set_error(error, SANDBOX_ERROR, SANDBOX_FAILED,
                "the %s parser's reply was malformed or too large", parser->name);
    return NULL;
}

static void fail_for_reply(Sandbox *sandbox)
{
    end_child(sandbox);
    SandboxCall *call = settle_oldest(sandbox);
    sandbox_refuse_reply(call->parser, &call->error);
}

static void fail_for_crash(Sandbox *sandbox)
{
    int status = end_child(sandbox);
    SandboxCall *call = settle_oldest(sandbox);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF)
        g_set_error(&call->error, SANDBOX_ERROR, SANDBOX_FAILED,
                    "the %s parser took more than the limit of time for an input of this size",
                    call->parser->name);
    else
        g_set_error(&call->error, SANDBOX_ERROR, SANDBOX_FAILED,
                    "the %s parser crashed or ran out of memory (%s)", call->parser->name,
                    wait_status_text(status).text);
}

static void fail_for_time(Sandbox *sandbox)
{
    end_child(sandbox);
    SandboxCall *call = settle_oldest(sandbox);
    g_set_error(&call->error, SANDBOX_ERROR, SANDBOX_FAILED,
                "the %s parser took more than the limit of %g seconds", call->parser->name,
                call->seconds);
}

/* A child that died or spoke while it had nothing to do is replaced, and no input is blamed. */
static gboolean have_child(Sandbox *sandbox)
{
    gboolean was_idle = sandbox->child.pid && sandbox->sent.length == 0 && sandbox->sent_bytes == 0;
    if (was_idle && poll(&(struct pollfd){sandbox->child.socket, POLLIN}, 1, 0) > 0)
        end_child(sandbox);
    g_autoptr(GError) cause = NULL;
    if (sandbox->child.pid ||
        child_process_start(&sandbox->child, (char **)sandbox->arguments->pdata, &cause))
        return TRUE;
    while (oldest_call(sandbox))
        g_set_error(&settle_oldest(sandbox)->error, SANDBOX_ERROR, SANDBOX_CANNOT_START,
                    "cannot start a confined parser: %s", cause->message);
    return FALSE;
}

static void start_turn(Sandbox *sandbox)
{
    sandbox->deadline =
        g_get_monotonic_time() + (gint64)(oldest_call(sandbox)->seconds * G_USEC_PER_SEC);
}

/* As much as the socket takes. If the child has gone, receiving will tell. */
static void send_requests(Sandbox *sandbox)
{
    for (SandboxCall *call; (call = g_queue_peek_head(&sandbox->unsent));) {
        FrameHeader header = {.seconds = (guint32)ceil(call->seconds),
                              .length = (guint32)g_variant_get_size(call->request)};
        g_strlcpy(header.parser, call->parser->name, sizeof header.parser);
        size_t of_header = MIN(sandbox->sent_bytes, sizeof header),
               of_body = sandbox->sent_bytes - of_header;
        char *body = (char *)g_variant_get_data(call->request);
        struct iovec parts[] = {{(char *)&header + of_header, sizeof header - of_header},
                                {body ? body + of_body : NULL, header.length - of_body}};
        struct msghdr message = {.msg_iov = parts, .msg_iovlen = G_N_ELEMENTS(parts)};
        ssize_t count = sendmsg(sandbox->child.socket, &message, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (count <= 0)
            return;
        sandbox->sent_bytes += (size_t)count;
        if (sandbox->sent.length == 0) /* the time that we took to send is not the parser's */
            start_turn(sandbox);
        if (sandbox->sent_bytes == frame_bytes(call)) {
            g_queue_push_tail(&sandbox->sent, g_queue_pop_head(&sandbox->unsent));
            sandbox->sent_bytes = 0;
        }
    }
}

static void take_reply(Sandbox *sandbox)
{
    g_autoptr(GBytes) bytes =
        g_bytes_new_take(g_steal_pointer(&sandbox->body), sandbox->header.length);
    const GVariantType *type = G_VARIANT_TYPE(oldest_call(sandbox)->parser->reply_type);
    g_autoptr(GVariant) reply = g_variant_ref_sink(g_variant_new_from_bytes(type, bytes, FALSE));
    if (g_variant_is_normal_form(reply))
        settle_oldest(sandbox)->reply = g_steal_pointer(&reply);
    else
        fail_for_reply(sandbox);
}

/* FALSE when nothing has come. */
static gboolean receive_some(Sandbox *sandbox)
{
    const size_t head = sizeof(FrameHeader), have = sandbox->received_bytes;
    char *place = have < head ? (char *)&sandbox->header + have : sandbox->body + (have - head);
    size_t wanted = (have < head ? head : head + sandbox->header.length) - have;
    ssize_t count = recv(sandbox->child.socket, place, wanted, MSG_DONTWAIT);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return FALSE;
    if (count <= 0) {
        fail_for_crash(sandbox);
        return TRUE;
    }
    sandbox->received_bytes += (size_t)count;
    if (sandbox->received_bytes == head) {
        if (sandbox->sent.length == 0 ||
            sandbox->header.length > oldest_call(sandbox)->parser->max_reply_bytes) {
            fail_for_reply(sandbox);
            return TRUE;
        }
        sandbox->body = g_malloc(sandbox->header.length);
    }
    if (sandbox->received_bytes == head + sandbox->header.length)
        take_reply(sandbox);
    return TRUE;
}

/* Does all that needs no waiting. Afterwards, if there is a call, there is a child and a deadline.
 */
static void advance(Sandbox *sandbox)
{
    while (oldest_call(sandbox) && have_child(sandbox)) {
        gint64 now = g_get_monotonic_time();
        if (sandbox->deadline == 0)
            start_turn(sandbox);
        send_requests(sandbox);
        if (receive_some(sandbox))
            continue;
        if (now < sandbox->deadline)
            return;
        fail_for_time(sandbox);
    }
}

static double seconds_left(const Sandbox *sandbox)
{
    return (double)MAX(sandbox->deadline - g_get_monotonic_time(), 0) / G_USEC_PER_SEC;
}

static void block_until_queued(Sandbox *sandbox, size_t most_bytes)
{
    for (advance(sandbox); sandbox->queued_bytes > most_bytes; advance(sandbox)) {
        struct pollfd watch = {sandbox->child.socket,
                               sandbox->unsent.length > 0 ? POLLIN | POLLOUT : POLLIN};
        poll(&watch, 1, (int)ceil(seconds_left(sandbox) * 1000));
    }
}

static SandboxCall *enqueue(Sandbox *sandbox, SandboxRequest request)
{
    SandboxCall *call = g_new(SandboxCall, 1);
    *call = (SandboxCall){sandbox, request.parser, g_variant_ref_sink(request.value),
                          sandbox->seconds + request.extra_seconds};
    g_assert(g_variant_is_of_type(call->request, G_VARIANT_TYPE(call->parser->request_type)));
    g_queue_push_tail(&sandbox->unsent, call);
    sandbox->queued_bytes += frame_bytes(call);
    return call;
}

GVariant *sandbox_ask(Sandbox *sandbox, SandboxRequest request, GError **error)
{
    g_assert(sandbox->awaited == 0);
    SandboxCall *call = enqueue(sandbox, request);
    block_until_queued(sandbox, 0);
    GVariant *reply = g_steal_pointer(&call->reply);
    if (!reply)
        g_propagate_error(error, g_steal_pointer(&call->error));
    drop_calls(sandbox);
    return reply;
}

static void on_watch(gpointer data);

static void watch_child(Sandbox *sandbox)
{
    g_clear_pointer(&sandbox->watch, net_timer_cancel);
    if (sandbox->awaited == 0)
        drop_calls(sandbox);
    else if (sandbox->deadline == 0 || sandbox->settled.length > 0)
        sandbox->watch = net_timer_start(sandbox->loop, 0, on_watch, sandbox);
    else
        sandbox->watch = net_watch(sandbox->loop, sandbox->child.socket, sandbox->unsent.length > 0,
                                   seconds_left(sandbox), on_watch, sandbox);
}

static void on_watch(gpointer data)
{
    Sandbox *sandbox = data;
    sandbox->watch = NULL;
    advance(sandbox);
    for (SandboxCall *call; (call = g_queue_pop_head(&sandbox->settled)); call_free(call)) {
        if (!call->on_done)
            continue;
        sandbox->awaited--;
        call->on_done(call->reply, call->error, call->data);
    }
    watch_child(sandbox);
}

SandboxCall *sandbox_start(Sandbox *sandbox, NetClient *loop, SandboxRequest request,
                           SandboxDoneFunc on_done, gpointer data)
{
    gboolean will_send = sandbox->watch && sandbox->unsent.length > 0;
    SandboxCall *call = enqueue(sandbox, request);
    call->on_done = on_done;
    call->data = data;
    sandbox->loop = loop;
    sandbox->awaited++;
    if (sandbox->queued_bytes > MAX_QUEUED_BYTES) {
        g_clear_pointer(&sandbox->watch, net_timer_cancel);
        block_until_queued(sandbox, MAX_QUEUED_BYTES);
    } else if (will_send) {
        return call;
    }
    watch_child(sandbox);
    return call;
}

void sandbox_cancel(SandboxCall *call)
{
    call->on_done = NULL;
    if (--call->sandbox->awaited == 0)
        watch_child(call->sandbox);
}
