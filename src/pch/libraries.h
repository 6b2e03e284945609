/* Precompiled in the sanitizers' builds, where reading these is half of the work. */
#include <glib.h>
#include <jansson.h>
#include <string.h>
