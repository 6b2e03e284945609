/* Takes the secrets out of a configuration, and remembers them so that they can be taken out of
 * whatever repeats them.
 *
 * What is plainly a secret becomes <secret>, so that a new key is no change. What is plainly not
 * stays. Anything else becomes <secret FINGERPRINT>, so that a new value is a change. Masking what
 * is already masked changes nothing. */
#pragma once

#include "base/json.h"

#define SECRET_MASK "<secret>"
/* Each is slow to make, on purpose. */
#define SECRETS_MAX_FINGERPRINTS 300

typedef struct Secrets Secrets;

Secrets *secrets_new(void);
void secrets_free(Secrets *secrets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Secrets, secrets_free)

/* A configuration, or the member of one that is called `name`. `owner` salts the fingerprints, so
 * that guesses at one value are of no use for another. The caller unrefs. */
json_t *secrets_mask_config(Secrets *secrets, const char *owner, const char *name,
                            const json_t *value);

/* A line for a shell, by the same rules. The caller frees. */
char *secrets_mask_command(Secrets *secrets, const char *owner, const char *line);

/* Prose, code or an address, in which only what a pattern tells is masked. The caller frees. */
char *secrets_mask_text(Secrets *secrets, const char *text);

/* Whether values past SECRETS_MAX_FINGERPRINTS were masked without a fingerprint. */
gboolean secrets_overflowed(const Secrets *secrets);

void secrets_remember(Secrets *secrets, const char *value);

/* Copies without the remembered secrets. The caller frees the one and unrefs the other. */
char *secrets_scrub_text(const Secrets *secrets, const char *text);
json_t *secrets_scrub(const Secrets *secrets, const json_t *value);
