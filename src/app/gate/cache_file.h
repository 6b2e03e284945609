/* What earlier runs on this machine worked out from a project's files, by a digest of all that went
 * into each result. Whoever can write it can hide a finding, so none is used where a project's
 * authors could have. Threads may share one. */
#pragma once

#include "base/digest.h"

typedef struct CacheFile CacheFile;

/* NULL where none may be kept. Results that were made by another build of the program, or under
 * other `rules`, are left out. The caller frees. */
CacheFile *cache_file_open(const char *project_root, Digest rules);
void cache_file_free(CacheFile *cache);

/* NULL when it has none. The caller unrefs. */
json_t *cache_file_find(CacheFile *cache, Digest key);
void cache_file_add(CacheFile *cache, Digest key, const json_t *value);

/* Keeps what this run found or added. A failure costs only time. */
void cache_file_save(const CacheFile *cache);
