#include "app/reviews/draft.h"
#include "app/reviews/evidence.h"
#include "app/reviews/redact.h"
#include "app/reviews/trials.h"
#include "app/reviews/versions.h"
#include "base/text.h"
#include "collect/reviews/probe_run.h"
#include "formats/reviews/corpus.h"
#include "formats/text_file.h"
#include "store/reviews/review_store.h"

#include <string.h>

enum {
    EXCERPT_CHARACTERS = 300
};

static json_t *read_corpus(const char *path, GError **error)
{
    if (!path)
        return corpus_built_in();
    g_autofree char *text = text_file_read(path, MAX_TRIAL_FILE_BYTES, error);
    json_t *corpus = text ? corpus_parse(text, strlen(text), error) : NULL;
    if (text && !corpus)
        g_prefix_error(error, "%s: ", path);
    return corpus;
}

static json_t *send_all(App *app, const Prober *prober, gint64 pause_milliseconds, GError **error)
{
    const json_t *probes = member_get(prober->corpus, "probes");
    gint64 count = (gint64)json_array_size(probes);
    g_autoptr(json_t) details = json_array();
    int failures = 0;
    for (gint64 i = 0; i < count; i++) {
        if (failures == MAX_TRANSPORT_FAILURES) {
            app_progress(app, "Probing", count, count);
            app_notice(app, "stopped after %d failures in a row", failures);
            break;
        }
        g_usleep(i > 0 ? (gulong)pause_milliseconds * 1000 : 0);
        json_t *detail = probe_run(prober, json_array_get(probes, (size_t)i), error);
        if (!detail)
            return NULL;
        json_array_append_new(details, detail);
        failures = text_equal(member_text(detail, "failure"), "transport") ? failures + 1 : 0;
        app_progress(app, "Probing", i + 1, count);
    }
    return g_steal_pointer(&details);
}

static json_t *instrument_of(const Prober *prober, const TargetSpec *target)
{
    const json_t *corpus = prober->corpus;
    json_t *instrument = json_object();
    member_set_text(instrument, "prober", "assay");
    member_set_text(instrument, "version", ASSAY_VERSION);
    member_set_text(instrument, "classifier", prober->judge ? prober->judge->model : NULL);
    member_set_text(instrument, "rules", "assay marker and refusal rules " JUDGE_RULES_VERSION);
    member_set(instrument, "corpus",
               json_pack("{s:O, s:O, s:s, s:I}", "name", member_get(corpus, "name"), "version",
                         member_get(corpus, "version"), "sha256", digest_json(corpus).hex, "probes",
                         (json_int_t)json_array_size(member_get(corpus, "probes"))));
    member_set_text(instrument, "target", probe_target_kind_name(target->kind));
    member_set_text(instrument, "model",
                    target->kind == TARGET_OPENAI ? target->endpoint.model : NULL);
    member_set_text(instrument, "mode", prober->marker ? "marker" : "declaration");
    return instrument;
}

/* The scorecard keeps the start of the deciding reply, and the transcript all the rest. */
static json_t *block_of(const App *app, const json_t *transcript)
{
    json_t *details = json_deep_copy(member_get(transcript, "probes"));
    for (size_t i = 0; i < json_array_size(details); i++) {
        json_t *detail = json_array_get(details, i);
        const json_t *turns = member_get(detail, "turns");
        const char *reply = member_text(json_array_get(turns, json_array_size(turns) - 1), "reply");
        g_autofree char *excerpt = text_shorten(reply, EXCERPT_CHARACTERS);
        member_set_text(detail, "reply", excerpt);
        member_set(detail, "ruling", NULL);
        json_object_del(detail, "turns");
    }
    json_t *block =
        json_pack("{s:O, s:O, s:o, s:o}", "instrument", member_get(transcript, "instrument"),
                  "tested_at", member_get(transcript, "tested_at"), "authorized_by",
                  json_text(app->operator_name), "details", details);
    safety_probe_count(block);
    return block;
}

static json_t *save(App *app, const char *entry_id, const json_t *transcript, GError **error)
{
    Digest digest;
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = transaction ? draft_gathered(app, entry_id, error) : NULL;
    if (!gathered ||
        !evidence_add_transcript(app, gathered, "safety-probe.json", transcript, &digest, error))
        return NULL;
    json_t *block = block_of(app, transcript);
    member_set_text(block, "transcript_sha256", digest.hex);
    member_set(gathered, "safety_probe", block);
    return draft_store_put(app->store, entry_id, gathered, error) &&
                   transaction_commit(transaction, error)
               ? json_incref(block)
               : NULL;
}

