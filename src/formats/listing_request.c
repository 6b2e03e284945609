#include "formats/listing_request.h"

#include "base/text.h"
#include "record/claims.h"
#include "record/state.h"

/* GitHub writes each label as a heading with the answer below, and this for a blank. */
#define HEADING "### "
#define NO_ANSWER "_No response_"

typedef struct {
    const char *label;
    const char *claim;
} Question;

static const Question questions[] = {
    {"Name", "name"},
    {"Kind", "kind"},
    {"Repository", "repo"},
    {"Homepage", "homepage"},
    {"Description", "description"},
    {"Category", "category"},
    {"npm package", "npm_package"},
    {"PyPI package", "pypi_package"},
    {0},
};

static const char *claim_labelled(const char *label)
{
    for (const Question *question = questions; question->label; question++)
        if (g_ascii_strcasecmp(label, question->label) == 0)
            return question->claim;
    return NULL;
}

/* By claim, each a list of lines. A label that comes again is part of some answer, and is ignored.
 */
static json_t *read_answers(const char *body)
{
    json_t *answers = json_object();
    json_t *lines = NULL;
    g_auto(GStrv) all_lines = g_strsplit(body, "\n", -1);
    for (char **each = all_lines; *each; each++) {
        const char *line = g_strstrip(*each);
        if (g_str_has_prefix(line, HEADING)) {
            const char *claim = claim_labelled(line + strlen(HEADING));
            lines = claim && !member_get(answers, claim) ? json_array() : NULL;
            if (lines)
                member_set(answers, claim, lines);
        } else if (lines && *line && !text_equal(line, NO_ANSWER)) {
            json_array_append_new(lines, json_text(line));
        }
    }
    return answers;
}

static gboolean take_answer(json_t *claims, const Question *question, const char *answer,
                            GError **error)
{
    const ClaimField *field = claim_field_find(question->claim);
    if (field->type == CLAIM_KIND) {
        member_set_text(claims, field->name,
                        g_ascii_strncasecmp(answer, KIND_MCP, strlen(KIND_MCP)) == 0 ? KIND_MCP
                                                                                     : KIND_AGENT);
        return TRUE;
    }
    g_autofree char *text =
        field->type == CLAIM_PROSE ? text_shorten(answer, field->max_characters) : g_strdup(answer);
    g_autoptr(json_t) given = json_text(text);
    g_autoptr(json_t) value = claim_normalise(field, given, error);
    if (!value)
        g_prefix_error(error, "%s: ", question->label);
    else if (!json_is_null(value))
        json_object_set(claims, field->name, value);
    return value != NULL;
}

json_t *listing_request_read(const char *body, GError **error)
{
    g_autoptr(json_t) answers = read_answers(body ? body : "");
    if (!member_get(answers, "name") ||
        (!member_get(answers, "repo") && !member_get(answers, "homepage")))
        return fail_null(error, ERROR_NOT_FOUND, "it is not a listing request");

    g_autoptr(json_t) claims = json_object();
    for (const Question *question = questions; question->label; question++) {
        g_autofree char *answer = json_list_join(member_get(answers, question->claim), " ");
        if (!take_answer(claims, question, answer, error))
            return NULL;
    }
    if (!member_get(claims, "repo") && !member_get(claims, "homepage"))
        return fail_null(error, ERROR_INPUT, "it gives neither a repository nor a homepage");
    return g_steal_pointer(&claims);
}
