#include "app/guard/review.h"

#include "app/guard/memory.h"
#include "app/guard/suspicion.h"
#include "app/register/inspection.h"
#include "base/text.h"

static json_t *read_seen(const App *app, const char *id, GError **error)
{
    g_auto(GStrv) ids = guard_memory_ids(app, MEMORY_SEEN);
    json_t *seen = NULL;
    if (!g_strv_contains((const char *const *)ids, id))
        return fail_null(error, ERROR_NOT_FOUND,
                         "nothing of a server '%s' is withheld; `assay guard review` lists them",
                         id);
    return guard_memory_read(app, id, MEMORY_SEEN, &seen, error) ? seen : NULL;
}

json_t *guard_review(const App *app, const char *id, GError **error)
{
    g_autoptr(json_t) seen = read_seen(app, id, error);
    g_autoptr(Scanner) scanner = seen ? scanner_new(app->settings, app_now(app), error) : NULL;
    if (!scanner)
        return NULL;
    g_autoptr(GPtrArray) findings = grave_findings(scanner, member_get(seen, "accepted"), seen);
    g_autofree char *path = guard_memory_path(app, id, MEMORY_SEEN);
    json_t *review = json_pack("{s:s, s:o, s:o, s:o?}", "id", id, "file", json_text(path),
                               "changes", inspection_difference(member_get(seen, "approved"), seen),
                               "findings", findings ? findings_json(findings) : NULL);
    const char *const copied[] = {"program", "at", "source", "origin"};
    for (size_t i = 0; i < G_N_ELEMENTS(copied); i++)
        member_set(review, copied[i], json_or_null(member_get(seen, copied[i])));
    return review;
}

gboolean guard_accept(const App *app, const char *id, GError **error)
{
    g_autoptr(json_t) seen = read_seen(app, id, error);
    if (!seen)
        return FALSE;
    if (!text_equal(member_text(seen, "source"), approval_source_names[APPROVED_BY_MEMORY]))
        return fail(error, ERROR_CONFLICT,
                    "its approved list comes from %s, so it must be approved there; `assay guard "
                    "review %s` says how",
                    member_text(seen, "origin"), id);
    g_autoptr(Approval) approval = approval_new(APPROVED_BY_MEMORY, NULL, seen);
    g_autoptr(json_t) list = approval_list(approval);
    return guard_memory_write(app, id, MEMORY_FIRST, list, error) &&
           guard_memory_write(app, id, MEMORY_SEEN, NULL, error);
}
