/* Lists of projects in Markdown or HTML, such as the "awesome" lists. A project may be a list item,
 * a table row, a line that starts with a link, or a heading with its links below. */
#pragma once

#include <glib.h>

/* Texts are valid UTF-8 on one line. At least one of `repo` and `homepage` is set. */
typedef struct {
    char *name;
    char *description; /* or NULL */
    char *section;     /* the heading above it, or NULL */
    char *repo;        /* https://HOST/OWNER/NAME on a known forge, or NULL */
    char *path;        /* the folder or file within `repo` that was linked, or NULL */
    char *homepage;    /* or NULL */
} ListedProject;

typedef struct {
    char *title;         /* the first heading, or NULL */
    GPtrArray *projects; /* of ListedProject, in order; one listed twice is here twice */
    GPtrArray *urls;     /* every http or https link, once each, those in passing included */
} LinkList;

/* Reads UTF-8 text. HTML is known by its start, or by `is_html`. Relative links point within the
 * list's own site, and are left out. It cannot fail: a text without links gives an empty list.
 * The caller frees. */
LinkList *link_list_read(const char *text, size_t length, gboolean is_html);

LinkList *link_list_new(void); /* empty */
void link_list_free(LinkList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LinkList, link_list_free)
