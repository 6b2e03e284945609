/* The verdict on one thing that a project uses. */
#pragma once

#include "app/gate/gate.h"
#include "app/gate/project.h"

typedef struct {
    App *app;
    const GateRequest *request;
    const Policy *policy;
    const Scanner *scanner;
    const json_t *grants;
    Facts *facts;
    const Project *project;
} Judge;

/* An item of the report, or NULL for a package that has nothing to do with agents. `pinned` is from
 * the lock, or NULL. If `*approves` is set, it stays so when the use's pin is to be written. The
 * caller unrefs. */
json_t *judge_use(const Judge *judge, Use *use, const json_t *pinned, gboolean *approves);

/* An item for a file or a registry that could not be read. The caller unrefs. */
json_t *unchecked_item(const char *kind, const char *name, const char *code, const char *message);

/* Of reasons or of items: the gravest, or "allow". */
const char *gravest_verdict(const json_t *list);
