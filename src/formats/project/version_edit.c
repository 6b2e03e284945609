/* The file may be JSON, TOML or YAML, with comments. So each place that spells the package's name
 * is edited on trial, and the edit is kept if the file then declares just what was meant. */
#include "formats/project/version_edit.h"

#include "base/text.h"
#include "formats/project/configured.h"

#include <string.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    MAX_TRIALS = 200
};

typedef struct {
    const ClientFile *row;
    const char *path, *label;
    const Package *asked;
    const char *version;
} Edit;

static gboolean is_meant(const Edit *edit, const Package *package)
{
    const char *exact = package_exact_version(package);
    return package->ecosystem == edit->asked->ecosystem &&
           text_equal(package->name, edit->asked->name) &&
           (exact ? text_equal(exact, edit->version)
                  : text_equal(package->version, edit->asked->version));
}

/* All that the text declares and launches, but for the meant version. `*floating` counts the
 * launches that lack it. NULL when the text cannot be read. */
static char *outline(const Edit *edit, const char *text, guint *floating)
{
    text += g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    g_autoptr(Declarations) all = declarations_read(edit->row, edit->path, text, NULL);
    if (!all)
        return NULL;
    GString *out = g_string_new(NULL);
    for (guint i = 0; i < all->items->len; i++) {
        const Declaration *each = all->items->pdata[i];
        Configured *configured =
            configured_read(each->config, each->kind == ITEM_SERVER,
                            &(CommandFolders){MARK_ROOT, MARK_ROOT, MARK_ROOT});
        g_string_append_printf(out, "\n%s", each->name);
        for (guint j = 0; j < configured->launch->packages->len; j++) {
            const Package *package = configured->launch->packages->pdata[j];
            gboolean is_edited = text_equal(each->label, edit->label) && is_meant(edit, package);
            *floating += is_edited && !package_exact_version(package) ? 1 : 0;
            g_string_append_printf(out, " %s[%s]%s", package->name,
                                   package->extras ? package->extras : "",
                                   is_edited ? "" : package->version);
        }
        configured_free(configured);
    }
    return g_string_free(out, FALSE);
}

/* The end of the name, and then the version that is to be replaced. */
static GRegex *spelling_of(const Package *package)
{
    const char *slash = strrchr(package->name, '/');
    g_autofree char *escaped = g_regex_escape_string(slash ? slash + 1 : package->name, -1);
    g_autoptr(GString) pattern = g_string_new(escaped);
    if (package->ecosystem == PACKAGE_PYPI)
        g_string_replace(pattern, "-", "[-_.]+", 0);
    g_string_append(pattern,
                    package->ecosystem == PACKAGE_IMAGE ? "(?::[\\w.-]+)?()(?![\\w./-])"
                    : package->ecosystem == PACKAGE_NPM
                        ? "((?:@[\\w.*^~<>=+-]+)?)(?![\\w./-])"
                        : "(?:\\[[\\w, -]*\\])?((?:@\\w+|(?:,?[<>=!~]=?[\\w.*+]+)*))(?![\\w./-])");
    return g_regex_new(pattern->str, G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
}

gboolean declared_version_write(GString *text, const ClientFile *row, const char *path,
                                const char *label, const Package *asked, const char *version)
{
    Edit edit = {row, path, label, asked, version};
    guint at_first = 0;
    g_autofree char *meant = g_utf8_validate_len(text->str, text->len, NULL)
                                 ? outline(&edit, text->str, &at_first)
                                 : NULL;
    g_autoptr(GRegex) spelling = spelling_of(asked);
    g_autofree char *exact =
        g_strconcat(asked->ecosystem == PACKAGE_PYPI ? "==" : "@", version, NULL);
    guint floating = at_first;
    for (int trial = 0, start = 0, end = 0; meant && floating > 0 && trial < MAX_TRIALS; trial++) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match_full(spelling, text->str, (gssize)text->len, start, 0, &match, NULL))
            break;
        g_match_info_fetch_pos(match, 1, &start, &end);
        g_autofree char *edited =
            g_strdup_printf("%.*s%s%s", start, text->str, exact, text->str + end);
        guint left = 0;
        g_autofree char *found = outline(&edit, edited, &left);
        if (!text_equal(found, meant) || left >= floating)
            continue;
        g_string_assign(text, edited);
        floating = left;
    }
    return floating < at_first;
}
