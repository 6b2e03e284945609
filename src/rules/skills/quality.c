#include "rules/skills/quality.h"

#include "base/translatable.h"

/* The first three are the limits and the advice of the Agent Skills specification. */
#define DESCRIPTION_MAX 1024
#define LINES_ADVISED 500
#define LINES_TOLERATED 1000
#define DESCRIPTION_MIN 40
#define WORDS_STUB 40
#define WORDS_ENOUGH 120
#define HEADINGS_ENOUGH 3
#define STEPS_ENOUGH 3

#define N(constant) G_STRINGIFY(constant)

typedef struct {
    const char *id;
    int maximum;
    double (*share)(const QualityInput *input); /* of the maximum, which is then rounded down */
    const char *rule;
} Part;

typedef struct {
    const char *id, *title;
    const Part *parts; /* ended by {0} */
} Group;

static double all_or_half(gboolean all, gboolean half)
{
    if (all)
        return 1;
    return half ? 0.5 : 0;
}

static double front_matter_share(const QualityInput *input)
{
    return input->outline.front_matter == FRONT_MATTER_VALID;
}

static double name_share(const QualityInput *input)
{
    return input->outline.has_valid_name;
}

static double description_share(const QualityInput *input)
{
    guint length = input->outline.description_length;
    return all_or_half(length >= DESCRIPTION_MIN && length <= DESCRIPTION_MAX, length > 0);
}

static double when_share(const QualityInput *input)
{
    return input->outline.says_when_to_use;
}

/* Headings and labels with nothing under them tell a reader nothing. */
static gboolean is_stub(const QualityInput *input)
{
    return input->outline.words < WORDS_STUB;
}

static double headings_share(const QualityInput *input)
{
    guint count = input->outline.headings;
    return all_or_half(count >= HEADINGS_ENOUGH && !is_stub(input), count > 0);
}

static double steps_share(const QualityInput *input)
{
    return all_or_half(input->outline.steps >= STEPS_ENOUGH && !is_stub(input),
                       input->outline.list_items >= STEPS_ENOUGH);
}

static double length_share(const QualityInput *input)
{
    const SkillOutline *outline = &input->outline;
    return all_or_half(outline->words >= WORDS_ENOUGH && outline->lines <= LINES_ADVISED,
                       !is_stub(input) && outline->lines <= LINES_TOLERATED);
}

static double statement_share(const QualityInput *input, Statement statement)
{
    if (is_stub(input))
        return 0;
    return all_or_half(statement == STATED_UNDER_A_LABEL, statement == STATED_IN_PASSING);
}

static double inputs_share(const QualityInput *input)
{
    return statement_share(input, input->outline.inputs);
}

static double outputs_share(const QualityInput *input)
{
    return statement_share(input, input->outline.outputs);
}

static double example_share(const QualityInput *input)
{
    return statement_share(input, input->outline.examples);
}

static double source_share(const QualityInput *input)
{
    return input->has_source;
}

static double revision_share(const QualityInput *input)
{
    return input->has_revision;
}

static double licence_share(const QualityInput *input)
{
    return input->has_licence;
}

static double author_share(const QualityInput *input)
{
    return input->has_author;
}

static double languages_share(const QualityInput *input)
{
    guint wanted = input->languages_wanted;
    return wanted ? (double)MIN(input->languages_complete, wanted) / wanted : 0;
}

/* clang-format off */
#define UNLESS_STUB " Nothing for a body under " N(WORDS_STUB) " words."

static const Part structure_parts[] = {
    {"front_matter", 6, front_matter_share, N_("The front matter is valid YAML.")},
    {"name", 3, name_share,
     N_("The name is lower-case letters, digits and single hyphens, and is the folder's name.")},
    {"description", 4, description_share,
     "The description has " N(DESCRIPTION_MIN) " to " N(DESCRIPTION_MAX) " characters; half for "
     "any other length."},
    {"when_to_use", 6, when_share, N_("The description says when to use the skill.")},
    {"headings", 4, headings_share, "At least " N(HEADINGS_ENOUGH) " headings; half for fewer."},
    {"steps", 6, steps_share,
     "At least " N(STEPS_ENOUGH) " numbered steps; half for a plain list."},
    {"length", 6, length_share,
     "At least " N(WORDS_ENOUGH) " words in at most " N(LINES_ADVISED) " lines; half from "
     N(WORDS_STUB) " words up to " N(LINES_TOLERATED) " lines."},
    {0},
};

static const Part contract_parts[] = {
    {"inputs", 8, inputs_share,
     "A heading or label says what it needs; half for a mention in passing." UNLESS_STUB},
    {"outputs", 8, outputs_share,
     "A heading or label says what it makes; half for a mention in passing." UNLESS_STUB},
    {"example", 9, example_share,
     "A labelled example or two code blocks; half for one block or a mention." UNLESS_STUB},
    {0},
};
/* clang-format on */

static const Part provenance_parts[] = {
    {"source", 9, source_share, N_("Its source is known.")},
    {"revision", 5, revision_share, N_("The revision that was scanned is known.")},
    {"licence", 7, licence_share, N_("It has a licence.")},
    {"author", 4, author_share, N_("Its author is known.")},
    {0},
};

static const Part language_parts[] = {
    {"languages", 15, languages_share,
     N_("A title and a summary in each configured language, in equal shares.")},
    {0},
};

static const Group groups[] = {
    {"structure", N_("Readable structure"), structure_parts},
    {"inputs_outputs", N_("Explicit inputs and outputs"), contract_parts},
    {"provenance", N_("Provenance"), provenance_parts},
    {"languages", N_("Completeness in the configured languages"), language_parts},
};

static int part_points(const Part *part, const QualityInput *input)
{
    return (int)(part->maximum * part->share(input));
}

int quality_score(const QualityInput *input)
{
    int score = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        for (const Part *part = groups[i].parts; part->id; part++)
            score += part_points(part, input);
    return score;
}

static json_t *explain_group(const Group *group, const QualityInput *input)
{
    json_t *parts = json_array();
    int points = 0, maximum = 0;
    for (const Part *part = group->parts; part->id; part++) {
        int earned = part_points(part, input);
        points += earned;
        maximum += part->maximum;
        json_array_append_new(parts, json_pack("{ss si si ss}", "id", part->id, "points", earned,
                                               "maximum", part->maximum, "rule", part->rule));
    }
    return json_pack("{ss ss si si so}", "id", group->id, "title", group->title, "points", points,
                     "maximum", maximum, "parts", parts);
}

json_t *quality_explain(const QualityInput *input)
{
    json_t *explained = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        json_array_append_new(explained, explain_group(&groups[i], input));
    return json_pack("{si so}", "score", quality_score(input), "groups", explained);
}
