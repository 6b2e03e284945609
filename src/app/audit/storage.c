#include "app/audit/storage.h"

#include "store/damage.h"
#include "store/derived.h"

gboolean audit_pages(App *app, GError **error)
{
    g_autoptr(GError) fault = NULL;
    if (store_check_pages(app->store, &fault))
        return TRUE;
    if (error_is_damage(fault))
        return fail(error, ERROR_CONFLICT, "its storage: %s", fault->message);
    g_propagate_error(error, g_steal_pointer(&fault));
    return FALSE;
}

gboolean audit_derived_tables(App *app, Store *derived, GError **error)
{
    g_autofree char *differing = NULL;
    if (!derived_tables_compare(app->store, derived, &differing, error))
        return FALSE;
    return !differing ||
           fail(error, ERROR_CONFLICT,
                "the table %s: it is not what the record gives; `assay rebuild` remakes it",
                differing);
}
