/* What a name, or the look of a value, tells of whether the value is a secret. */
#pragma once

#include <glib.h>

typedef enum {
    NAMED_UNKNOWN,
    NAMED_PLAIN,    /* a host, a folder, a mode */
    NAMED_DOUBTFUL, /* -p is a password to one program and a port to another */
    NAMED_SECRET,
} Naming;

/* Of a variable, header, option, parameter or member, in any of the usual spellings. */
Naming naming_of(const char *name);

/* Such as "true", or "${NAME}" after an optional scheme. */
gboolean value_is_switch_or_reference(const char *value);
gboolean value_is_path(const char *value);

/* A path, an address or a release, which is no secret whatever it is called. */
gboolean value_names_place(const char *value);

/* A small number, a path, a host, an address or a version. */
gboolean value_is_plain(const char *value);

/* A bare word that mixes letters with digits or signs as names seldom do. */
gboolean value_may_be_password(const char *value);
