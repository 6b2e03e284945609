/* The process's limit on open files. */
#pragma once

#include <glib.h>

/* Raises it as far as it goes, and gives it. */
gint64 open_files_raise_limit(void);
