#include "app/gate/changes.h"

#include "app/gate/file_sets.h"
#include "app/register/inspection.h"
#include "base/text.h"
#include "base/visible_text.h"
#include "base/word_diff.h"
#include "formats/project/document.h"
#include "rules/gate/passages.h"
#include "rules/register/tool_list.h"

#include <string.h>

static char *masked_text(const Project *project, const char *text, size_t length)
{
    g_autofree char *whole = g_strndup(text ? text : "", length);
    g_autofree char *scrubbed = secrets_scrub_text(project->secrets, whole);
    return secrets_mask_text(project->secrets, scrubbed);
}

static void show_words(const Project *project, Change *change, GBytes *before, GBytes *after)
{
    g_autofree char *was =
        masked_text(project, g_bytes_get_data(before, NULL), g_bytes_get_size(before));
    g_autofree char *now =
        masked_text(project, g_bytes_get_data(after, NULL), g_bytes_get_size(after));
    g_autoptr(GArray) spans = word_diff(was, now);
    g_auto(GStrv) lines = word_diff_lines(spans);
    for (char **line = lines; *line; line++)
        g_ptr_array_add(change->lines, g_strconcat("line ", *line, NULL));
    if (!*lines)
        g_ptr_array_add(
            change->lines,
            g_strdup("what differs may be a secret, so it is not shown; read it in the file"));
}

/* Without the old text, each passage that differs is shown as it now reads. */
static void show_passages(const Project *project, Change *change, const char *hashes, GBytes *after)
{
    size_t length;
    const char *text = g_bytes_get_data(after, &length);
    g_autoptr(GArray) passages = passages_changed(hashes, text, length);
    for (guint i = 0; i < passages->len; i++) {
        const Passage *passage = &g_array_index(passages, Passage, i);
        g_autofree char *masked =
            masked_text(project, text ? text + passage->start : NULL, passage->length);
        g_auto(GStrv) lines = g_strsplit(masked, "\n", -1);
        for (guint j = 0; lines[j]; j++) {
            g_autofree char *shown = visible_text(lines[j], strlen(lines[j]), SPACES_PLAIN);
            if (*shown)
                g_ptr_array_add(change->lines,
                                g_strdup_printf("line %u now reads: %s", passage->line + j, shown));
        }
        if (passage->length == 0)
            g_ptr_array_add(change->lines, g_strdup("text was removed at its end"));
    }
}

static void show_file(const Gate *gate, Change *change, const char *folder)
{
    const Project *project = gate->project;
    const char *was = json_string_value(change->before);
    g_autofree char *path =
        *change->path == '/' ? g_strdup(change->path + 1) : path_join(folder, change->path);
    g_autoptr(GBytes) after = change->after ? project_file_content(project, path) : NULL;
    if (!after || (g_bytes_get_size(after) > 0 &&
                   memchr(g_bytes_get_data(after, NULL), '\0', g_bytes_get_size(after))))
        return;
    if (document_syntax_of(path) == DOCUMENT_ASSIGNMENTS) {
        g_ptr_array_add(change->lines, g_strdup("its values may be secrets, and are not shown"));
        return;
    }
    g_autoptr(GBytes) before = was && project->tree->checkout
                                   ? checkout_earlier_text(project->tree->checkout, path, was)
                                   : NULL;
    const char *hashes = was ? g_tree_lookup(gate->lock->passages, was) : NULL;
    if (before)
        show_words(project, change, before, after);
    else
        show_passages(project, change, hashes ? hashes : "", after);
}

static void add_files(GTree *all, GTree *more)
{
    for (GTreeNode *node = more ? g_tree_node_first(more) : NULL; node;
         node = g_tree_node_next(node))
        g_tree_insert(all, g_strdup(g_tree_node_key(node)), g_strdup(g_tree_node_value(node)));
}

