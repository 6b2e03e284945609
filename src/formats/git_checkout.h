/* What a git checkout knows of a folder. It is read with libgit2, so nothing that the checkout's
 * configuration names is ever run, and nothing is fetched. */
#pragma once

#include "base/instant.h"

/* Keeps the last checkout open, since folders that follow one another usually share it. */
typedef struct CheckoutReader CheckoutReader;

CheckoutReader *checkout_reader_new(void);
void checkout_reader_free(CheckoutReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckoutReader, checkout_reader_free)

typedef struct {
    char *root;         /* of the working tree */
    char *path;         /* of the folder within it; "" for the top */
    char *remote;       /* the address of "origin", or of the first remote; NULL without one */
    char *commit;       /* HEAD; NULL when the folder differs from it */
    Instant head_at;    /* the date of HEAD */
    Instant changed_at; /* of the folder's last change; unknown where the history is cut short */
} CheckoutFacts;

void checkout_facts_free(CheckoutFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CheckoutFacts, checkout_facts_free)

/* `folder` is absolute and without links. NULL unless it is committed in a checkout: merely lying
 * inside one says nothing of where it came from. The caller frees. */
CheckoutFacts *checkout_read(CheckoutReader *reader, const char *folder);

/* The folders that checkout_read() would read, the working tree first; NULL outside a checkout.
 * It opens no pack or index. The caller frees. */
GStrv checkout_folders(CheckoutReader *reader, const char *folder);
