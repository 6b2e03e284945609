#include "app/guard/spellings.h"

#include "app/company/user_source.h"
#include "base/text.h"
#include "rules/policy/reason.h"

static void spelling_clear(gpointer data)
{
    Spelling *spelling = data;
    g_free(spelling->own);
    g_free(spelling->bare);
}

static Spelling spelling_of(const App *app, const char *target)
{
    Spelling spelling = {0};
    g_autoptr(Package) package = package_has_scheme(target) ? package_from_text(target) : NULL;
    g_autoptr(Package) placed =
        package ? package_from_user_source(app, package, &spelling.may_be_public) : NULL;
    spelling.own = placed ? package_purl_as_asked(placed) : g_strdup(target);
    if (placed) {
        spelling.bare = g_strdup(target);
    } else if (package && package->registry) {
        g_clear_pointer(&package->registry, g_free);
        spelling.bare = package_purl_as_asked(package);
    }
    return spelling;
}

GArray *spellings_of(const App *app, const json_t *targets)
{
    GArray *spellings = g_array_new(FALSE, FALSE, sizeof(Spelling));
    g_array_set_clear_func(spellings, spelling_clear);
    for (size_t i = 0; i < json_array_size(targets); i++) {
        Spelling spelling = spelling_of(app, json_string_value(json_array_get(targets, i)));
        g_array_append_val(spellings, spelling);
    }
    return spellings;
}

json_t *spellings_targets(const GArray *spellings)
{
    json_t *targets = json_array();
    for (guint i = 0; i < spellings->len; i++) {
        const Spelling *spelling = &g_array_index(spellings, Spelling, i);
        json_array_append_new(targets, json_text(spelling->own));
        if (spelling->bare)
            json_array_append_new(targets, json_text(spelling->bare));
    }
    return targets;
}

static gboolean is_refused_as(const json_t *answer, Why why)
{
    return text_equal(member_text(answer, "code"), why_definitions[why].code);
}

/* An allowance of the private package sets it apart from a stranger's of the same name. A block of
 * the bare name is in its own answer already. */
static json_t *answer_that_holds(const Spelling *spelling, json_t *own, json_t *bare)
{
    if (spelling->may_be_public && !member_is_true(own, "is_known"))
        return bare;
    return member_get(own, "refusal") || member_is_true(own, "is_allowed") ||
                   !member_get(bare, "refusal") || is_refused_as(bare, WHY_NOT_ALLOWED)
               ? own
               : bare;
}

json_t *spellings_choose(const GArray *spellings, const json_t *answers)
{
    json_t *chosen = json_array();
    size_t next = 0;
    for (guint i = 0; i < spellings->len; i++) {
        const Spelling *spelling = &g_array_index(spellings, Spelling, i);
        json_t *answer = json_array_get(answers, next++);
        if (spelling->bare)
            answer = answer_that_holds(spelling, answer, json_array_get(answers, next++));
        json_array_append(chosen, answer);
    }
    return chosen;
}
