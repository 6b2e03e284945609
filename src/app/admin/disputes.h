/* Anyone may dispute what is said of a public entry. Only operators read a dispute, and neither
 * opening nor settling one changes the entry. DISPUTE is that of store/admin/dispute_store.h, with
 * the entry's "name". The caller unrefs each result. */
#pragma once

#include "app/submissions/limits.h"
#include "store/admin/dispute_store.h"

enum {
    MAX_OPEN_DISPUTES_PER_ENTRY = 50,
    LONGEST_DISPUTE_CONTACT = 200,
    LONGEST_DISPUTE_URL = 1000,
};

extern const char *const dispute_topics[]; /* NULL-ended */

/* `given` is {topic, message, evidence_url, contact}. Gives what dispute_by_receipt() would, with
 * the secret "receipt". A form that comes again from the same client opens no second one. */
MUST_CHECK json_t *dispute_open(Applicant *applicant, const char *entry_id, const json_t *given,
                                gboolean is_form, GError **error);

/* {number, id, topic, status, opened_at, settled_at, answer}. It repeats nothing that the sender
 * wrote, so a receipt cannot be used to host text, and `id` is null once the entry is not public.
 */
MUST_CHECK json_t *dispute_by_receipt(App *app, const char *receipt, GError **error);

MUST_CHECK json_t *dispute_get(App *app, gint64 number, GError **error);

/* Those with numbers above `after`, oldest first. */
MUST_CHECK json_t *disputes_list(App *app, gboolean include_settled, gint64 after, int limit,
                                 GError **error);

/* Gives a list of numbers DISPUTE_UPHELD or DISPUTE_DECLINED, all or none. Their senders can read
 * `answer`. */
MUST_CHECK json_t *disputes_settle(App *app, const json_t *numbers, const char *status,
                                   const char *answer, GError **error);
