/* What search knows of an entry. */
#pragma once

#include "record/entry.h"

/* Each json_t is a list of texts. */
typedef struct {
    json_t *names;
    json_t *makers; /* its account, the name in its domain, and the scope of its package */
    char *domain;   /* proven; may be NULL */
    char *site;     /* the registered part of that */
    json_t *texts;  /* all else that describes it */
    char *tools;    /* the digest of the body that holds its tool list; may be NULL */
} SearchTerms;

/* `axis_texts` are those of entry_index_terms(). The caller frees. */
SearchTerms *search_terms_of(const Entry *entry, const json_t *axis_texts);
void search_terms_free(SearchTerms *terms);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SearchTerms, search_terms_free)

gboolean search_terms_equal(const SearchTerms *a, const SearchTerms *b);

/* `text` past the "io.github." that begins it, which is part of no name. Borrowed. */
const char *without_github_namespace(const char *text);

enum {
    EVIDENCE_ORDERS = 10000
};

/* Its place among equal matches, from 0 to below EVIDENCE_ORDERS; less is better. `trust_order` is
 * how many tenths its trust lacks of 100. Those with equal trust, or none, are parted by whether
 * Assay has looked at them, and then by whether what they name is their publisher's own. What was
 * found dangerous comes last. */
gint64 evidence_order(const Entry *entry, gint64 trust_order);
