#include "base/error.h"

GQuark assay_error_quark(void)
{
    return g_quark_from_static_string("assay-error");
}

ErrorCode error_code(const GError *error)
{
    return error->domain == ASSAY_ERROR ? (ErrorCode)error->code : ERROR_UNAVAILABLE;
}
