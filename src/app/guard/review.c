#include "app/guard/review.h"

#include "app/guard/declared.h"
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

/* Only the registry's operators can approve these. */
static json_t *undeclared_tools(const json_t *seen)
{
    json_t *names = json_array(), *tool;
    size_t i;
    json_array_foreach(member_get(seen, "tools"), i, tool)
        if (text_equal(member_text(seen, "declared_by"),
                       approval_source_names[APPROVED_BY_REGISTRY]) &&
            !declared_list_has(member_get(seen, "declared"), tool))
            json_array_append(names, member_get(tool, "name"));
    return names;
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
    member_set(review, "undeclared", undeclared_tools(seen));
    members_copy(review, seen, "program", "at", "source", "origin");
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
    g_autoptr(json_t) undeclared = undeclared_tools(seen);
    if (json_array_size(undeclared) > 0)
        return fail(error, ERROR_CONFLICT,
                    "it lists tools that the company's allowance has not seen; `assay guard review "
                    "%s` says how to have them approved",
                    id);
    g_autoptr(Approval) approval = approval_new(APPROVED_BY_MEMORY, NULL, seen);
    g_autoptr(json_t) list = approval_list(approval);
    member_set(list, "is_accepted", json_true());
    return guard_memory_write(app, id, MEMORY_FIRST, list, error) &&
           guard_memory_write(app, id, MEMORY_SEEN, NULL, error);
}
