/* Mentions of skills in link lists and feeds. This file also defines the job that reads
 * ranking.mention_sources. */
#pragma once

#include "app/app.h"
#include "sandbox/sandbox.h"

#define JOB_SKILL_MENTIONS "skill_mentions"

/* Records the mentions in a list or feed that has been read from `source`, a URL or a file, in a
 * transaction of its own. `*count` is how many skills gained one. */
MUST_CHECK gboolean mentions_take(App *app, Sandbox *sandbox, const char *source, const char *text,
                                  size_t length, gint64 *count, GError **error);

/* Reads `source` first. `address`, which may be NULL, is where a saved file came from. */
MUST_CHECK gboolean mentions_read(App *app, const char *source, const char *address, gint64 *count,
                                  GError **error);
