/* Saved tool lists, as the surveys that collect/mcp/survey.h describes. */
#pragma once

#include "base/json.h"

/* With empty lists, and nothing known. The caller unrefs. */
json_t *survey_new(const char *source);

/* `info` has the server's name and version. Each of the arguments may be NULL. */
void survey_describe_server(json_t *survey, const json_t *info, const char *protocol_version,
                            const char *transport, const char *instructions);

/* Reads {"tools": [...]}, a bare list of tools, or the JSON-RPC reply to tools/list. A file that
 * is none of these is ERROR_INPUT; one that passes a ceiling, is not Unicode or is one page of
 * several, gives an incomplete survey. "-" is standard input. The caller unrefs. */
MUST_CHECK json_t *capture_read(const char *path, const char *encoding, GError **error);

/* The same from such a file's JSON. The caller unrefs. */
MUST_CHECK json_t *survey_of_capture(const json_t *value, GError **error);

/* What capture_read reads back. The caller unrefs. */
json_t *capture_of_survey(const json_t *survey);
