/* What a registry tells a guard about one target. The caller unrefs each result. */
#pragma once

#include "app/app.h"

#define PREDICATE_GUARD "urn:assay:attestation:guard:v1"

/* {target, issued_at, expires_at, refusal, code, is_allowed, is_known, list, declared, accepted}.
 * `refusal` and its `code` say why it must not run, or are null. It is known if it has an entry or
 * a decision. `list` is the {tools, instructions} that an allowance saw, or null; `declared` the
 * same as its release's source has them; and `accepted` the scan rules that it accepted. */
MUST_CHECK json_t *guard_answer(App *app, const char *target, GError **error);

/* {envelope, keys}: that answer signed, and the registry's keys_document(). */
MUST_CHECK json_t *guard_answer_signed(App *app, const char *target, GError **error);

/* The answer within the last, if it is for `target` and rests on one of the `pinned` PEM texts.
 * With none pinned, the key that came with it serves. It may have expired. */
MUST_CHECK json_t *guard_answer_open(const json_t *sealed, const json_t *pinned, const char *target,
                                     GError **error);
