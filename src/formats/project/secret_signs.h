/* What a name, or the look of a value, tells of whether the value is a secret. */
#pragma once

#include <glib.h>

typedef enum {
    NAMED_UNKNOWN,
    NAMED_PLAIN,    /* a host, a folder, a mode */
    NAMED_DOUBTFUL, /* -p is a password to one program and a port to another */
    NAMED_SECRET,
} NameSecrecy;

/* Of a variable, header, option, parameter or member, in any of the usual spellings. */
NameSecrecy naming_of(const char *name);

/* Such as "true", or "${NAME}" after an optional scheme. */
gboolean value_is_switch_or_reference(const char *value);

/* A path, an address or a release, which is no secret whatever it is called. */
gboolean value_names_place(const char *value);

/* A small number, a path, a host, an address or a version. */
gboolean value_is_plain(const char *value);

/* A bare word that mixes letters with digits or signs as names seldom do. */
gboolean value_may_be_password(const char *value);

/* A bare word of letters that no command is known to take. */
gboolean value_is_unfamiliar_word(const char *value);

/* A host, a port, a user's name, or a word such as "login". */
gboolean value_precedes_password(const char *value);

/* "/x.9Kq" and "$ummer" are passwords as likely as a path and a variable. */
gboolean value_only_resembles_path(const char *value);
gboolean value_only_resembles_variable(const char *value);

/* Where the password begins in the "user:password" of something that names a user; else NULL. */
const char *password_after_user(const char *name, const char *value);