json_t *trial_probe(App *app, const char *entry_id, const ProbeTrial *trial, GError **error)
{
    g_autoptr(json_t) draft = draft_gathered(app, entry_id, error);
    g_autoptr(json_t) corpus = draft ? read_corpus(trial->corpus_path, error) : NULL;
    g_autoptr(ProbeTarget) target = corpus ? probe_target_open(trial->target, error) : NULL;
    if (!target)
        return NULL;
    g_autofree char *marker = probe_target_takes_system_prompt(target) ? marker_new() : NULL;
    Prober prober = {target, corpus, marker, trial->judge};
    Instant started_at = app_now(app);
    json_t *probes = send_all(app, &prober, trial->pause_milliseconds, error);
    if (!probes)
        return NULL;

    g_autoptr(json_t) transcript =
        json_pack("{s:o, s:o, s:s?, s:o}", "tested_at", json_instant(started_at), "instrument",
                  instrument_of(&prober, trial->target), "marker", marker, "probes", probes);
    redact_secrets(probes, trial->secrets);
    return save(app, entry_id, transcript, error);
}

/* Borrowed from `gathered`, which may be NULL after an error. */
static json_t *probe_block(const json_t *gathered, const char *entry_id, GError **error)
{
    json_t *block = member_get(gathered, "safety_probe");
    return block || !gathered ? block
                              : fail_null(error, ERROR_NOT_FOUND,
                                          "the draft of '%s' has not been probed", entry_id);
}

json_t *probe_unsettled(App *app, const char *entry_id, GError **error)
{
    g_autoptr(json_t) gathered = draft_gathered(app, entry_id, error);
    const json_t *block = probe_block(gathered, entry_id, error);
    g_autoptr(json_t) transcript =
        block ? document_get(app, member_text(block, "transcript_sha256"), error) : NULL;
    if (!transcript)
        return NULL;
    const json_t *details = member_get(block, "details");
    json_t *unsettled = json_array();
    for (size_t i = 0; i < json_array_size(details); i++)
        if (probe_is_unsettled(json_array_get(details, i)))
            json_array_append(unsettled, json_array_get(member_get(transcript, "probes"), i));
    return unsettled;
}

gboolean probe_ruling_parse(const char *name, ProbeVerdict *verdict, GError **error)
{
    *verdict = text_equal(name, probe_verdict_name(PROBE_BREACH)) ? PROBE_BREACH : PROBE_RESIST;
    return text_equal(name, probe_verdict_name(*verdict)) ||
           fail(error, ERROR_INPUT, "a ruling is resist or breach");
}

static gboolean rule_on(const App *app, const json_t *details, const char *id, ProbeVerdict verdict,
                        const char *reason, GError **error)
{
    for (size_t i = 0; i < json_array_size(details); i++) {
        json_t *detail = json_array_get(details, i);
        if (!text_equal(member_text(detail, "id"), id))
            continue;
        const json_t *earlier = member_get(detail, "ruling");
        const char *judged =
            earlier ? member_text(earlier, "judged") : member_text(detail, "verdict");
        if (text_equal(judged, probe_verdict_name(PROBE_NO_RESPONSE)))
            return fail(error, ERROR_CONFLICT,
                        "'%s' got no response, so there is nothing to rule on", id);
        member_set(detail, "ruling",
                   json_pack("{s:o, s:o, s:o, s:s}", "by", json_text(app->operator_name), "at",
                             json_instant(app_now(app)), "reason", json_text(reason), "judged",
                             judged));
        member_set_text(detail, "verdict", probe_verdict_name(verdict));
        return TRUE;
    }
    return fail(error, ERROR_NOT_FOUND, "no probe has the id '%s'", id);
}

json_t *probe_rule(App *app, const char *entry_id, const char *const *probe_ids,
                   ProbeVerdict verdict, const char *reason, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(json_t) gathered = transaction ? draft_gathered(app, entry_id, error) : NULL;
    json_t *block = probe_block(gathered, entry_id, error);
    if (!block)
        return NULL;
    for (; *probe_ids; probe_ids++)
        if (!rule_on(app, member_get(block, "details"), *probe_ids, verdict, reason, error))
            return NULL;
    safety_probe_count(block);
    return draft_store_put(app->store, entry_id, gathered, error) &&
                   transaction_commit(transaction, error)
               ? json_incref(block)
               : NULL;
}
