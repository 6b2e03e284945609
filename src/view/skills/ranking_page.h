/* Contexts for the "skills" templates. Each takes a ranking from app/skills/rankings.h, and changes
 * it. The caller unrefs the result. */
#pragma once

#include "app/app.h"

#define SKILLS_PATH "/skills"
#define SKILLS_TITLE "Skills"

/* The Live ranking, narrowed by a search or a category. Either may be NULL. */
json_t *ranking_page_live(json_t *ranking, const char *text, const char *category);

/* Any ranking as a dated record, which says nothing of being fresh. */
json_t *ranking_page_archived(json_t *ranking, const char *text);

/* For a static site: the page carries the ranking as its snapshot, and asks `api_url` first. */
json_t *ranking_page_exported(const App *app, json_t *ranking, const char *api_url);
