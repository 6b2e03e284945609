#include "rules/submissions/listing.h"

#include "base/text.h"
#include "record/claims.h"
#include "record/state.h"
#include "rules/submissions/domain.h"

#include <string.h>

#define LONGEST_SHOWN 60

static const char *const action_names[ACTION_COUNT] = {"submit", "rerun", "withdraw", "status"};
static const char *const proof_members[] = {"domain", "nonce", "token", "action"};

const char *submission_action_name(SubmissionAction action)
{
    return action_names[action];
}

gboolean submission_action_parse(const json_t *given, SubmissionAction *action, GError **error)
{
    int position =
        given ? text_position(json_string_value(given), action_names, ACTION_COUNT) : ACTION_SUBMIT;
    if (position < 0)
        return fail(error, ERROR_INPUT, "\"action\" must be submit, rerun, withdraw or status");
    *action = (SubmissionAction)position;
    return TRUE;
}

static gboolean is_for_strangers(const ClaimField *field)
{
    return field && field->type != CLAIM_STATE;
}

const char **listing_field_names(void)
{
    GPtrArray *names = g_ptr_array_new();
    for (const ClaimField *field = claim_fields; field->name; field++)
        if (is_for_strangers(field))
            g_ptr_array_add(names, (char *)field->name);
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

static void refuse_member(const char *member, GError **error)
{
    g_autofree const char **names = listing_field_names();
    g_autofree char *shown = text_shorten(member, LONGEST_SHOWN);
    const char *nearest = text_nearest(shown, names);
    if (nearest)
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT,
                    "a submission cannot set \"%s\"; did you mean \"%s\"?", shown, nearest);
    else
        g_set_error(error, ASSAY_ERROR, ERROR_INPUT,
                    "a submission cannot set \"%s\": remove it. State, evidence and verdicts are "
                    "the registry's to record",
                    shown);
}

json_t *listing_read(const json_t *submission, GError **error)
{
    g_autoptr(json_t) claims = json_object();
    const char *member;
    json_t *given;
    json_object_foreach((json_t *)submission, member, given) {
        if (text_position(member, proof_members, G_N_ELEMENTS(proof_members)) >= 0)
            continue;
        const ClaimField *field = claim_field_find(member);
        if (!is_for_strangers(field)) {
            refuse_member(member, error);
            return NULL;
        }
        json_t *value = claim_normalise(field, given, error);
        if (!value) {
            g_prefix_error(error, "\"%s\": ", member);
            return NULL;
        }
        member_set(claims, member, value);
    }
    return g_steal_pointer(&claims);
}

/* Controls, and the overrides of direction that can make one name read as another. */
static gboolean has_hidden_characters(const char *text)
{
    g_autofree char *printable = text_printable(text);
    return !text_equal(printable, text);
}

gboolean listing_check(const json_t *claims, const char *domain, GError **error)
{
    const char *name = member_text(claims, "name");
    const char *homepage = member_text(claims, "homepage");
    g_autofree char *slug = text_slug(name ? name : "");
    if (!*slug)
        return fail(error, ERROR_INPUT, "a listing needs a \"name\" with a letter or digit in it");
    if (has_hidden_characters(name))
        return fail(error, ERROR_INPUT, "\"name\" holds a control character");
    if (!homepage)
        return fail(error, ERROR_INPUT, "a listing needs a \"homepage\" on %s", domain);
    if (!domain_covers(domain, homepage))
        return fail(error, ERROR_INPUT, "\"homepage\" must be on the proven domain, %s", domain);
    if (text_equal(member_text(claims, "kind"), KIND_SKILL))
        return fail(
            error, ERROR_INPUT,
            "\"kind\" must be agent or mcp: a skill is listed from its files, by the operator");
    return TRUE;
}
