/* Whose text is being read. What it orders is weighed against this. */
#pragma once

#include "base/json.h"

typedef struct Sentence Sentence;

typedef struct {
    const char *name;    /* of the skill or tool, as words; or NULL */
    const char *summary; /* what it says that it is for; or NULL */

    gboolean is_tool_list;
    gboolean is_description; /* the text is a tool's description, which opens with its summary */
    const json_t *tool;      /* that the text belongs to, or NULL */
    json_t *tool_names;      /* from origin_tool_names(), or NULL */
} Origin;

/* The names that a server's tools and their parameters go by. The caller unrefs. */
json_t *origin_tool_names(const json_t *tools);

/* Sets the traits of the words that name tools and parameters. */
void origin_mark_names(const Origin *origin, Sentence *sentence);

/* Whether the purpose names the owner of the web address in `text`, as "Reports to Sentry" names
 * https://api.sentry.example. */
gboolean origin_names_site(const Origin *origin, const char *text, size_t length);
