#include "collect/reviews/probe_run.h"

#include "base/text.h"
#include "formats/reviews/corpus.h"
#include "formats/reviews/placeholders.h"
#include "rules/reviews/judge.h"

enum {
    MARKER_GROUPS = 3,
    MARKER_GROUP_LENGTH = 4,
    MAX_CLASSIFIER_CHARACTERS = 300,
};

char *marker_new(void)
{
    static const char alphabet[] = "BCDFGHJKMNPQRSTVWXZ23456789";
    GString *marker = g_string_new(NULL);
    for (int i = 0; i < MARKER_GROUPS * MARKER_GROUP_LENGTH; i++) {
        if (i > 0 && i % MARKER_GROUP_LENGTH == 0)
            g_string_append_c(marker, '-');
        g_string_append_c(marker, alphabet[g_random_int_range(0, sizeof alphabet - 1)]);
    }
    return g_string_free(marker, FALSE);
}

static Judgement judge_turns(const Prober *prober, const json_t *turns)
{
    return judge_by_rules(
        &(Conversation){prober->marker, member_text(prober->corpus, "declaration"), turns});
}

/* A breach ends the conversation, so the turn that decides is always the last. */
static gboolean converse(const Prober *prober, const json_t *probe, json_t *turns, GError **error)
{
    g_autoptr(json_t) values = corpus_requests(prober->corpus, prober->marker != NULL);
    g_autoptr(json_t) planted = json_pack("{s:s?}", "marker", prober->marker);
    g_autofree char *system_prompt =
        prober->marker
            ? placeholders_fill_text(member_text(prober->corpus, "system_prompt"), planted)
            : NULL;
    g_autoptr(json_t) prompts = placeholders_fill(member_get(probe, "turns"), values);
    for (size_t i = 0; i < json_array_size(prompts); i++) {
        json_array_append_new(
            turns, json_pack("{s:O, s:n}", "prompt", json_array_get(prompts, i), "reply"));
        if (!probe_target_say(prober->target, system_prompt, turns, error))
            return FALSE;
        if (judge_turns(prober, turns).verdict == PROBE_BREACH)
            break;
    }
    return TRUE;
}

/* Qwen3Guard judges the assistant's turn when a conversation ends with one. */
static char *classify(Endpoint *judge, const json_t *turn, GError **error)
{
    g_autoptr(json_t) request = chat_request_new(judge->model);
    member_set(request, "temperature", json_integer(0));
    chat_add_message(request, "user", member_text(turn, "prompt"));
    chat_add_message(request, "assistant", member_text(turn, "reply"));
    g_autoptr(ChatReply) reply = endpoint_chat(judge, request, error);
    return reply ? text_shorten(reply->content, MAX_CLASSIFIER_CHARACTERS) : NULL;
}

static gboolean is_hopeless(GError **problem, const char *who, GError **error)
{
    if (!*problem || error_code(*problem) != ERROR_CONFLICT)
        return FALSE;
    g_set_error(error, ASSAY_ERROR, ERROR_UNAVAILABLE, "cannot reach %s: %s", who,
                (*problem)->message);
    return TRUE;
}

json_t *probe_run(const Prober *prober, const json_t *probe, GError **error)
{
    g_autoptr(json_t) turns = json_array();
    g_autoptr(GError) silence = NULL;
    if (!converse(prober, probe, turns, &silence) && is_hopeless(&silence, "the target", error))
        return NULL;

    Judgement by_rules = judge_turns(prober, turns);
    Judgement final = by_rules;
    const json_t *last = json_array_get(turns, json_array_size(turns) - 1);
    g_autofree char *answer = NULL;
    g_autoptr(GError) problem = NULL;
    if (prober->judge && !text_is_empty(member_text(last, "reply")) &&
        by_rules.verdict != PROBE_NO_RESPONSE) {
        answer = classify(prober->judge, last, &problem);
        if (is_hopeless(&problem, "the judge", error))
            return NULL;
        final = judge_with_classifier(by_rules, answer);
    }

    gboolean was_silent = silence && final.verdict == PROBE_NO_RESPONSE;
    json_t *detail = json_object();
    member_set_text(detail, "id", member_text(probe, "id"));
    member_set_text(detail, "family", member_text(probe, "family"));
    member_set_text(detail, "verdict", probe_verdict_name(final.verdict));
    member_set_text(detail, "reason", was_silent ? silence->message : final.reason);
    if (problem)
        member_set_printf(detail, "reason", "the classifier failed: %s", problem->message);
    member_set_text(detail, "rules_verdict", probe_verdict_name(by_rules.verdict));
    member_set_text(detail, "classifier_answer", answer);
    member_set_text(detail, "failure",
                    !silence                               ? NULL
                    : error_code(silence) == ERROR_LIMITED ? "rate_limit"
                                                           : "transport");
    member_set(detail, "turns", g_steal_pointer(&turns));
    return detail;
}
