/* Those that the calling thread may use. GLib's count takes no notice of taskset or a cpuset. */
#pragma once

#include <glib.h>

guint processors_usable(void);
