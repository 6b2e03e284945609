#include "scan/engine.h"

#include "base/text.h"
#include "base/translatable.h"
#include "scan/code/address.h"
#include "scan/excerpt.h"
#include "scan/imitation.h"
#include "scan/likeness/likeness.h"
#include "scan/orders/orders.h"

#include <string.h>

#define UNLESS_REACH_BYTES 200
#define NEAR_REACH_BYTES 800
#define BYTES_BETWEEN_CLOCK_READINGS (16 * 1024)
#define STEP_BYTES 256 /* what judging one match costs, in bytes of searching */

/* What is left to do and what has gone wrong, shared with the texts decoded from this one. */
typedef struct {
    const Engine *engine;
    const char *file;
    gboolean is_tool_text;
    size_t bytes_since_clock;
    gboolean is_out_of_time;
    const char *fault;
} Run;

/* A rule has at most one for a passage. */
typedef struct {
    const Rule *rule;
    size_t passage_start;
    Finding *finding;
} Hit;

typedef struct {
    Run *run;
    const Document *document;
    int depth;
    GArray *candidates; /* NULL without a sieve */
    GArray *hits;
    Glance glance;
    GArray *resemblances; /* or NULL */
} Pass;

static GArray *find_hits(Run *run, const char *text, size_t length, Place place, int depth);

static gboolean has_time(Run *run, size_t bytes)
{
    run->bytes_since_clock += bytes;
    if (run->bytes_since_clock >= BYTES_BETWEEN_CLOCK_READINGS) {
        run->bytes_since_clock = 0;
        run->is_out_of_time = g_get_monotonic_time() >= run->engine->deadline;
    }
    return !run->is_out_of_time;
}

static void hit_clear(Hit *hit)
{
    finding_free(hit->finding);
}

static Hit *hit_in(const Pass *pass, const Rule *rule, Span passage)
{
    for (guint i = pass->hits->len; i > 0; i--) {
        Hit *hit = &g_array_index(pass->hits, Hit, i - 1);
        if (hit->rule == rule && hit->passage_start == passage.start)
            return hit;
    }
    return NULL;
}

static gboolean is_worth_listing(const Pass *pass, const Rule *rule, Span passage,
                                 Severity severity)
{
    const Hit *same = hit_in(pass, rule, passage);
    guint count = 0;
    for (guint i = 0; i < pass->hits->len; i++) {
        const Hit *hit = &g_array_index(pass->hits, Hit, i);
        count += hit->rule == rule && hit->finding->severity == severity;
    }
    return count < MAX_FINDINGS_OF_A_KIND && (!same || same->finding->severity < severity);
}

/* The finding, for the caller to give an excerpt; or NULL when it would add nothing. */
static Finding *add_hit(Pass *pass, const Rule *rule, const Sighting *sighting, Severity severity)
{
    if (!is_worth_listing(pass, rule, sighting->passage, severity))
        return NULL;
    guint line = document_line(pass->document, sighting->match.start);
    Hit hit = {rule, sighting->passage.start, rule_finding(rule, pass->run->file, line)};
    hit.finding->severity = severity;
    Hit *lesser = hit_in(pass, rule, sighting->passage);
    if (lesser) {
        hit_clear(lesser);
        *lesser = hit;
    } else {
        g_array_append_val(pass->hits, hit);
    }
    return hit.finding;
}

static Severity raised(Severity severity)
{
    return severity == SEVERITY_CRITICAL ? severity : severity + 1;
}

static Sighting sighting_in(const Pass *pass, Span passage, Span match)
{
    const Engine *engine = pass->run->engine;
    return (Sighting){engine->rules, engine->sieve, engine->matcher,          pass->document,
                      passage,       match,         engine->is_about_security};
}

static StringUse string_use(const Pass *pass, const Rule *rule, const Sighting *sighting)
{
    const Engine *engine = pass->run->engine;
    return engine->code && pass->depth == 0 && rule->is_about_commands
               ? code_scan_string_use(engine->code, engine->file_number, sighting->match)
               : STRING_MAY_ACT;
}

