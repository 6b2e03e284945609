#include "formats/typed_licence.h"

#include "base/text.h"

#include <string.h>

/* Each is matched against the text as a slug. */
#define UNKNOWN "^(tb[acd]|todo|pending|unsure|unclear|unspecified|(don-t|not)-know.*|unknown-.*)$"
#define NONE                                                                                       \
    "^(0|n|no|none|false|missing|private|paid|closed|unlicen[cs]ed|copyright(ed)?)$"               \
    "|^(no|none|not|without|missing)-"                                                             \
    "|(^|-)(proprietary|closed-source|all-rights-reserved|eula)(-|$)|^commercial(-licen[cs]e)?$"   \
    "|^(無|无|專有|专有|閉源|闭源)"
#define UNNAMED                                                                                    \
    "^(1|y|yes|true|noassertion|other|custom|various|multiple|open-source)(-licen[cs]es?)?$|^see-"
#define FAMILY                                                                                     \
    "(^|-)(mit|apache|[al]?gpl(v?[23])?|gnu|bsd|mpl|mozilla|isc|epl|eclipse|eupl|cc0?|creative|"   \
    "public-domain|unlicense|zlib|licen[cs]e)(-|$)|^[a-z]+-v?[0-9]-[0-9]$"

#define SPDX_ID "\\(*[A-Za-z0-9][A-Za-z0-9.+-]*[A-Za-z][A-Za-z0-9.+-]*\\)*"
#define SPDX_EXPRESSION "^" SPDX_ID "(( (AND|OR|WITH) |[/,|] ?)" SPDX_ID ")*$"

static gboolean matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, 0, 0);
}

/* Nearly every row of a large roster, which is spared the patterns. */
static gboolean is_common_id(const char *text)
{
    static const char *const starts[] = {"MIT",   "Apache-", "BSD-", "GPL-",        "AGPL-",
                                         "LGPL-", "MPL-",    "ISC",  "NOASSERTION", "NONE"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(text, starts[i]) && !strchr(text, ' '))
            return TRUE;
    return FALSE;
}

Reading typed_licence(const char *text, const char **licence)
{
    *licence = text;
    if (is_common_id(text))
        return READING_SURE;
    g_autofree char *slug = text_slug(text);
    if (matches(UNKNOWN, slug))
        *licence = NULL;
    else if (matches(NONE, slug))
        *licence = "NONE";
    else if (matches(UNNAMED, slug))
        *licence = "NOASSERTION";
    else if (!matches(SPDX_EXPRESSION, text) && !matches(FAMILY, slug))
        return READING_INVALID;
    return READING_SURE;
}
