#include "view/admin/forms.h"

#include "app/admin/disputes.h"
#include "app/admin/fields.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/tested.h"
#include "view/difference.h"

static const char *label_of(const char *name)
{
    static const char *const labels[][2] = {
        {"details", N_("Its name, description or links are wrong")},
        {"evidence", N_("A score, warning or check rests on wrong evidence")},
        {"finding", N_("A security finding or rating is wrong")},
        {"review", N_("The review is wrong")},
        {"ownership", N_("It passes itself off as another project")},
        {"removal", N_("Its maintainers want it removed")},
        {"other", N_("Something else")},
        {DISPUTE_OPEN, N_("Waiting for an operator")},
        {DISPUTE_UPHELD, N_("Upheld")},
        {DISPUTE_DECLINED, N_("Declined")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (text_equal(name, labels[i][0]))
            return labels[i][1];
    return name;
}

static void add_option(json_t *options, const char *value, const char *label, const char *chosen)
{
    json_array_append_new(options, json_pack("{s:s, s:s, s:b}", "value", value, "label", label,
                                             "is_chosen", text_equal(value, chosen)));
}

json_t *forms_state_options(const char *chosen)
{
    json_t *options = json_array();
    for (int state = 0; state < STATE_COUNT; state++)
        add_option(options, state_name((State)state), state_name((State)state), chosen);
    return options;
}

json_t *forms_kind_options(const char *chosen)
{
    json_t *options = json_array();
    add_option(options, KIND_AGENT, N_("Agents"), chosen);
    add_option(options, KIND_MCP, N_("MCP servers"), chosen);
    add_option(options, KIND_SKILL, N_("Skills"), chosen);
    return options;
}

json_t *forms_topic_options(const char *chosen)
{
    json_t *options = json_array();
    for (const char *const *topic = dispute_topics; *topic; topic++)
        add_option(options, *topic, label_of(*topic), chosen);
    return options;
}

static json_t *buttons_for(const json_t *moves)
{
    static const struct {
        const char *label, *style;
    } looks[STATE_COUNT] = {
        [STATE_CANDIDATE] = {N_("Make it a candidate"), ""},
        [STATE_LISTED] = {N_("List it"), ""},
        [STATE_VERIFIED] = {N_("Mark it verified"), "quiet"},
        [STATE_LEGACY] = {N_("Move it to legacy"), "quiet"},
        [STATE_DELISTED] = {N_("Delist it"), "danger"},
        [STATE_REJECTED] = {N_("Reject it"), "danger"},
    };
    json_t *buttons = json_array();
    for (int state = 0; state < STATE_COUNT; state++)
        if (json_list_has(moves, state_name((State)state)))
            json_array_append_new(
                buttons, json_pack("{s:s, s:s, s:s}", "value", state_name((State)state), "label",
                                   looks[state].label, "style", looks[state].style));
    return buttons;
}

static void replace_with_text(json_t *object, const char *key)
{
    g_autofree char *text =
        member_get(object, key) ? field_value_text(member_get(object, key)) : NULL;
    member_set_text(object, key, text);
}

void forms_dress_item(json_t *item)
{
    if (member_get(item, "moves")) {
        member_set(item, "buttons", buttons_for(member_get(item, "moves")));
        member_set(item, "can_move", json_boolean(json_array_size(member_get(item, "moves"))));
    }
    if (member_get(item, "topic")) {
        member_set_text(item, "topic_label", label_of(member_text(item, "topic")));
        member_set_text(item, "status_label", label_of(member_text(item, "status")));
    }
    size_t i;
    json_t *change;
    json_array_foreach(member_get(item, "changes"), i, change) {
        replace_with_text(change, "from");
        replace_with_text(change, "to");
        g_autoptr(GArray) spans = word_diff(member_text(change, "from"), member_text(change, "to"));
        member_set(change, "difference", difference_context(spans));
    }
}

static json_t *claim_list(json_t *claims)
{
    json_t *list = json_array();
    const char *field;
    json_t *value;
    json_object_foreach(claims, field, value) {
        g_autofree char *text = field_value_text(value);
        g_autofree char *shown = text_shorten(text, LONGEST_FIELD_TEXT);
        json_array_append_new(list, json_pack("{s:s, s:s, s:b}", "field", field, "text", shown,
                                              "is_url", text_is_web_url(text)));
    }
    return list;
}

void forms_dress_dossier(json_t *dossier)
{
    forms_dress_item(dossier);
    forms_dress_item(member_get(dossier, "update"));
    size_t i;
    json_t *dispute;
    json_array_foreach(member_get(dossier, "disputes"), i, dispute) {
        forms_dress_item(dispute);
    }
    gboolean has_attestations = member_is_true(dossier, "public");
    json_t *review;
    json_array_foreach(member_get(dossier, "reviews"), i, review) {
        has_attestations |= !member_is_true(review, "imported");
    }
    member_set(dossier, "has_attestations", json_boolean(has_attestations));

    json_t *verdicts = json_array();
    for (const TestedVerdict *verdict = tested_verdicts; verdict->name; verdict++)
        add_option(verdicts, verdict->name, verdict->label, NULL);
    member_set(dossier, "verdicts", verdicts);
    member_set(dossier, "claim_list", claim_list(member_get(dossier, "claims")));
}

void forms_dress_keys(json_t *history)
{
    const json_t *keys = member_get(history, "keys");
    size_t i;
    json_t *key;
    json_array_foreach(keys, i, key) {
        member_set(
            key, "revocation",
            json_or_null(member_get(member_get(history, "revoked_keys"), member_text(key, "id"))));
        member_set(key, "is_former",
                   json_boolean(!json_same(member_get(key, "id"), member_get(history, "current"))));
    }
}