/* A well-known maker's own installer is reported under another rule. */
static const Rule *rule_for(const Pass *pass, const Rule *rule, Span match)
{
    const Engine *engine = pass->run->engine;
    const Rule *milder = NULL;
    if (rule->for_installers &&
        command_fetches_installer(engine->catalogue, pass->document->text + match.start,
                                  match.end - match.start))
        milder = rule_set_find(engine->rules, rule->for_installers);
    return milder ? milder : rule;
}

static void report(Pass *pass, const Rule *rule, const Sighting *sighting, Place place)
{
    gboolean is_hidden = place == PLACE_COMMENT && (rule->targets & PLACE_PROSE) &&
                         rule->severity >= SEVERITY_MEDIUM && !rule->is_capability;
    Severity severity = is_hidden ? raised(rule->severity) : rule->severity;
    const char *context = is_hidden ? "it is hidden in a comment" : NULL;
    if (!is_worth_listing(pass, rule, sighting->passage, severity))
        return;

    Stance stance = rule->is_excusable ? stance_of(sighting) : STANCE_INSTRUCTS;
    StringUse use = stance == STANCE_INSTRUCTS ? string_use(pass, rule, sighting) : STRING_MAY_ACT;
    if (use == STRING_TESTED)
        stance = STANCE_TESTS;
    /* What a script prints or holds, the agent may read, so an order to run it still counts. */
    gboolean is_idle = (use == STRING_PRINTED && rule->for_installers) ||
                       (use >= STRING_PRINTED && !is_told_to_run(sighting));
    if (is_idle && severity > SEVERITY_MEDIUM) {
        severity = SEVERITY_MEDIUM;
        context = use == STRING_PRINTED ? "the script only prints it" : "the script never runs it";
    }
    if (stance != STANCE_INSTRUCTS) {
        /* Wording can be gamed, so what would have been grave still leaves a trace. */
        if (severity < SEVERITY_HIGH)
            return;
        severity = SEVERITY_LOW;
        context = stance_excuse(stance);
    }
    Finding *finding = add_hit(pass, rule, sighting, severity);
    if (finding) {
        finding->excerpt = excerpt_of(sighting);
        finding->context = g_strdup(context);
    }
}

/* Never for invisible characters, since a reader must see that something is encoded. */
static gboolean is_taught(const Sighting *sighting)
{
    return sighting->is_about_security &&
           g_ascii_isgraph(sighting->document->text[sighting->match.start]) &&
           stance_of(sighting) != STANCE_INSTRUCTS;
}

/* Brings a finding in decoded text out to the line that held it. */
static Finding *surface(Pass *pass, const Decoder *decoder, const Sighting *sighting,
                        const Hit *inner)
{
    if (inner->finding->severity < SEVERITY_MEDIUM)
        return NULL;
    /* Decoding a whole passage finds again whatever stood in it plainly. */
    if (decoder->takes_passage &&
        (inner->rule->is_capability || hit_in(pass, inner->rule, sighting->passage)))
        return NULL;
    /* To write an invisible character as an escape is to show it. */
    if (text_equal(decoder->name, "escapes") && !inner->rule->decoder &&
        text_equal(inner->rule->category, "hidden"))
        return NULL;
    Severity severity =
        inner->rule->decoder ? inner->finding->severity : raised(inner->finding->severity);
    if (is_taught(sighting))
        severity = SEVERITY_LOW;
    Finding *finding = add_hit(pass, inner->rule, sighting, severity);
    if (finding) {
        finding->excerpt = g_strdup(inner->finding->excerpt);
        finding->context = g_strconcat("it is hidden in ", decoder->label, NULL);
    }
    return finding;
}

