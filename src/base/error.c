#include "base/error.h"

#include "base/error_extra.h"

typedef struct {
    GBytes *extra; /* or NULL */
} AssayErrorPrivate;

static void assay_error_private_init(AssayErrorPrivate *own)
{
    own->extra = NULL;
}

static void assay_error_private_copy(const AssayErrorPrivate *from, AssayErrorPrivate *to)
{
    to->extra = from->extra ? g_bytes_ref(from->extra) : NULL;
}

static void assay_error_private_clear(AssayErrorPrivate *own)
{
    g_bytes_unref(own->extra);
}

G_DEFINE_EXTENDED_ERROR(AssayError, assay_error)

ErrorCode error_code(const GError *error)
{
    return error->domain == ASSAY_ERROR ? (ErrorCode)error->code : ERROR_UNAVAILABLE;
}

GBytes **error_extra(const GError *error)
{
    return error->domain == ASSAY_ERROR ? &assay_error_get_private(error)->extra : NULL;
}
