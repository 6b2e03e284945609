/* Names that need no DNS query: net.hosts, then localhost and its subdomains, then /etc/hosts. */
#pragma once

#include "base/address.h"

typedef struct LocalNames LocalNames;

/* `pairs` is a NULL-ended list of NAME=ADDRESS; `hosts_text` is in the form of /etc/hosts. */
LocalNames *local_names_new(const char *const *pairs, const char *hosts_text);
void local_names_free(LocalNames *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LocalNames, local_names_free)

/* The borrowed array of Address for a lower-case name, or NULL. */
const GArray *local_names_find(const LocalNames *names, const char *name);
