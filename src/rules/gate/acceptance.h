/* What an approval settles. It covers the adverse reasons that were there to be seen, and lists
 * them. Missing or ageing evidence is not adverse, and needs no listing. */
#pragma once

#include "rules/gate/pin.h"

typedef struct {
    const Pin *pinned;         /* from the lock, or NULL */
    const GPtrArray *findings; /* of Finding, from the gate's own scan; may be NULL */
    /* NULL when it only checks. Grave reasons need `accepts_grave` too. */
    const Acceptance *approval;
    gboolean accepts_grave;
} Settling;

/* Marks each adverse reason that is accepted, and lists it in `current`, from which the reason then
 * borrows. Gives whether a grave one is left, so that the thing must not be pinned. */
gboolean reasons_accept(GArray *reasons, const Settling *settling, Pin *current);

/* Whether some adverse reason is not accepted. */
gboolean reasons_await_acceptance(const GArray *reasons);

/* Lifts what is accepted and what is merely unknown, but never a denial. A requirement that could
 * not be checked becomes `unknown`. Without `is_approved`, only that happens. */
void reasons_settle(GArray *reasons, gboolean is_approved);
