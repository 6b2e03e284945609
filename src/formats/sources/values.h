/* Single values from a source's reply, checked and in their stored form. Each function gives a new
 * reference, or NULL for what is missing or is not such a value. */
#pragma once

#include "base/json.h"

/* A whole number that is not negative. */
json_t *value_count(const json_t *given);

/* One printable line of bounded length. */
json_t *value_short_text(const char *text);

/* A repository, in the form of record/repo.h. */
json_t *value_repo(const char *address);

/* The lower-case host and any unusual port of a web address, whose scheme may be left out. */
json_t *value_host(const char *address);

/* Appends `value` unless it is NULL, is there already or the list is full. Takes the reference. */
void values_add(json_t *list, json_t *value);
