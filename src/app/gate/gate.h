/* Checks what a project uses against its lock and its policy, or pins it. */
#pragma once

#include "app/gate/facts.h"
#include "app/gate/project.h"
#include "app/gate/report.h"
#include "formats/project/lock_file.h"

/* Each list is of texts, and may be NULL. */
typedef struct {
    const char *folder;
    const char *lock_path, *policy_path; /* NULL for those in the folder */
    const json_t *excluded;              /* patterns of paths */
    const json_t *sent;                  /* "NAME=ORIGIN" */
    FactsChoice facts;
    gboolean tools_from_registry; /* contact no MCP server */
    gboolean exact_versions;

    gboolean only_lists; /* an inventory: no pin counts, and no server is contacted */
    gboolean is_home;    /* of a home folder */

    gboolean approves;
    const json_t *only;     /* the names, keys or files to approve; NULL for all */
    const json_t *accepted; /* likewise those to pin in spite of what speaks against them */
    const char *reason;
    const json_t *left_out; /* paths to add to the policy's exclusions */
    gboolean writes_versions;
} GateRequest;

/* One run. Its report borrows from the rest. */
typedef struct {
    App *app;
    const GateRequest *request;
    json_t *grants;
    Scanner *scanner;
    Analysis analysis;
    Project *project;
    Policy *policy;
    Lock *lock;
    Facts *facts;
    GTree *listings;           /* of ToolListing, by the digest of what the server is sent */
    struct Releases *releases; /* NULL when no package needs a registry or OSV */
    char *advisory_failure;
    Report *report;
} Gate;

/* The caller frees. */
MUST_CHECK Gate *gate_run(App *app, const GateRequest *request, GError **error);
void gate_free(Gate *gate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gate, gate_free)
