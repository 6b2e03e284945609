/* What git says of a project's files. It is read with libgit2, so nothing that the checkout's
 * configuration names is run. Paths are relative to the folder that was opened. */
#pragma once

#include <glib.h>

typedef struct Checkout Checkout;

/* NULL when the folder is in no checkout, or is itself something that the checkout ignores. The
 * caller frees. */
Checkout *checkout_open(const char *folder);
void checkout_free(Checkout *checkout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Checkout, checkout_free)

/* A folder is tracked when anything in it is. */
gboolean checkout_tracks(Checkout *checkout, const char *path, gboolean is_folder);

/* Whether git ignores it, and does not track it. */
gboolean checkout_ignores(Checkout *checkout, const char *path, gboolean is_folder);

/* The file's content in one of the latest commits, if without CRLF it has that SHA-256; or NULL.
 * The caller unrefs. */
GBytes *checkout_earlier_text(Checkout *checkout, const char *path, const char *digest);

/* The folder at or above this one that has a .git, or NULL. The caller frees. */
char *checkout_top(const char *folder);
