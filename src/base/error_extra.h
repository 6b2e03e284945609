/* Room in an error for more than its words. base/message.h keeps a message there. */
#pragma once

#include <glib.h>

/* The error owns what is put there, and its copies share it. NULL for an error of another
 * domain than ASSAY_ERROR. */
GBytes **error_extra(const GError *error);
