#include "rules/policy/target.h"

#include "base/text.h"
#include "record/package.h"
#include "record/repo.h"
#include "rules/identity.h"
#include "rules/skills/skill_state.h"

#include <string.h>

#define MAX_TARGET_BYTES 2048
#define DIGEST_DIGITS 64

/* What follows `prefix`, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    return g_ascii_strncasecmp(text, prefix, length) == 0 ? text + length : NULL;
}

static char *digest_in(const char *text)
{
    const char *digits = after(text, "digest:") ? after(text, "digest:") : text;
    digits = after(digits, "sha256:") ? after(digits, "sha256:") : digits;
    gboolean is_digest = strlen(digits) == DIGEST_DIGITS &&
                         strspn(digits, "0123456789abcdefABCDEF") == DIGEST_DIGITS;
    return is_digest ? g_ascii_strdown(digits, -1) : NULL;
}

/* Takes `package`. */
static void read_package(LookupTarget *target, Package *package)
{
    static const Clue clues[] = {
        [PACKAGE_NPM] = CLUE_NPM, [PACKAGE_PYPI] = CLUE_PYPI, [PACKAGE_IMAGE] = CLUE_IMAGE};
    if (!package)
        return;
    target->values[clues[package->ecosystem]] = g_strdup(package->name);
    target->packages[clues[package->ecosystem]] = package;
}

static void read_purl(LookupTarget *target, const char *text)
{
    read_package(target, package_from_purl(text));
    const char *purl = after(text, "pkg:");
    purl += strspn(purl, "/");
    g_autofree char *path = g_uri_unescape_segment(purl, purl + strcspn(purl, "@?#"), NULL);
    if (path && g_utf8_validate(path, -1, NULL) && after(path, "github/"))
        target->values[CLUE_REPO] = repo_parse(after(path, "github/"), NULL);
}

/* The first group of `pattern` in `text`, or NULL. The caller frees. */
static char *captured(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(regex, text, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

/* /package/NAME/v/VERSION is how npm's site shows a package, and /project/NAME/VERSION how PyPI's
 * does. */
static void read_page(LookupTarget *target, const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new("^https?://[^/]+/(?|(package)/((?:@[^/]+/)?[^/@?#]+)(?:/v/([^/"
                    "?#]+))?|(project)/([^/?#]+)(?:/([^/?#]+))?)/?(?:[?#]|$)",
                    0, 0, NULL);
    g_autofree char *plain = g_uri_unescape_string(text, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!plain || !g_utf8_validate(plain, -1, NULL) || !g_regex_match(regex, plain, 0, &match))
        return;
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    g_autofree char *named = g_strconcat(parts[2], parts[3] ? "@" : NULL, parts[3], NULL);
    read_package(
        target, package_parse(text_equal(parts[1], "package") ? PACKAGE_NPM : PACKAGE_PYPI, named));
    target->is_page = TRUE;
}

static void read_address(LookupTarget *target, const char *text)
{
    if (strstr(text, "/package/") || strstr(text, "/project/"))
        read_page(target, text);
    const char *host = strstr(text, "://") ? strstr(text, "://") + strlen("://") : text;
    const char *user_end = g_strrstr_len(host, (gssize)strcspn(host, "/?#"), "@");
    target->values[CLUE_URL] = g_strconcat("https://", user_end ? user_end + 1 : host, NULL);
    /* pip names a revision after the repository. */
    const char *revision = strstr(text, ".git@");
    g_autofree char *address =
        revision ? g_strndup(text, (gsize)(revision - text)) : g_strdup(text);
    const char *repo = target->values[CLUE_REPO] = repo_parse(address, NULL);
    g_autofree char *folder =
        repo ? captured("/(?:tree|blob)/[^/]+/([^?#]+?)(?:/SKILL\\.md)?/*(?:[?#]|$)", text) : NULL;
    g_autofree char *path = folder ? g_uri_unescape_string(folder, NULL) : NULL;
    target->is_within_repo = folder && !text_equal(folder, "SKILL.md");
    if (path && g_utf8_validate(path, -1, NULL))
        target->values[CLUE_IDENTITY] = skill_identity_in_repo(repo, path);
}

static void read_name(LookupTarget *target, const char *text)
{
    target->values[CLUE_ID] = g_utf8_strdown(text, -1);
    read_package(target, package_parse(PACKAGE_NPM, text));
    if (*text == '@')
        return;
    if (strchr(text, '/')) {
        target->values[CLUE_IDENTITY] = g_strconcat("mcp:", text, NULL);
        read_package(target, package_parse(PACKAGE_IMAGE, text));
    } else {
        read_package(target, package_parse(PACKAGE_PYPI, text));
    }
    /* owner/name, or an address without its scheme. */
    if (!strpbrk(text, "/.") || strchr(text, ' '))
        return;
    target->values[CLUE_URL] = g_strdup(text);
    target->values[CLUE_REPO] = repo_parse(text, NULL);
}

static void read_target(LookupTarget *target, const char *text)
{
    target->values[CLUE_DIGEST] = digest_in(text);
    if (target->values[CLUE_DIGEST])
        target->values[CLUE_ID] = g_ascii_strdown(text, -1);
    else if (after(text, "id:"))
        target->values[CLUE_ID] = g_utf8_strdown(after(text, "id:"), -1);
    else if (after(text, "pkg:"))
        read_purl(target, text);
    else if (package_has_scheme(text))
        read_package(target, package_from_text(text));
    else if (strstr(text, "://") || after(text, "git@") || after(text, "github:") ||
             after(text, "github.com/"))
        read_address(target, text);
    else
        read_name(target, text);
}

LookupTarget *lookup_target_parse(const char *text, GError **error)
{
    if (text && !g_utf8_validate(text, -1, NULL))
        return fail_null(error, ERROR_INPUT, "the target is not UTF-8");
    g_autofree char *trimmed = text_trim(text ? text : "");
    if (!*trimmed)
        return fail_null(error, ERROR_INPUT, "give a target: an id, a URL, a package or a digest");
    if (strlen(trimmed) > MAX_TARGET_BYTES)
        return fail_null(error, ERROR_INPUT, "the target is longer than %d bytes",
                         MAX_TARGET_BYTES);
    LookupTarget *target = g_new0(LookupTarget, 1);
    read_target(target, trimmed);
    return target;
}

void lookup_target_free(LookupTarget *target)
{
    for (int clue = 0; target && clue < CLUE_COUNT; clue++) {
        g_free(target->values[clue]);
        package_free(target->packages[clue]);
    }
    g_free(target);
}

static char *key_for_digest(const char *digest)
{
    return g_strconcat("digest:", digest, NULL);
}

char *lookup_target_key(const LookupTarget *target, Clue clue)
{
    static char *(*const makers[CLUE_COUNT])(const char *) = {
        [CLUE_IDENTITY] = key_for_identity, [CLUE_DIGEST] = key_for_digest,
        [CLUE_URL] = key_for_url,           [CLUE_NPM] = key_for_npm,
        [CLUE_PYPI] = key_for_pypi,         [CLUE_IMAGE] = key_for_image,
        [CLUE_REPO] = key_for_repo};
    return makers[clue](target->values[clue]);
}
