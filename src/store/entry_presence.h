/* An import asks of each row whether its id and repository are taken, and mostly they are not. Once
 * a writer has asked in vain often enough, all ids and keys are read into a Bloom filter, which
 * answers "no" without the database until the transaction ends. On PostgreSQL each question is a
 * round trip that stalls the queue of writes, so this nearly halves an import. */
#pragma once

#include "store/store.h"

/* Whether it is certain that no entry has this id or stored key. */
gboolean entry_presence_rules_out(const Store *store, const char *id_or_key);

/* To be told of each id and key that is stored, and of each look-up that found nothing. */
void entry_presence_add(Store *store, const char *id_or_key);
MUST_CHECK gboolean entry_presence_missed(Store *store, GError **error);
