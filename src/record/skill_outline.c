#include "record/skill_outline.h"

#include "base/text.h"

static const char *const front_matter_names[] = {"missing", "broken", "valid"};
static const char *const statement_names[] = {"nowhere", "in_passing", "labelled"};

json_t *skill_outline_json(const SkillOutline *outline)
{
    json_t *object = json_object();
    member_set_text(object, "front_matter", front_matter_names[outline->front_matter]);
    member_set(object, "has_valid_name", json_boolean(outline->has_valid_name));
    member_set(object, "description_length", json_integer(outline->description_length));
    member_set(object, "says_when_to_use", json_boolean(outline->says_when_to_use));
    member_set(object, "headings", json_integer(outline->headings));
    member_set(object, "steps", json_integer(outline->steps));
    member_set(object, "list_items", json_integer(outline->list_items));
    member_set(object, "code_blocks", json_integer(outline->code_blocks));
    member_set(object, "lines", json_integer(outline->lines));
    member_set(object, "words", json_integer(outline->words));
    member_set_text(object, "inputs", statement_names[outline->inputs]);
    member_set_text(object, "outputs", statement_names[outline->outputs]);
    member_set_text(object, "examples", statement_names[outline->examples]);
    return object;
}

static Statement read_statement(const json_t *object, const char *key)
{
    int position =
        text_position(member_text(object, key), statement_names, G_N_ELEMENTS(statement_names));
    return position < 0 ? STATED_NOWHERE : (Statement)position;
}

SkillOutline skill_outline_from_json(const json_t *object)
{
    int state = text_position(member_text(object, "front_matter"), front_matter_names,
                              G_N_ELEMENTS(front_matter_names));
    return (SkillOutline){
        .front_matter = state < 0 ? FRONT_MATTER_MISSING : (FrontMatterState)state,
        .has_valid_name = member_is_true(object, "has_valid_name"),
        .description_length = (guint)member_integer(object, "description_length", 0),
        .says_when_to_use = member_is_true(object, "says_when_to_use"),
        .headings = (guint)member_integer(object, "headings", 0),
        .steps = (guint)member_integer(object, "steps", 0),
        .list_items = (guint)member_integer(object, "list_items", 0),
        .code_blocks = (guint)member_integer(object, "code_blocks", 0),
        .lines = (guint)member_integer(object, "lines", 0),
        .words = (guint)member_integer(object, "words", 0),
        .inputs = read_statement(object, "inputs"),
        .outputs = read_statement(object, "outputs"),
        .examples = read_statement(object, "examples"),
    };
}
