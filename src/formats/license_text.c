#include "formats/license_text.h"

#include "base/text.h"
#include "rules/skills/package.h"

#include <string.h>

enum {
    MAX_TEXT_BYTES = 64 * 1024,
    OPENING_BYTES = 2000,
    MAX_WORDS_CHARACTERS = 100,
};

gboolean license_is_file_name(const char *name)
{
    g_autofree char *stem = g_ascii_strdown(name, (gssize)strcspn(name, ".-"));
    return !strchr(name, '/') && (text_equal(stem, "license") || text_equal(stem, "licence") ||
                                  text_equal(stem, "copying") || text_equal(stem, "unlicense"));
}

/* Phrases are slugs, so that wrapping, letter case and punctuation make no difference. */
const char *license_from_text(const char *text, size_t length)
{
    /* Riders that take back what a well-known text grants. */
    static const char *const riders[] = {"commons-clause", "may-not-be-redistributed"};
    static const struct {
        const char *phrase, *id;
    } openings[] = {
        {"gnu-affero-general-public-license-version-3", "AGPL-3.0"},
        {"gnu-lesser-general-public-license-version-3", "LGPL-3.0"},
        {"gnu-lesser-general-public-license-version-2-1", "LGPL-2.1"},
        {"gnu-general-public-license-version-3", "GPL-3.0"},
        {"gnu-general-public-license-version-2", "GPL-2.0"},
        {"apache-license-version-2-0", "Apache-2.0"},
        {"mozilla-public-license-version-2-0", "MPL-2.0"},
        {"attribution-noncommercial", LICENSE_CUSTOM},
        {"attribution-sharealike-4-0-international", "CC-BY-SA-4.0"},
        {"attribution-4-0-international", "CC-BY-4.0"},
        {"cc0-1-0-universal", "CC0-1.0"},
        {"to-deal-in-the-software-without-restriction", "MIT"},
        {"may-be-used-to-endorse-or-promote-products", "BSD-3-Clause"},
        {"redistribution-and-use-in-source-and-binary-forms", "BSD-2-Clause"},
        {"for-any-purpose-with-or-without-fee-is-hereby-granted", "ISC"},
        {"free-and-unencumbered-software-released-into-the-public-domain", "Unlicense"},
        {"all-rights-reserved", LICENSE_PROPRIETARY},
        {"proprietary", LICENSE_PROPRIETARY},
    };
    g_autofree char *valid =
        g_utf8_make_valid(length ? text : "", (gssize)MIN(length, MAX_TEXT_BYTES));
    g_autofree char *slug = text_slug(valid);
    for (size_t i = 0; i < G_N_ELEMENTS(riders); i++)
        if (strstr(slug, riders[i]))
            return LICENSE_CUSTOM;
    for (size_t i = 0; i < G_N_ELEMENTS(openings); i++)
        if (g_strstr_len(slug, OPENING_BYTES, openings[i].phrase))
            return openings[i].id;
    return LICENSE_CUSTOM;
}

char *license_from_words(const char *words)
{
    g_autofree char *trimmed = text_trim(words);
    g_autofree char *slug = text_slug(trimmed);
    if (strstr(slug, "proprietary") || strstr(slug, "all-rights-reserved") ||
        text_equal(slug, "unlicensed"))
        return g_strdup(LICENSE_PROPRIETARY);

    g_autoptr(GRegex) filler = g_regex_new(
        "\\b(the|licen[cs]e|version)\\b|[.,;(] *see .*|[.,;](?= |$)", G_REGEX_CASELESS, 0, NULL);
    g_autofree char *bare = g_regex_replace_literal(filler, trimmed, -1, 0, " ", 0, NULL);
    g_auto(GStrv) parts = g_regex_split_simple("\\s+", g_strstrip(bare), 0, 0);
    g_autofree char *joined = g_strjoinv("-", parts);
    if (!license_allows_sharing(trimmed) && license_shareable_id(joined))
        return g_strdup(license_shareable_id(joined));

    const char *id = license_shareable_id(trimmed);
    if (id && strlen(id) == strlen(trimmed))
        return g_strdup(id);
    gboolean points_at_file =
        g_regex_match_simple("\\bLICEN[CS]E\\b|(?i)licen[cs]e\\.(txt|md)", trimmed, 0, 0);
    return !*slug || points_at_file ? NULL : text_shorten(trimmed, MAX_WORDS_CHARACTERS);
}
