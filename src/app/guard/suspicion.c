#include "app/guard/suspicion.h"

#include "base/text.h"
#include "scan/tools/poisoning.h"

#include <string.h>

enum {
    PLACE_PART_CHARACTERS = 64
};

/* `*is_cut` says that there may be more of them. */
static GPtrArray *scan(const Scanner *scanner, const json_t *accepted, const json_t *list,
                       gboolean *is_cut)
{
    g_autoptr(GPtrArray) findings = findings_new();
    if (!scanner || !poisoning_scan(scanner, list, findings))
        return NULL;
    *is_cut = findings->len >= POISONING_MAX_FINDINGS &&
              ((const Finding *)findings->pdata[findings->len - 1])->severity >= SEVERITY_HIGH;
    for (guint i = findings->len; i-- > 0;) {
        const Finding *finding = findings->pdata[i];
        g_autofree char *placed = g_strjoin(" ", finding->rule, finding->file, NULL);
        if (finding->severity < SEVERITY_HIGH || finding->waiver ||
            json_list_has(accepted, finding->rule) || json_list_has(accepted, placed))
            g_ptr_array_remove_index(findings, i);
    }
    return *is_cut && findings->len == 0 ? NULL : g_steal_pointer(&findings);
}

GPtrArray *grave_findings(const Scanner *scanner, const json_t *accepted, const json_t *list)
{
    gboolean is_cut;
    return scan(scanner, accepted, list, &is_cut);
}

Suspicion suspect_instructions(json_t *recipe, const json_t *accepted, const char *text)
{
    g_autoptr(Scanner) scanner = scanner_from_recipe(recipe, NULL);
    g_autoptr(json_t) list = json_pack("{s:s}", "instructions", text);
    g_autoptr(GPtrArray) findings = grave_findings(scanner, accepted, list);
    return !findings ? SUSPICION_UNSCANNED : findings->len ? SUSPICION_POISONED : SUSPICION_NONE;
}

static gboolean is_about(const Finding *finding, const char *place)
{
    return g_str_has_prefix(finding->file, place) && strchr("/", finding->file[strlen(place)]);
}

static gboolean has_finding(const GPtrArray *findings, const json_t *tool, gboolean *are_placed)
{
    g_autofree char *shortened = text_shorten(member_text(tool, "name"), PLACE_PART_CHARACTERS);
    g_autofree char *name = text_printable(shortened);
    g_autofree char *place = g_strconcat("tools/", name, NULL);
    gboolean has_one = FALSE;
    for (guint i = 0; i < findings->len; i++)
        if (is_about(findings->pdata[i], place))
            has_one = are_placed[i] = TRUE;
    return has_one;
}

/* Scans the tools that are still unsuspected. TRUE when that has settled them all. */
static gboolean scan_the_rest(const Scanner *scanner, const json_t *accepted, json_t *tools,
                              Suspicion *suspicions)
{
    g_autoptr(json_t) list = json_pack("{s:[]}", "tools");
    for (size_t i = 0; i < json_array_size(tools); i++)
        if (suspicions[i] == SUSPICION_NONE)
            json_array_append(member_get(list, "tools"), json_array_get(tools, i));
    gboolean is_cut = FALSE;
    g_autoptr(GPtrArray) findings = scan(scanner, accepted, list, &is_cut);
    gboolean are_placed[POISONING_MAX_FINDINGS] = {0};
    for (size_t i = 0; findings && i < json_array_size(tools); i++)
        if (suspicions[i] == SUSPICION_NONE &&
            has_finding(findings, json_array_get(tools, i), are_placed))
            suspicions[i] = SUSPICION_POISONED;

    gboolean is_of_all = !findings;
    for (guint i = 0; findings && i < findings->len; i++)
        is_of_all |= !are_placed[i];
    for (size_t i = 0; is_of_all && i < json_array_size(tools); i++)
        if (suspicions[i] == SUSPICION_NONE)
            suspicions[i] = findings ? SUSPICION_POISONED : SUSPICION_UNSCANNED;
    return is_of_all || !is_cut;
}

GArray *suspect_tools(json_t *recipe, const json_t *accepted, json_t *tools)
{
    g_autoptr(Scanner) scanner = scanner_from_recipe(recipe, NULL);
    GArray *suspicions = g_array_new(FALSE, TRUE, sizeof(Suspicion));
    g_array_set_size(suspicions, (guint)json_array_size(tools));
    for (guint i = 0; i < suspicions->len; i++)
        if (!member_text(json_array_get(tools, i), "name"))
            g_array_index(suspicions, Suspicion, i) = SUSPICION_UNSCANNED;
    /* A flood of findings in one tool must not hide those in another. */
    while (!scan_the_rest(scanner, accepted, tools, (Suspicion *)suspicions->data))
        continue;
    return suspicions;
}
