/* A licence as people write it in a table. */
#pragma once

#include "formats/typed_number.h"

/* `*licence` is "NONE" for no open licence, "NOASSERTION" for one without a name, NULL when the
 * text says that it is unknown, and otherwise `text`. Words that name no licence are invalid. */
Reading typed_licence(const char *text, const char **licence);