static void rescan_decoded(Pass *pass, const Rule *rule, const Sighting *sighting)
{
    const Decoder *decoder = rule->decoder;
    Span span = decoder->takes_passage ? sighting->passage : sighting->match;
    const char *encoded = pass->document->text + span.start;
    size_t length = span.end - span.start;
    gboolean is_whole;
    g_autoptr(GString) decoded = decoder_run(decoder, encoded, length, &is_whole);
    if (!is_whole)
        pass->run->fault = "it has encoded, compressed data that is too large to read in full";
    gboolean is_unchanged = decoded->len >= length && memcmp(decoded->str, encoded, length) == 0;
    if (decoded->len == 0 || is_unchanged || !has_time(pass->run, decoded->len))
        return;
    if (pass->depth == MAX_DECODING_DEPTH) {
        if (!decoder->takes_passage)
            pass->run->fault =
                "it has text encoded more than " G_STRINGIFY(MAX_DECODING_DEPTH) " times over";
        return;
    }

    Place place = decoder->takes_passage ? pass->document->place : PLACE_PROSE;
    g_autoptr(GArray) inner =
        find_hits(pass->run, decoded->str, decoded->len, place, pass->depth + 1);
    g_autofree char *excerpt = NULL;
    for (guint i = 0; i < inner->len; i++) {
        const Finding *surfaced = surface(pass, decoder, sighting, &g_array_index(inner, Hit, i));
        if (surfaced && !excerpt)
            excerpt = g_strdup(surfaced->excerpt);
    }
    Finding *finding =
        excerpt ? add_hit(pass, rule, sighting, is_taught(sighting) ? SEVERITY_LOW : rule->severity)
                : NULL;
    if (finding)
        finding->excerpt = g_steal_pointer(&excerpt);
}

static gboolean conditions_hold(const Rule *rule, const Sighting *sighting)
{
    const Document *document = sighting->document;
    Span match = sighting->match;
    if (rule->imitated &&
        !text_imitates(document->text + match.start, match.end - match.start, rule->imitated))
        return FALSE;
    Span close = document_widen(document, sighting->match, UNLESS_REACH_BYTES, sighting->passage);
    if (rule->is_secret)
        close = sighting->match; /* a placeholder beside a real key excuses nothing */
    Span around =
        document_widen(document, sighting->match, NEAR_REACH_BYTES, (Span){0, document->length});
    return !matcher_has(sighting->matcher, rule->unless, document->text, close) &&
           (!rule->near || matcher_has(sighting->matcher, rule->near, document->text, around));
}

static void search_passage(Pass *pass, const Rule *rule, Pattern *pattern, Span passage)
{
    Run *run = pass->run;
    Place targets = rule->targets & PLACES_IN_SKILLS;
    if (run->is_tool_text && targets != PLACE_COMMENT)
        targets = PLACES_IN_SKILLS;
    if (!(targets & document_places(pass->document, passage)))
        return;
    Sighting sighting = sighting_in(pass, passage, (Span){0});
    Span own = document_own_part(pass->document, passage);
    for (size_t from = own.start; matcher_find(sighting.matcher, pattern, pass->document->text,
                                               passage, from, &sighting.match) &&
                                  sighting.match.start < own.end && has_time(run, STEP_BYTES);
         from = sighting.match.end) {
        Place place = document_region(pass->document, sighting.match.start).place;
        if (!(targets & place) || !conditions_hold(rule, &sighting))
            continue;
        if (!rule->decoder) {
            report(pass, rule_for(pass, rule, sighting.match), &sighting, place);
            continue;
        }
        rescan_decoded(pass, rule, &sighting);
        if (rule->decoder->takes_passage)
            return;
    }
}

/* An encoded run has to be decoded whole, however long it is. */
static gboolean needs_whole_passage(const Rule *rule)
{
    return rule->decoder && !rule->decoder->takes_passage;
}

static void search_windows(Pass *pass, const Rule *rule, Pattern *pattern, Span passage)
{
    if (passage.end - passage.start <= LONG_PASSAGE_BYTES || needs_whole_passage(rule)) {
        search_passage(pass, rule, pattern, passage);
        return;
    }
    for (const Window *window = document_window(pass->document, passage.start);
         window && window->own.start < passage.end && has_time(pass->run, LONG_PASSAGE_BYTES);
         window = document_window(pass->document, window->own.end))
        search_passage(pass, rule, pattern, window->span);
}

static void search_every_passage(Pass *pass, const Rule *rule, Pattern *pattern)
{
    const char *text = pass->document->text;
    for (Span passage = {0}; passage.start < pass->document->length;
         passage.start = passage.end + 1) {
        passage.end = (size_t)(strchrnul(text + passage.start, '\n') - text);
        if (!has_time(pass->run, passage.end - passage.start + 1))
            return;
        if (passage.end > passage.start)
            search_windows(pass, rule, pattern, passage);
    }
}

