/* Makes a use of something that a client's file declares, and follows its commands. */
#pragma once

#include "app/gate/project.h"
#include "formats/project/declarations.h"

typedef struct {
    const TreeFile *file;
    const ClientFile *row;
    const char *workspace; /* the folder that the client opens, or the plugin's */
    const json_t *lines;   /* of name_lines_new(), or NULL */
    const char *prose;     /* what a document says to the model, or NULL */
} DeclaringFile;

/* The use belongs to the project. */
Use *project_add_declared(Project *project, const Declaration *declaration,
                          const DeclaringFile *source);

/* A file that is itself a hook, a plugin or a set of rules. */
void project_add_program(Project *project, const DeclaringFile *source);

/* With the hooks and servers of its front matter. */
void project_add_skill(Project *project, const TreeFile *manifest, const char *workspace);
