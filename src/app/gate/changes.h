/* What has changed in a use since it was pinned, down to the words. */
#pragma once

#include "app/gate/gate.h"

/* Of its configuration, packages and files. Appends Changes. */
void use_changes(const Gate *gate, const Use *use, const Pin *pinned, GPtrArray *changes);

/* Of its tools and instructions. */
void tool_changes(const Pin *before, const Pin *after, GPtrArray *changes);

/* When both digests are known, and differ. */
void digest_change(const char *before, const char *after, const char *text, GPtrArray *changes);
