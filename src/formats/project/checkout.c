#include "formats/project/checkout.h"

#include "base/text.h"
#include "formats/skills/content.h"

#include <libgit2_on_demand.h>
#include <string.h>

enum {
    MAX_COMMITS = 100
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)

struct Checkout {
    git_repository *repository;
    git_index *index;
    char *prefix; /* of the folder within the working tree, with its slash */
};

/* Loading libgit2 takes longer than gating a small project. */
char *checkout_top(const char *folder)
{
    g_autofree char *git = g_build_filename(folder, ".git", NULL);
    g_autofree char *above = g_path_get_dirname(folder);
    if (g_file_test(git, G_FILE_TEST_EXISTS))
        return g_strdup(folder);
    return text_equal(above, folder) ? NULL : checkout_top(above);
}

Checkout *checkout_open(const char *folder)
{
    g_autofree char *top = checkout_top(folder);
    if (!top)
        return NULL;
    git_libgit2_init();
    /* That check keeps git from running another user's hooks, and here nothing is run. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    g_autoptr(Checkout) checkout = g_new0(Checkout, 1);
    const char *below = folder + strlen(top);
    checkout->prefix = *below ? g_strconcat(below + (*below == '/'), "/", NULL) : g_strdup("");
    if (git_repository_open(&checkout->repository, top) != 0 ||
        git_repository_index(&checkout->index, checkout->repository) != 0 ||
        (*below && checkout_ignores(checkout, "", FALSE)))
        return NULL;
    return g_steal_pointer(&checkout);
}

void checkout_free(Checkout *checkout)
{
    if (!checkout)
        return;
    git_index_free(checkout->index);
    git_repository_free(checkout->repository);
    g_free(checkout->prefix);
    g_free(checkout);
    git_libgit2_shutdown();
}

gboolean checkout_tracks(Checkout *checkout, const char *path, gboolean is_folder)
{
    g_autofree char *whole = g_strconcat(checkout->prefix, path, NULL);
    g_autofree char *below = g_strconcat(whole, *path ? "/" : "", NULL);
    size_t place;
    return git_index_find(&place, checkout->index, whole) == 0 ||
           ((is_folder || !*path) && git_index_find_prefix(&place, checkout->index, below) == 0);
}

gboolean checkout_ignores(Checkout *checkout, const char *path, gboolean is_folder)
{
    if (checkout_tracks(checkout, path, is_folder))
        return FALSE;
    g_autofree char *whole = g_strconcat(checkout->prefix, path, is_folder ? "/" : "", NULL);
    int is_ignored = 0;
    return git_ignore_path_is_ignored(&is_ignored, checkout->repository, whole) == 0 && is_ignored;
}

GBytes *checkout_earlier_text(Checkout *checkout, const char *path, const char *digest)
{
    g_autofree char *whole = g_strconcat(checkout->prefix, path, NULL);
    git_oid last = {0};
    for (int back = 0; back < MAX_COMMITS; back++) {
        g_autofree char *name = g_strdup_printf("HEAD~%d:%s", back, whole);
        g_autoptr(git_object) object = NULL;
        if (git_revparse_single(&object, checkout->repository, name) != 0 ||
            git_object_type(object) != GIT_OBJECT_BLOB)
            return NULL;
        if (git_oid_equal(&last, git_object_id(object)))
            continue;
        last = *git_object_id(object);
        const git_blob *blob = (const git_blob *)object;
        g_autoptr(GBytes) bytes =
            g_bytes_new(git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob));
        g_autoptr(GBytes) text = content_without_crlf(bytes);
        if (text_equal(digest_bytes(g_bytes_get_data(text, NULL), g_bytes_get_size(text)).hex,
                       digest))
            return g_steal_pointer(&text);
    }
    return NULL;
}
