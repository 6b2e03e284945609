/* Hosts, and whose they are. */
#pragma once

#include "scan/code/catalogue.h"

#define LONGEST_HOST 253

typedef struct {
    char name[LONGEST_HOST + 3]; /* empty when there is none; "*.a.example" when partly known */
} Host;

/* Of a text that starts with a scheme; or with a host, if it `may_be_bare`. */
Host host_of(const char *address, gboolean may_be_bare);

gboolean host_is_loopback(const char *host);
gboolean host_is_of_service(const char *host, const Service *service);
const Service *service_of_host(const Catalogue *catalogue, const char *host);
const Service *service_of_variable(const Catalogue *catalogue, const char *name);

/* Whether the variable's name says whose key it is, and whether that is a word of `host`. */
gboolean variable_names_an_owner(const Catalogue *catalogue, const char *name);
gboolean variable_names_host(const Catalogue *catalogue, const char *name, const char *host);

/* Whether it is among the well-known makers' own places for install scripts. */
gboolean address_is_installer(const Catalogue *catalogue, const char *address);

/* Whether a command line names at least one such address, and no other. */
gboolean command_fetches_installer(const Catalogue *catalogue, const char *command, size_t length);
