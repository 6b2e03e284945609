/* How far a new registry is with asking GitHub about each of its repositories once. */
#pragma once

#include "app/app.h"

typedef enum {
    FILL_OVER, /* or as good as */
    FILL_UNDER_WAY,
    FILL_CUT_OFF, /* every attempt so far has failed, or the registry is offline */
} FillState;

typedef struct {
    FillState state;
    gint64 done, total;
    gboolean lacks_token;
} FirstFill;

/* Cheap enough for every page. */
MUST_CHECK gboolean first_fill_get(App *app, FirstFill *fill, GError **error);
