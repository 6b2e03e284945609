/* Figures for Prometheus. */
#pragma once

#include "app/app.h"

#define METRICS_CONTENT_TYPE "text/plain; version=0.0.4; charset=utf-8"

/* They come from the store, so every server that shares it gives the same. The caller frees. */
MUST_CHECK char *metrics_text(App *app, GError **error);
