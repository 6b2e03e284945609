#include "view/admin/log_lines.h"

#include "app/admin/action.h"
#include "base/text.h"
#include "base/translatable.h"
#include "store/entry_store.h"

static const char *wording_of(const char *name)
{
    static const char *const wordings[][2] = {
        {"sign-in", N_("Sign in")},
        {"sign-out", N_("Sign out")},
        {"operators-add", N_("Make a token")},
        {"operators-revoke", N_("Revoke a token")},
        {"command", N_("at the command line")},
        {"console", N_("in the console")},
        {"script", N_("by script")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wordings); i++)
        if (text_equal(name, wordings[i][0]))
            return wordings[i][1];
    return name;
}

gboolean log_lines_explain(App *app, json_t *lines, GError **error)
{
    size_t i;
    json_t *line;
    json_array_foreach(lines, i, line) {
        const char *name = member_text(line, "action"), *subject = member_text(line, "subject");
        const Action *action = action_find(name, NULL);
        g_autoptr(Entry) entry = NULL;
        if (action && subject && !entry_store_get(app->store, subject, &entry, error))
            return FALSE;
        member_set_text(line, "label", action ? action->summary : wording_of(name));
        member_set_text(line, "way", wording_of(member_text(line, "via")));
        member_set(line, "is_difference", json_boolean(g_str_has_prefix(name, "policy-")));
        member_set(line, "is_entry", json_boolean(entry != NULL));
    }
    return TRUE;
}
