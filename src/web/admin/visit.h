/* A request to the console, and the session that it belongs to. */
#pragma once

#include "web/route.h"

#define CONSOLE_PATH "/admin"
#define SIGN_IN_PATH CONSOLE_PATH "/sign-in"
#define CONSOLE_STYLESHEET "console.css"

typedef struct {
    char *session; /* the cookie's value */
    json_t *token; /* NULL unless signed in */
} Visit;

void visit_clear(Visit *visit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Visit, visit_clear)

MUST_CHECK gboolean visit_read(const Request *request, Visit *visit, GError **error);

/* Checks and removes the form's "csrf". */
MUST_CHECK gboolean visit_check_form(const Visit *visit, json_t *form, GError **error);

/* NULL makes the browser forget its session. */
void visit_set_cookie(const Request *request, Reply *reply, const char *session);

/* `wanted` if it is an address within the console, else the console's own. Borrowed. */
const char *console_address(const char *wanted);
