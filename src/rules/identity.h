/* The keys by which an entry is recognised. */
#pragma once

#include "record/entry.h"

/* Each ignores the differences that do not matter, such as letter case. The caller frees. */
char *key_for_repo(const char *repo);
char *key_for_npm(const char *package);
char *key_for_pypi(const char *package);
char *key_for_image(const char *name);
char *key_for_url(const char *url);
char *key_for_identity(const char *identity);
/* Of an item of CLAIM_TARGETS; NULL for a package from a private registry. */
char *key_for_target(const char *target);

/* Of each discovered entry and candidate that is neither hidden nor withdrawn. */
#define KEY_AWAITS_LISTING "awaits:listing"
/* Of each entry whose evidence proposes a move, even if that was dismissed. */
#define KEY_PROPOSED "awaits:move"

/* {keys, texts}: what the store indexes. The keys are those of its present and former repository
 * and its packages (while its links count), its homepage and endpoint, its CLAIM_TARGETS, its
 * "identity" claim, and whatever the axes add. The texts are the axes' too. The caller unrefs. */
json_t *entry_index_terms(const Entry *entry);
