#include "view/export_scores.h"

#include "base/file.h"
#include "base/text.h"
#include "formats/json_stream.h"
#include "formats/text_file.h"
#include "store/entry_store.h"
#include "view/entry_json.h"

#define MAX_AGENT_BYTES ((size_t)16 << 20)

typedef struct {
    const SignedExport *export;
    const char *folder;
    gboolean is_newer;
    gint64 *not_signed;
} Check;

static const char *differing_member(const json_t *shown, const json_t *expected)
{
    static const char *const members[] = {"trust_score", "trust_breakdown", "evidence_grade",
                                          "score", "listing_status"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
        if (!text_equal(digest_json(member_get(shown, members[i])).hex,
                        digest_json(member_get(expected, members[i])).hex))
            return members[i];
    return NULL;
}

static const char *difference_in_own_file(const Check *check, const char *id,
                                          const json_t *expected)
{
    g_autofree char *path = g_strdup_printf("%s/data/agents/%s.json", check->folder, id);
    g_autoptr(GBytes) bytes = file_read(path, MAX_AGENT_BYTES, NULL);
    g_autoptr(json_t) shown =
        bytes ? json_parse(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL)
              : NULL;
    return bytes ? differing_member(shown, expected) : NULL;
}

static gboolean check_agent(json_t *agent, G_GNUC_UNUSED gint64 line, gpointer data, GError **error)
{
    const Check *check = data;
    const char *id = member_text(agent, "slug") ? member_text(agent, "slug") : "";
    g_autoptr(Entry) entry = NULL;
    if (!entry_store_get(check->export->store, id, &entry, error))
        return FALSE;
    g_autoptr(json_t) expected = entry ? entry_hvtracker_document(entry, 0) : NULL;
    const char *difference = entry ? differing_member(agent, expected) : "presence";
    if (!difference)
        difference = difference_in_own_file(check, id, expected);
    /* A withheld document cannot be told from one that was never signed. */
    if (difference && !check->is_newer && (entry || check->export->withheld == 0))
        return fail(error, ERROR_CONFLICT,
                    "entry '%s': its %s in the data files is not what was signed", id, difference);
    *check->not_signed += difference != NULL;
    return TRUE;
}

/* The file's first line has its other members, and opens the list of agents. */
static gint64 stated_position(FILE *file)
{
    char line[4096];
    g_autofree char *closed = g_strconcat(fgets(line, sizeof line, file) ? line : "", "]}", NULL);
    fseek(file, 0, SEEK_SET);
    g_autoptr(json_t) head = json_parse(closed, -1, NULL);
    return member_integer(head, "position", 0);
}

gboolean export_scores_check(const SignedExport *export, const char *folder, gint64 *not_signed,
                             GError **error)
{
    *not_signed = 0;
    g_autofree char *path = g_build_filename(folder, "data", "latest.json", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return TRUE;
    g_autoptr(FILE) file = text_file_open(path, error);
    if (!file)
        return FALSE;
    gboolean is_newer =
        stated_position(file) > member_integer(export->manifest, "position", 0) ||
        export->recomputed + export->withheld < member_integer(export->manifest, "entry_count", 0);
    Check check = {export, folder, is_newer, not_signed};
    return json_stream_each(file, (const char *const[]){"agents", NULL}, check_agent, &check,
                            error);
}
