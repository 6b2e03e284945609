#include "view/company/queues.h"

#include "app/lookup/lookup.h"
#include "app/paging.h"
#include "store/company/request_store.h"
#include "view/company/assessment.h"

gboolean requests_count(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count, GError **error)
{
    return request_store_count_open(app->store, count, error);
}

/* A target that has lost its meaning, as an id can, must not keep the others from being shown. */
static gboolean assess(App *app, json_t *item, const json_t *inspection, GError **error)
{
    g_autoptr(GError) cause = NULL;
    json_t *assessment = assessment_of(app, member_text(item, "name"), inspection, &cause);
    if (!assessment && error_code(cause) != ERROR_INPUT) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    member_set_text(item, "id", member_text(assessment, "id"));
    member_set(item, "assessment", assessment);
    return TRUE;
}

json_t *requests_page(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor, int limit,
                      GError **error)
{
    gint64 after = 0;
    g_autoptr(json_t) open = paging_read_number(cursor, &after, error)
                                 ? request_store_page(app->store, FALSE, after, limit + 1, error)
                                 : NULL;
    g_autoptr(json_t) page = open ? paging_cut("items", open, limit, "number") : NULL;
    json_t *item;
    size_t i;
    json_array_foreach(member_get(page, "items"), i, item) {
        g_autoptr(json_t) whole = NULL;
        json_object_del(item, "inspection");
        json_object_set(item, "name", member_get(item, "target"));
        json_object_set(item, "request", member_get(item, "number"));
        if (!request_store_get(app->store, member_integer(item, "number", 0), &whole, error) ||
            !assess(app, item, member_get(whole, "inspection"), error))
            return NULL;
    }
    return g_steal_pointer(&page);
}

gboolean outdated_count(App *app, G_GNUC_UNUSED const Queue *queue, gint64 *count, GError **error)
{
    /* The console must open when the policy is faulty, since it tells so and mends it. */
    g_autoptr(Policy) policy = lookup_policy(app, NULL);
    g_autoptr(json_t) outdated = policy ? allowances_outdated(app, error) : json_array();
    *count = (gint64)json_array_size(outdated);
    return outdated != NULL;
}

json_t *outdated_page(App *app, G_GNUC_UNUSED const Queue *queue, const char *cursor, int limit,
                      GError **error)
{
    gint64 after = 0;
    g_autoptr(json_t) outdated =
        paging_read_number(cursor, &after, error) ? allowances_outdated(app, error) : NULL;
    while (member_integer(json_array_get(outdated, 0), "number", G_MAXINT64) <= after &&
           json_array_size(outdated) > 0)
        json_array_remove(outdated, 0);
    g_autoptr(json_t) page = outdated ? paging_cut("items", outdated, limit, "number") : NULL;
    for (size_t i = 0; i < json_array_size(member_get(page, "items")); i++)
        if (!assess(app, json_array_get(member_get(page, "items"), i), NULL, error))
            return NULL;
    return g_steal_pointer(&page);
}
