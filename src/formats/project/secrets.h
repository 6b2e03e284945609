/* Takes the secrets out of a configuration, and remembers them so that they can be taken out of
 * whatever repeats them. A value known to be a secret becomes <secret>, so that a new key is no
 * change. One that only looks like a secret may be an address, so it becomes <secret FINGERPRINT>.
 * References to variables stay in sight. */
#pragma once

#include "base/json.h"

#define SECRET_MASK "<secret>"

typedef struct Secrets Secrets;

Secrets *secrets_new(void);
void secrets_free(Secrets *secrets);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Secrets, secrets_free)

/* The caller frees each result. Free text, such as a URL or a line for a shell: */
char *secrets_mask(Secrets *secrets, const char *text);

/* A program's argument; `previous` is the one before it, or NULL. */
char *secrets_mask_argument(Secrets *secrets, const char *previous, const char *argument);

/* A variable's value is a secret unless it is a switch or chooses what code runs. Of a URL, the
 * scheme and host are kept. */
char *secrets_mask_variable(Secrets *secrets, const char *name, const char *value);

/* A value that is a secret whatever it looks like, such as a header's. */
char *secrets_conceal(Secrets *secrets, const char *value);

/* Any other member of a configuration, by its name and look. The caller unrefs. */
json_t *secrets_mask_member(Secrets *secrets, const char *name, const json_t *value);

void secrets_remember(Secrets *secrets, const char *value);

/* A copy of `value` without the remembered secrets. The caller unrefs. */
json_t *secrets_scrub(const Secrets *secrets, const json_t *value);
