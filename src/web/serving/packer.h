/* Packs small replies to a tenth of their size. One route's replies are much alike, so it learns a
 * Zstandard dictionary for each route from the first that it sees. Threads may share it. */
#pragma once

#include "web/route.h"

typedef struct Packer Packer;
typedef struct ZSTD_DDict_s PackerDictionary;

Packer *packer_new(void);
void packer_free(Packer *packer);

/* Of a reply with status 200 and a body in memory. `*dictionary`, which may become NULL, lasts as
 * long as the packer. The caller unrefs. */
GBytes *packer_pack(Packer *packer, const Route *route, const Reply *reply,
                    const PackerDictionary **dictionary);

/* The caller frees. */
Reply *packer_unpack(Packer *packer, const void *packed, size_t length,
                     const PackerDictionary *dictionary);
