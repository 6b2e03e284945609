/* What a reader without scripts sees on a fetched page. Linear in the page's size. */
#pragma once

#include <glib.h>

/* Every text is valid UTF-8 and never NULL. */
typedef struct {
    char *text; /* a line for each block, with single spaces; not the title */
    char *title;
    char *description;        /* the description, Open Graph and Twitter meta tags, a line each */
    gboolean is_script_shell; /* it has scripts and next to no text of its own */
    gboolean is_binary;       /* an image, a PDF or the like, whose texts are left empty */
} PageText;

/* Reads HTML or plain text in any charset. `content_type` is the header's value, or NULL. It cannot
 * fail: broken markup is read as a browser would read it. The caller frees. */
PageText *page_text_read(const void *bytes, size_t length, const char *content_type);

/* The title, description and text together. The caller frees. */
char *page_text_joined(const PageText *page);

void page_text_free(PageText *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageText, page_text_free)
