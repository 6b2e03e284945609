/* What a guarded server is held to. */
#pragma once

#include "app/app.h"

typedef enum {
    APPROVED_BY_MEMORY, /* the first list that the guard saw */
    APPROVED_BY_FILE,
    APPROVED_BY_LOCK,
    APPROVED_BY_REGISTRY,
} ApprovalSource;

extern const char *const approval_source_names[APPROVED_BY_REGISTRY + 1];

typedef struct {
    ApprovalSource source;
    char *origin;       /* the file or the registry; NULL for memory */
    json_t *tools;      /* NULL while the first list is still to be seen */
    char *instructions; /* "" for none; NULL while they are still to be seen */
    /* The findings that someone has accepted, each a rule or "RULE PLACE"; may be NULL. */
    json_t *accepted;
    char *refusal; /* why the server may not be used at all, or NULL */

    /* What the approved release's source declares, which bounds a first list; or NULL. */
    json_t *declared;
    ApprovalSource declared_by;
} Approval;

/* `list` is {tools, instructions}. The caller frees this and the next. */
Approval *approval_new(ApprovalSource source, const char *origin, const json_t *list);

/* From a file that `assay inspect --save` wrote. */
MUST_CHECK Approval *approval_read(const App *app, const char *path, GError **error);

void approval_free(Approval *approval);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Approval, approval_free)

/* {tools, instructions}. The caller unrefs. */
json_t *approval_list(const Approval *approval);

/* All of it, to pass between processes. The caller frees each result. */
json_t *approval_json(const Approval *approval);
Approval *approval_from_json(const json_t *json);
