/* Contexts for the "skills" templates. Each takes a ranking from app/skills/rankings.h, and changes
 * it. The caller unrefs the result. */
#pragma once

#include "app/app.h"

#define SKILLS_PATH "/skills"
#define SKILLS_TITLE "Skills"

typedef struct {
    const char *path;     /* of the page */
    const char *text;     /* may be NULL */
    const char *category; /* may be NULL */
    gint64 after;         /* a rank */
} RankingView;

/* Keeps the first `limit` entries of the view, and sets "next_cursor" and "cautions". */
MUST_CHECK gboolean ranking_narrow(App *app, json_t *ranking, const RankingView *view, size_t limit,
                                   GError **error);

/* One page of the Live ranking, or of a past one. */
MUST_CHECK json_t *ranking_page(App *app, json_t *ranking, const RankingView *view, GError **error);

/* Adds what has become known of its entries since they were signed, which cannot go into them:
 * `cautions`, {ID: {denied, risk_deduction}}, for each that is denied or has another risk now. */
MUST_CHECK gboolean ranking_add_cautions(App *app, json_t *ranking, GError **error);

/* For a static site: the page carries the ranking as its snapshot, and asks `api_url` first. */
json_t *ranking_page_exported(const App *app, json_t *ranking, const char *api_url);
