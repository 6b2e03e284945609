#include "rules/releases/difference.h"

#include "base/text.h"
#include "base/text_list.h"
#include "rules/register/tool_list.h"

static gboolean is_same_finding(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    return first->severity == second->severity && text_equal(first->rule, second->rule);
}

ReleaseDifference *release_difference(const ReleaseContents *before, const ReleaseContents *after)
{
    ReleaseDifference *difference = g_new(ReleaseDifference, 1);
    *difference =
        (ReleaseDifference){server_text_difference(before->tools, before->instructions,
                                                   after->tools, after->instructions),
                            traits_beyond(after->traits, before->traits),
                            traits_beyond(before->traits, after->traits), g_ptr_array_new()};
    /* A bundler renames files and variables at every build, so only the rule is compared. */
    for (guint i = 0; i < after->findings->len; i++) {
        Finding *finding = after->findings->pdata[i];
        if (finding->severity >= SEVERITY_MEDIUM &&
            !g_ptr_array_find_with_equal_func(before->findings, finding, is_same_finding, NULL))
            g_ptr_array_add(difference->findings, finding);
    }
    return difference;
}

void release_difference_free(ReleaseDifference *difference)
{
    if (!difference)
        return;
    json_decref(difference->tool_changes);
    g_tree_unref(difference->added);
    g_tree_unref(difference->removed);
    g_ptr_array_unref(difference->findings);
    g_free(difference);
}

/* Takes `line`. */
static void add_line(GPtrArray *lines, char *line)
{
    g_ptr_array_add(lines, text_printable(line));
    g_free(line);
}

GPtrArray *release_behaviour_lines(const ReleaseDifference *difference)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (GTreeNode *node = g_tree_node_first(difference->added); node;
         node = g_tree_node_next(node)) {
        const ReleaseTrait *trait = g_tree_node_key(node);
        add_line(lines, g_strdup_printf("+ %s %s (%s:%u)", trait_definitions[trait->kind].noun,
                                        trait->name, trait->file, trait->line));
    }
    for (guint i = 0; i < difference->findings->len; i++) {
        const Finding *finding = difference->findings->pdata[i];
        add_line(lines,
                 g_strdup_printf("+ %s finding: %s (%s:%u)", severity_name(finding->severity),
                                 finding->message, finding->file, finding->line));
    }
    for (GTreeNode *node = g_tree_node_first(difference->removed); node;
         node = g_tree_node_next(node)) {
        const ReleaseTrait *trait = g_tree_node_key(node);
        add_line(lines,
                 g_strdup_printf("- %s %s", trait_definitions[trait->kind].noun, trait->name));
    }
    return lines;
}

GPtrArray *release_difference_lines(const ReleaseDifference *difference)
{
    GPtrArray *lines = release_behaviour_lines(difference);
    for (size_t i = 0; i < json_array_size(difference->tool_changes); i++)
        g_ptr_array_add(lines, tool_change_describe(json_array_get(difference->tool_changes, i)));
    return lines;
}

json_t *release_behaviour_difference_json(const ReleaseDifference *difference)
{
    g_autoptr(GPtrArray) lines = release_behaviour_lines(difference);
    return json_pack("{s:o, s:o, s:o, s:o}", "added", traits_json(difference->added), "removed",
                     traits_json(difference->removed), "findings",
                     findings_json(difference->findings), "lines", json_of_texts(lines));
}
