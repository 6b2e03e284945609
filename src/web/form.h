/* HTML forms, and refusals that say when to return. */
#pragma once

#include "app/submissions/limits.h"
#include "web/route.h"

/* The body's texts by name; a repeated name gives a list. A form that the browser says came from
 * another site is ERROR_FORBIDDEN. The caller unrefs. */
MUST_CHECK json_t *form_read(const Request *request, GError **error);

/* 303, so that reloading the next page sends nothing again. */
Reply *reply_see_other(const char *location);

/* The form's page again, with the status of `cause` and its message as the context's "problem". */
MUST_CHECK Reply *form_refuse(const Request *request, const char *template_name, const char *title,
                              json_t *context, const GError *cause, GError **error);

/* Adds Retry-After to a 429. `reply` may be NULL, and is returned. */
Reply *reply_with_wait(Reply *reply, const Applicant *applicant);

/* For a JSON route: a 429 that says when to return, or else NULL with `cause` copied to `error`. */
Reply *refuse_applicant(const Applicant *applicant, const GError *cause, GError **error);

/* Keeps it from caches and crawlers. `reply` may be NULL, and is returned. */
Reply *reply_for_secret_address(Reply *reply);

/* 201 for something just opened, which is at `folder`/ and its "receipt". */
Reply *reply_with_receipt(json_t *opened, const char *folder);
