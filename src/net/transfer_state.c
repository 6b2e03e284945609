/* What any stage of a transfer may change: its failure and its deadline. */
#include "net/internal.h"
#include "net/timeval.h"

void transfer_note(NetTransfer *transfer, NetFailure failure, const char *format, ...)
{
    if (transfer->response->failure != NET_OK)
        return;
    va_list arguments;
    va_start(arguments, format);
    net_response_set_failure(transfer->response, failure, message_from_list(format, arguments));
    va_end(arguments);
}

void transfer_set_deadline(NetTransfer *transfer, gint64 microseconds)
{
    struct timeval wait = timeval_of(microseconds);
    transfer->deadline = g_get_monotonic_time() + microseconds;
    event_add(transfer->alarm, &wait);
}

void transfer_stop_clock(NetTransfer *transfer)
{
    transfer->time_left = transfer->deadline - g_get_monotonic_time();
    event_del(transfer->alarm);
}

void transfer_resume_clock(NetTransfer *transfer)
{
    transfer_set_deadline(transfer, transfer->time_left);
}
