/* What the battery asks of a fetched page. */
#pragma once

#include "sandbox/sandbox.h"

/* The lists are of texts, and may be NULL. */
typedef struct {
    const json_t *capabilities, *auth_methods;
    gboolean wants_price; /* in place of the lists */
} PageQuestions;

typedef struct {
    gboolean is_script_shell, is_binary;
    char *price;                  /* or NULL */
    json_t *missing_capabilities; /* of those that were asked about */
    json_t *named_methods;        /* likewise */
} PageFacts;

void page_facts_free(PageFacts *facts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PageFacts, page_facts_free)

SandboxRequest page_request(const NetResponse *response, const PageQuestions *questions);

/* The caller frees. */
MUST_CHECK PageFacts *page_facts_of_reply(GVariant *reply, const PageQuestions *questions,
                                          GError **error);
