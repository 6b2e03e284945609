/* One page of an MCP registry's list of servers. Publishers write much of each row. */
#pragma once

#include "base/digest.h"
#include "base/json.h"

typedef struct {
    json_t *versions;  /* each as server_version_read() gives it */
    json_t *rejects;   /* for each other row, a line that names it and the cause */
    char *next_cursor; /* NULL on the last page */
    Digest rows;       /* of all its rows' text */
} RegistryPage;

void registry_page_free(RegistryPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RegistryPage, registry_page_free)

/* NULL when the text is not such a page. The caller frees. */
RegistryPage *registry_page_read(const char *text, size_t length);
