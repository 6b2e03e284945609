/* A project's file as JSON values, whatever its syntax. */
#pragma once

#include "base/json.h"

typedef enum {
    DOCUMENT_PROSE,
    DOCUMENT_JSON, /* with comments and trailing commas */
    DOCUMENT_TOML,
    DOCUMENT_YAML,
    DOCUMENT_ASSIGNMENTS, /* lines of NAME=VALUE: .env, .npmrc, pip.conf */
} DocumentSyntax;

DocumentSyntax document_syntax_of(const char *path);

/* The error quotes none of the text. Prose is not read. The caller unrefs. */
MUST_CHECK json_t *document_parse(DocumentSyntax syntax, const char *text, GError **error);

/* The member at a path such as "mcp.servers", whose dots may also be part of one name. Borrowed. */
json_t *document_at(const json_t *document, const char *path);

/* Takes it out, and gives it. The caller unrefs. */
json_t *document_take(json_t *document, const char *path);

/* Where each name first stands in a text, found in one pass. The caller unrefs. */
json_t *name_lines_new(const char *text);

/* From 1; and 1 when it is not found. */
guint name_lines_find(const json_t *lines, const char *name);
