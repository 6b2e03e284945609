/* The one error domain. A code says whose fault it was; the fronts turn it into an exit status or
 * an HTTP status. A message names the cause, starts in lower case and has no full stop. */
#pragma once

#include <glib.h>

#define MUST_CHECK G_GNUC_WARN_UNUSED_RESULT

#define ASSAY_ERROR (assay_error_quark())
GQuark assay_error_quark(void);

typedef enum {
    ERROR_INPUT,       /* bad usage or input: exit 2, HTTP 400 */
    ERROR_NOT_FOUND,   /* no such thing: exit 2, HTTP 404 */
    ERROR_CONFLICT,    /* well formed, but the present state forbids it: exit 2, HTTP 409 */
    ERROR_FORBIDDEN,   /* not proven, or not permitted: exit 2, HTTP 403 */
    ERROR_LIMITED,     /* too often: exit 3, HTTP 429 */
    ERROR_UNAVAILABLE, /* a disk, database or service failed: exit 3, HTTP 503 */
} ErrorCode;

/* Set the error and give FALSE or NULL, for `return fail(error, ERROR_INPUT, "...")`. */
#define fail(error, code, ...) (g_set_error((error), ASSAY_ERROR, (code), __VA_ARGS__), FALSE)
#define fail_null(error, code, ...) (g_set_error((error), ASSAY_ERROR, (code), __VA_ARGS__), NULL)

/* An error of another domain counts as ERROR_UNAVAILABLE. */
ErrorCode error_code(const GError *error);
