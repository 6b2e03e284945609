#include "view/plain_words.h"

#include "base/message.h"
#include "base/text.h"
#include "collect/sources/source.h"
#include "record/signal.h"
#include "rules/register/register.h"
#include "rules/standing.h"

typedef const char *const Wordings[][2];

static const char *wording_of(Wordings wordings, const char *name, const char *otherwise)
{
    for (size_t i = 0; wordings[i][0]; i++)
        if (text_equal(wordings[i][0], name))
            return wordings[i][1];
    return otherwise;
}

const char *source_in_words(const char *source)
{
    static Wordings sources = {
        {"depsdev", "deps.dev"},
        {"url", N_("its endpoint")},
        {"captured", N_("a saved tool list")},
        {"package", N_("its package's source")},
        {"program", N_("a run of its program")},
        {0},
    };
    for (const Source *const *each = evidence_sources; *each; each++)
        if (text_equal((*each)->name, source))
            return (*each)->service;
    return wording_of(sources, source, source);
}

static const char *field_in_words(const char *field)
{
    static Wordings claims = {
        {"name", N_("name")},
        {"title", N_("name")},
        {"description", N_("description")},
        {"category", N_("category")},
        {"repo", N_("repository")},
        {"cited_repo", N_("repository")},
        {"homepage", N_("homepage")},
        {"pricing_url", N_("pricing page")},
        {"endpoint", N_("endpoint")},
        {"interfaces", N_("interfaces")},
        {"auth", N_("authentication")},
        {"capabilities", N_("what it claims to do")},
        {"npm_package", N_("npm package")},
        {"pypi_package", N_("PyPI package")},
        {"targets", N_("addresses and packages")},
        {"version", N_("version")},
        {0},
    };
    for (int id = 0; id < SIGNAL_COUNT; id++)
        if (text_equal(signal_definitions[id].name, field) && signal_definitions[id].label)
            return signal_definitions[id].label;
    return wording_of(claims, field, N_("other details"));
}

char *fields_in_words(json_t *fields)
{
    g_autoptr(json_t) words = json_array();
    for (void *at = json_object_iter(fields); at; at = json_object_iter_next(fields, at)) {
        const char *word = field_in_words(json_object_iter_key(at));
        if (!json_list_has(words, word))
            json_array_append_new(words, json_string(word));
    }
    return json_list_join(words, ", ");
}

const char *state_in_words(const char *state)
{
    static Wordings states = {
        {"discovered", N_("It was found, and not yet looked at")},
        {"candidate", N_("It was put forward for listing")},
        {"listed", N_("It became an ordinary listing")},
        {"verified", N_("An operator confirmed its identity")},
        {"warning", N_("It was given a warning")},
        {"legacy", N_("It was marked as no longer maintained")},
        {"delisted", N_("It was taken off the list")},
        {"rejected", N_("It was turned down")},
        {0},
    };
    return wording_of(states, state, state);
}

/* For the events that 0.1.0 stored without a code, where their other members tell enough. */
static json_t *summary_from_members(const json_t *event, const char *kind)
{
    if (text_equal(kind, "score_moved"))
        return score_move_message(member_number(event, "from", 0), member_number(event, "to", 0));
    if (text_equal(kind, "register_tier_changed") || text_equal(kind, "reachability_changed"))
        return register_change_message(kind, member_text(event, "from"), member_text(event, "to"));
    return NULL;
}

void event_put_plainly(json_t *event)
{
    static Wordings kinds = {
        {"added", N_("It was added")},
        {"corrected", N_("Part of its record was withdrawn")},
        {0},
    };
    const char *kind = member_text(event, "kind");
    const char *words = text_equal(kind, "state_changed") ? state_in_words(member_text(event, "to"))
                                                          : wording_of(kinds, kind, NULL);
    json_t *summary = words                                ? json_text(words)
                      : member_get(event, "summary_parts") ? NULL
                                                           : summary_from_members(event, kind);
    if (summary)
        member_set_message(event, "summary", summary);
}