/* A file that is also pinned by itself has been told already. */
static void folder_changes(const Gate *gate, const Use *use, const Pin *pinned, GPtrArray *changes)
{
    g_autoptr(GPtrArray) folders = changes_new();
    files_difference(pinned->folders, use->pin->folders, folders);
    g_autoptr(GTree) before = digests_new(), after = digests_new();
    for (guint i = 0; i < folders->len; i++) {
        const Change *folder = folders->pdata[i];
        g_autofree char *shown = text_printable(folder->path);
        Change *change = changes_add(
            changes, folder->path, folder->before, folder->after,
            g_strdup_printf("%s folder %s, which is pinned whole", change_verb(folder), shown));
        g_autofree char *script = text_printable(use->lost_in ? use->lost_in : "its command");
        if (folder->after && use->kind != ITEM_PLUGIN)
            g_ptr_array_add(
                change->lines,
                g_strdup_printf("what %s runs could not be followed file by file", script));
        if (!folder->before || !folder->after)
            continue;
        add_files(before, g_tree_lookup(gate->lock->folders, json_string_value(folder->before)));
        for (guint j = 0; j < use->file_sets->len; j++) {
            const FileSet *set = use->file_sets->pdata[j];
            if (set->folder && text_equal(set->digest.hex, json_string_value(folder->after)))
                add_files(after, set->digests);
        }
    }
    for (GTreeNode *node = g_tree_node_first(use->pin->files); node;
         node = g_tree_node_next(node)) {
        g_tree_remove(before, g_tree_node_key(node));
        g_tree_remove(after, g_tree_node_key(node));
    }
    files_difference(before, after, changes);
}

/* An earlier format may hold a password that is now masked, and that no report may repeat. */
static Pin masked_again(const Gate *gate, const Use *use, const Pin *pinned)
{
    Pin copy = *pinned;
    copy.config = pinned->format < PIN_FORMAT && pinned->config
                      ? secrets_mask_config(gate->project->secrets, use->name, "", pinned->config)
                      : json_incref(pinned->config);
    return copy;
}

/* An earlier format also pinned what git ignores. The caller unrefs. */
static GTree *files_that_count(const Gate *gate, const Use *use, const Pin *pinned)
{
    Checkout *checkout = gate->project->tree->checkout;
    if (pinned->format == PIN_FORMAT || use->kind != ITEM_SKILL || !checkout)
        return g_tree_ref(pinned->files);
    g_autofree char *folder = path_parent(use->file);
    GTree *files = digests_new();
    for (GTreeNode *node = g_tree_node_first(pinned->files); node; node = g_tree_node_next(node)) {
        g_autofree char *path = path_join(folder, g_tree_node_key(node));
        if (!checkout_ignores(checkout, path, FALSE))
            g_tree_insert(files, g_strdup(g_tree_node_key(node)),
                          g_strdup(g_tree_node_value(node)));
    }
    return files;
}

void use_changes(const Gate *gate, const Use *use, const Pin *pinned, GPtrArray *changes)
{
    Pin before = masked_again(gate, use, pinned);
    g_autoptr(GTree) files = before.files = files_that_count(gate, use, pinned);
    pin_difference(&before, use->pin, changes);
    json_decref(before.config);
    guint own = changes->len;
    folder_changes(gate, use, pinned, changes);
    g_autofree char *folder = use->kind == ITEM_SKILL ? path_parent(use->file) : g_strdup("");
    for (guint i = 0; i < changes->len; i++) {
        Change *change = changes->pdata[i];
        /* What an earlier format did not pin is not new, and would fill the report. */
        if (change->is_file && (change->before || pinned->format == PIN_FORMAT))
            show_file(gate, change, i < own ? folder : "");
    }
    if (changes->len > 0)
        behaviour_difference(pinned, use->pin, changes);
}

static json_t *listing_of(const Pin *pin)
{
    return json_pack("{sO* ss*}", "tools", pin->tools, "instructions", pin->instructions);
}

void tool_changes(const Pin *before, const Pin *after, GPtrArray *changes)
{
    g_autoptr(json_t) was = listing_of(before), now = listing_of(after);
    g_autoptr(json_t) differences = inspection_difference(was, now);
    json_t *each;
    size_t i;
    json_array_foreach(differences, i, each) {
        g_autofree char *text = tool_change_describe(each);
        Change *change = changes_add(changes, member_text(each, "path"), member_get(each, "before"),
                                     member_get(each, "after"), g_strconcat("tool ", text, NULL));
        change->tool = g_strdup(member_text(each, "tool"));
    }
}

void digest_change(const char *before, const char *after, const char *text, GPtrArray *changes)
{
    if (!before || !after || text_equal(before, after))
        return;
    g_autoptr(json_t) was = json_text(before), now = json_text(after);
    changes_add(changes, "digest", was, now, g_strdup(text));
}
