#include "rules/skills/package.h"

#include "base/digest.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/skills/skill_state.h"

#include <limits.h>
#include <string.h>

#define MAX_FOLDER_NAME 64
#define KEPT_OF_LONG_NAME 24

const char *license_shareable_id(const char *id)
{
    static const char *const shareable[] = {
        "0BSD",         "AGPL-3.0", "Apache-2.0", "Artistic-2.0", "BlueOak-1.0.0", "BSD-2-Clause",
        "BSD-3-Clause", "BSL-1.0",  "CC-BY-3.0",  "CC-BY-4.0",    "CC-BY-SA-3.0",  "CC-BY-SA-4.0",
        "CC0-1.0",      "EPL-2.0",  "EUPL-1.2",   "GPL-2.0",      "GPL-3.0",       "ISC",
        "LGPL-2.1",     "LGPL-3.0", "MIT",        "MIT-0",        "MPL-2.0",       "MulanPSL-2.0",
        "Unlicense",    "UPL-1.0",  "WTFPL",      "Zlib"};
    for (size_t i = 0; i < G_N_ELEMENTS(shareable); i++) {
        size_t length = strlen(shareable[i]);
        if (g_ascii_strncasecmp(id, shareable[i], length) != 0)
            continue;
        const char *rest = id + length;
        if (!*rest || text_equal(rest, "+") || text_equal(rest, "-only") ||
            text_equal(rest, "-or-later"))
            return shareable[i];
    }
    return NULL;
}

/* One shareable choice is enough in a plain "A OR B"; any other expression needs all its terms. */
gboolean license_allows_sharing(const char *expression)
{
    g_auto(GStrv) words = g_strsplit_set(expression ? expression : "", " ()", -1);
    gboolean any = FALSE, all = TRUE, has_or = FALSE, has_and = FALSE;
    for (char **word = words; *word; word++) {
        if (!**word)
            continue;
        if (text_equal(*word, "OR")) {
            has_or = TRUE;
        } else if (text_equal(*word, "AND")) {
            has_and = TRUE;
        } else if (!text_equal(*word, "WITH") && !strstr(*word, "-exception")) {
            any |= license_shareable_id(*word) != NULL;
            all &= license_shareable_id(*word) != NULL;
        }
    }
    return any && (all || (has_or && !has_and));
}

const char *skill_license(const Entry *entry)
{
    const char *own = skill_latest_scan(entry)->license;
    const char *const ranked[] = {
        text_equal(own, LICENSE_PROPRIETARY) ? own : NULL,
        skill_origin(entry)->license,
        own,
        skill_origin(entry)->repo_license,
        json_string_value(entry->signals[SIGNAL_LICENSE].value),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(ranked); i++)
        if (ranked[i])
            return text_equal(ranked[i], "NONE") ? NULL : ranked[i];
    return NULL;
}

/* Findings mask the secrets that they quote, and a download would not. */
static gboolean touches_credentials(const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        if (text_equal(member_text(finding, "category"), "credentials") &&
            text_equal(member_text(finding, "severity"), "high"))
            return TRUE;
    }
    return FALSE;
}

const char *skill_download_obstacle(const Entry *entry)
{
    const LatestScan *scan = skill_latest_scan(entry);
    if (!scan->is_complete)
        return N_("its content has not been scanned in full");
    if (skill_has_finding(entry, SEVERITY_CRITICAL))
        return N_("its scan has a critical finding");
    if (touches_credentials(member_get(scan->stored, "findings")))
        return N_("its scan has a high finding about credentials");
    if (!skill_license(entry))
        return N_("it has no known licence");
    if (!license_allows_sharing(skill_license(entry)))
        return N_("its licence is not one that is known to allow copies");
    if (skill_package_is_misnamed(scan))
        return N_("it has to be scanned again first");
    return scan->package ? NULL : N_("its files cannot be put in a zip archive safely");
}

char *skill_folder_name(const char *name)
{
    g_autofree char *slug = text_slug(name ? name : "");
    if (*slug && g_utf8_strlen(slug, -1) <= MAX_FOLDER_NAME && strlen(slug) <= NAME_MAX / 2)
        return g_steal_pointer(&slug);
    g_autofree char *start =
        g_utf8_substring(slug, 0, MIN(g_utf8_strlen(slug, -1), KEPT_OF_LONG_NAME));
    return g_strdup_printf("%s-%.8s", *start ? start : "skill", digest_text(name ? name : "").hex);
}

gboolean skill_package_is_misnamed(const LatestScan *scan)
{
    g_autofree char *slug = text_slug(scan->name ? scan->name : "");
    return scan->package && !scan->folder &&
           (!*slug || !g_str_is_ascii(slug) || strlen(slug) > MAX_FOLDER_NAME);
}
