#include "base/on_demand.h"

#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

#define EXIT_LIBRARY_MISSING 127 /* as the system's loader exits */

static void *require(void *found)
{
    if (found)
        return found;
    fprintf(stderr, "assay: a library that this needs cannot be loaded: %s\n", dlerror());
    _exit(EXIT_LIBRARY_MISSING);
}

static void *open_for_good(const char *soname)
{
    return require(dlopen(soname, RTLD_LAZY));
}

void on_demand_load(const char *soname)
{
    if (soname)
        open_for_good(soname);
}

void *on_demand_find(const char *soname, const char *function)
{
    return require(dlsym(open_for_good(soname), function));
}
