/* What every page of the console has: its session, its navigation and the last action's result. */
#pragma once

#include "web/admin/visit.h"

#define CONSOLE_ROUTE .is_page = TRUE, .is_slow = TRUE, .is_private = TRUE

typedef struct {
    const char *template_name;
    const char *title; /* unless the context has a "title" */
    json_t *(*build)(Request *request, GError **error);
} ConsolePage;

/* Whoever has not signed in is sent to do so, and nothing is built for them. */
MUST_CHECK Reply *console_show(Request *request, const ConsolePage *page, GError **error);

/* Adds "stylesheet" and "console": {operator, csrf, here, next_url, tabs}. */
void console_frame(const Request *request, const Visit *visit, json_t *context);
