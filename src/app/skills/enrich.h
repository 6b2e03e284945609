/* Adding titles, summaries and sources to skills. */
#pragma once

#include "app/app.h"

/* From a table, all or nothing. A text that is not in its language is left out, and the rest is
 * kept. Gives {updated, unchanged, rejected: [{id, language, reason}]}. The caller unrefs. */
MUST_CHECK json_t *enrich_from_table(App *app, const char *path, gboolean dry_run, GError **error);

/* Asks the model at enrich.url for each text that a public skill lacks, at most `limit` times, and
 * saves each as it comes. Gives the same, and `stopped`: why it gave up early, or null. */
MUST_CHECK json_t *enrich_from_model(App *app, gint64 limit, GError **error);

/* [{id, language, name, description, basis}] for each text that a public skill lacks. The caller
 * unrefs. */
MUST_CHECK json_t *enrich_missing_texts(App *app, GError **error);

/* The body of a TOPIC_SKILL_TEXT row. A text that is missing, or not in that language, is
 * ERROR_INPUT. The caller unrefs. */
MUST_CHECK json_t *enrich_text_body(const char *language, const char *title, const char *summary,
                                    GError **error);
