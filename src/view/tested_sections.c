/* The operator's verdict, on an entry's page and in the methodology. */
#include "base/translatable.h"
#include "rules/tested.h"
#include "view/sections.h"

static gboolean build_tested(G_GNUC_UNUSED App *app, const Entry *entry, json_t **context,
                             G_GNUC_UNUSED GError **error)
{
    const OperatorTest *test = entry_operator_test(entry);
    if (test) {
        *context = axis_describe(&tested_axis, entry, NULL);
        member_set_text(*context, "meaning", test->verdict->meaning);
    }
    return TRUE;
}

static void explain_tested(const json_t *context, json_t *lines)
{
    lines_add(lines, "Operator tested: %s, by %s on %s", member_text(context, "label"),
              member_text(context, "by"), instant_date(member_instant(context, "tested_at")).text);
    lines_add(lines, "%s", member_text(context, "meaning"));
    if (member_text(context, "notes"))
        lines_add(lines, "%s", member_text(context, "notes"));
}

const EntrySection tested_section = {
    .name = "operator_tested",
    .order = 35,
    .template_name = "entry-tested",
    .build = build_tested,
    .explain = explain_tested,
};

static json_t *build_tested_method(G_GNUC_UNUSED App *app)
{
    json_t *verdicts = json_array();
    for (const TestedVerdict *verdict = tested_verdicts; verdict->name; verdict++)
        json_array_append_new(verdicts, json_pack("{s:s, s:s, s:s}", "name", verdict->name, "label",
                                                  verdict->label, "meaning", verdict->meaning));
    return json_pack("{s:o}", "verdicts", verdicts);
}

const MethodSection tested_method = {"operator-tested", N_("Operator tested"), 35, "method-tested",
                                     build_tested_method};