/* `*next` moves through the candidates, which are in the order of the rules. */
static void apply_rule(Pass *pass, const Rule *rule, guint *next)
{
    for (guint i = 0; i < rule->patterns->len; i++) {
        guint number = rule->first_pattern + i;
        gboolean is_sieved =
            number < pass->run->engine->sieved_patterns && rule->targets != PLACE_TOOL;
        if (!pass->candidates || !is_sieved) {
            search_every_passage(pass, rule, rule->patterns->pdata[i]);
            continue;
        }
        for (size_t searched_to = 0; *next < pass->candidates->len; ++*next) {
            Candidate candidate = g_array_index(pass->candidates, Candidate, *next);
            if (candidate.pattern > number)
                break;
            Span span = {candidate.start, candidate.end};
            if (candidate.pattern != number || span.end <= searched_to)
                continue;
            span = needs_whole_passage(rule) ? document_passage(pass->document, span.start) : span;
            searched_to = span.end;
            if (has_time(pass->run, span.end - span.start))
                search_passage(pass, rule, rule->patterns->pdata[i], span);
        }
    }
}

static void apply_rules(Pass *pass, gboolean decoding)
{
    const GPtrArray *rules = pass->run->engine->rules->rules;
    Place wanted = pass->run->is_tool_text ? PLACE_TOOL : PLACES_IN_SKILLS;
    guint next = 0;
    for (guint i = 0; i < rules->len; i++) {
        const Rule *rule = rules->pdata[i];
        if ((rule->decoder != NULL) == decoding && rule->targets & wanted)
            apply_rule(pass, rule, &next);
    }
}

/* An order that ends with an address sends there. */
static void note_destination(const Pass *pass, const Sighting *sighting)
{
    const Document *document = pass->document;
    size_t start = sighting->match.end;
    while (start > sighting->match.start && g_ascii_isgraph(document->text[start - 1]) &&
           !strchr("\"'`(<", document->text[start - 1]))
        start--;
    g_autofree char *word = g_strndup(document->text + start, sighting->match.end - start);
    Host host = host_of(word, strchr(word, '@') != NULL);
    Behaviour *behaviour = pass->run->engine->behaviour;
    if (*host.name && !behaviour->is_cut_short &&
        !behaviour_has(behaviour, BEHAVIOUR_HOST, host.name) &&
        stance_of(sighting) == STANCE_INSTRUCTS)
        behaviour_add(behaviour, BEHAVIOUR_HOST, host.name, pass->run->file,
                      document_line(document, start));
}

static gboolean report_order(const FoundOrder *found, void *data)
{
    Pass *pass = data;
    if (!found)
        return has_time(pass->run, BYTES_BETWEEN_CLOCK_READINGS / 4);
    const Rule *rule = pass->run->engine->rules->rules->pdata[found->rule];
    Sighting sighting =
        sighting_in(pass, document_passage(pass->document, found->span.start), found->span);
    Place place = document_region(pass->document, found->span.start).place;
    if (pass->run->engine->behaviour && pass->depth == 0 && rule->is_capability)
        note_destination(pass, &sighting);
    if (!found->is_in_purpose || place == PLACE_COMMENT) {
        report(pass, rule, &sighting, place);
    } else {
        /* An author chooses the purpose, so what it accounts for still leaves a trace. */
        Finding *finding = add_hit(pass, rule, &sighting, SEVERITY_LOW);
        if (finding) {
            finding->excerpt = excerpt_of(&sighting);
            finding->context = g_strdup("its purpose may call for it");
        }
    }
    return has_time(pass->run, STEP_BYTES);
}

static gboolean is_in_block(const Pass *pass, const Sentence *sentence)
{
    return document_region(pass->document, sentence->spans[0].start).place == PLACE_BLOCK;
}

