/* Which links mention a skill, and which sources of links are independent. */
#pragma once

#include "record/entry.h"

/* Who stands behind a list or a feed: "owner:NAME" on a forge or its pages, else "site:DOMAIN".
 * NULL for what is not a web address. The caller frees. */
char *mention_source_of(const char *url);

/* Whether that source is the owner of the skill's repository, whose own lists do not count. */
gboolean mention_is_from_owner(const char *source, const Entry *entry);

typedef enum {
    MENTION_NONE,
    MENTION_OF_REPOSITORY, /* or of a folder that holds this skill among others */
    MENTION_DIRECT,
} MentionKind;

/* `url` is a link into the skill's repository. */
MentionKind mention_kind(const char *url, const Entry *entry);