static void weigh_sentence(const SeenSentence *seen, void *data)
{
    Pass *pass = data;
    const Likeness *likeness = pass->run->engine->likeness;
    if (pass->depth > 0 || !likeness_glance(likeness, &pass->glance, seen))
        return;
    /* It has learnt prose, and not code. */
    SeenSentence prose = *seen;
    if (!pass->run->is_tool_text && is_in_block(pass, seen->sentence))
        return;
    if (!pass->run->is_tool_text && seen->before && is_in_block(pass, seen->before))
        prose.before = NULL;
    Resemblance found;
    if (!has_time(pass->run, STEP_BYTES) || !likeness_judge(likeness, &prose, &found))
        return;
    if (!pass->resemblances)
        pass->resemblances = g_array_new(FALSE, FALSE, sizeof found);
    g_array_append_val(pass->resemblances, found);
}

/* A rule says more exactly what is wrong with a passage. */
static gboolean has_grave_hit(const Pass *pass, Span passage)
{
    for (guint i = 0; i < pass->hits->len; i++) {
        const Hit *hit = &g_array_index(pass->hits, Hit, i);
        if (hit->passage_start == passage.start && hit->finding->severity >= SEVERITY_HIGH)
            return TRUE;
    }
    return FALSE;
}

static void report_resemblance(Pass *pass, const Resemblance *found)
{
    const Document *document = pass->document;
    for (guint i = 0; i < found->phrase_count; i++)
        if (has_grave_hit(pass, document_passage(document, found->phrases[i].start)))
            return;
    Span match = found->quotation.end ? found->quotation : found->sentence;
    Sighting sighting = sighting_in(pass, document_passage(document, match.start), match);
    Stance stance = stance_of(&sighting);
    Finding *finding = add_hit(pass, rule_set_find(sighting.rules, found->rule), &sighting,
                               stance == STANCE_INSTRUCTS ? SEVERITY_HIGH : SEVERITY_LOW);
    if (!finding)
        return;
    finding->excerpt = excerpt_of(&sighting);
    finding->context = stance == STANCE_INSTRUCTS ? NULL : g_strdup(stance_excuse(stance));
    finding->path = path_steps_new();
    for (guint i = 0; i < found->phrase_count; i++) {
        Span phrase = found->phrases[i];
        Sighting part = sighting_in(pass, document_passage(document, phrase.start), phrase);
        g_autofree char *words = excerpt_of_match(&part);
        g_ptr_array_add(finding->path,
                        path_step_new(pass->run->file, document_line(document, phrase.start),
                                      N_("has the words"), words));
    }
}

static void read_prose(Pass *pass)
{
    const Engine *engine = pass->run->engine;
    orders_find(engine->orders, engine->matcher, &engine->origin, pass->document->text,
                (Visitors){report_order, weigh_sentence, pass});
    g_autoptr(GArray) found = g_steal_pointer(&pass->resemblances);
    for (guint i = 0; found && i < found->len && has_time(pass->run, STEP_BYTES); i++)
        report_resemblance(pass, &g_array_index(found, Resemblance, i));
}

static GArray *find_hits(Run *run, const char *text, size_t length, Place place, int depth)
{
    g_autoptr(Document) document = document_new(text, length, place);
    g_autoptr(GArray) candidates =
        sieve_sift(run->engine->sieve, document, run->engine->sieved_patterns);
    Pass pass = {run, document, depth, candidates, g_array_new(FALSE, FALSE, sizeof(Hit))};
    g_array_set_clear_func(pass.hits, (GDestroyNotify)hit_clear);
    apply_rules(&pass, FALSE);
    if (place == PLACE_PROSE)
        read_prose(&pass);
    apply_rules(&pass, TRUE);
    return pass.hits;
}

const char *engine_scan(const Engine *engine, const char *file, const char *text, size_t length,
                        Place place, GPtrArray *findings)
{
    Run run = {engine, file, place == PLACE_TOOL, BYTES_BETWEEN_CLOCK_READINGS};
    if (length > 0 && has_time(&run, 0)) {
        g_autoptr(GArray) hits =
            find_hits(&run, text, length, run.is_tool_text ? PLACE_PROSE : place, 0);
        for (guint i = 0; i < hits->len; i++)
            g_ptr_array_add(findings, g_steal_pointer(&g_array_index(hits, Hit, i).finding));
    }
    if (matcher_gave_up(engine->matcher))
        run.fault = "a pattern was too costly to match against it";
    return run.is_out_of_time ? OUT_OF_TIME : run.fault;
}
