#include "app/skills/mentions.h"

#include "app/jobs/job_kind.h"
#include "app/ledger.h"
#include "base/text.h"
#include "formats/feed.h"
#include "formats/text_file.h"
#include "record/repo.h"
#include "rules/identity.h"
#include "rules/skills/mention.h"
#include "rules/skills/skill_state.h"
#include "sandbox/parsers/list.h"
#include "store/entry_query.h"
#include "store/mention_store.h"

#include <string.h>

#define MAX_SOURCE_BYTES ((size_t)16 << 20)

/* Links are gathered as {repository's key: [{url, at}]}. */
static void add_link(json_t *links, const char *url, const json_t *at)
{
    g_autofree char *repo = repo_parse(url, NULL);
    g_autofree char *key = repo ? key_for_repo(repo) : NULL;
    if (!key)
        return;
    if (!member_get(links, key))
        member_set(links, key, json_array());
    json_array_append_new(member_get(links, key),
                          json_pack("{s:o, s:o}", "url", json_text(url), "at", json_or_null(at)));
}

static json_t *links_in(Sandbox *sandbox, const char *text, size_t length, GError **error)
{
    g_autoptr(json_t) links = json_object();
    if (!feed_is_likely(text, length)) {
        g_autoptr(LinkList) list = sandbox_read_list(sandbox, text, length, FALSE, error);
        for (guint i = 0; list && i < list->urls->len; i++)
            add_link(links, list->urls->pdata[i], NULL);
        return list ? g_steal_pointer(&links) : NULL;
    }
    g_autoptr(json_t) found = sandbox_read_feed(sandbox, text, length, error);
    for (size_t i = 0; i < json_array_size(found); i++)
        add_link(links, member_text(json_array_get(found, i), "url"),
                 member_get(json_array_get(found, i), "at"));
    return found ? g_steal_pointer(&links) : NULL;
}

typedef struct {
    App *app;
    json_t *template;    /* {source, label, url} */
    Instant read_before; /* when this list was last read */
    const json_t *links; /* into one repository */
    json_t *failure;     /* of our parser, in place of links */
    gint64 count;
} Taking;

/* The query is left out of what is shown, since a private feed keeps its key there. */
static json_t *describe_source(const char *source)
{
    g_autofree char *key = mention_source_of(source);
    if (key) {
        g_autofree char *url = g_strndup(source, strcspn(source, "?#"));
        return json_pack("{s:o, s:o, s:o}", "source", json_text(key), "label",
                         json_text(strstr(url, "//") + 2), "url", json_text(url));
    }
    g_autofree char *absolute = g_canonicalize_filename(source, NULL);
    g_autofree char *name = g_path_get_basename(absolute);
    return json_pack("{s:o, s:o, s:n}", "source",
                     json_sprintf("file:%.16s", digest_text(absolute).hex), "label",
                     json_text(name), "url");
}

static gboolean append_mention(App *app, Entry *entry, json_t *body, GError **error)
{
    return ledger_append(app, entry, &(Row){ROW_OBSERVATION, TOPIC_MENTION, "mentions", body},
                         error);
}

/* Has a skill's mention in this list say whether our parser now fails on the list. */
static gboolean follow_failure(Entry *entry, gpointer data, GError **error)
{
    const Taking *taking = data;
    const SkillMention *held =
        skill_mentions_find(skill_mentions(entry), member_text(taking->template, "source"));
    if (!held || !text_equal(held->label, member_text(taking->template, "label")) ||
        json_same(member_get(held->stored, "failure"), taking->failure))
        return TRUE;
    g_autoptr(json_t) body = json_copy(held->stored);
    if (taking->failure)
        json_object_set(body, "failure", taking->failure);
    else
        json_object_del(body, "failure");
    return append_mention(taking->app, entry, body, error);
}

static gboolean take_mention(Entry *entry, gpointer data, GError **error)
{
    Taking *taking = data;
    MentionKind best = MENTION_NONE;
    Instant now = app_now(taking->app), first = INSTANT_UNKNOWN;
    for (size_t i = 0; i < json_array_size(taking->links); i++) {
        const json_t *link = json_array_get(taking->links, i);
        MentionKind kind = mention_kind(member_text(link, "url"), entry);
        Instant at = member_instant(link, "at");
        best = MAX(best, kind);
        if (kind != MENTION_NONE && at != INSTANT_UNKNOWN &&
            (first == INSTANT_UNKNOWN || at < first))
            first = MIN(at, now);
    }
    const char *source = member_text(taking->template, "source");
    const GArray *mentions = skill_mentions(entry);
    const SkillMention *held = skill_mentions_find(mentions, source);
    gboolean is_news = held ? best == MENTION_DIRECT && !held->is_direct
                            : best != MENTION_NONE && mentions->len < MENTIONS_IN_STATE;
    if (!is_news || mention_is_from_owner(source, entry))
        return follow_failure(entry, taking, error);

    /* A list has no dates. A link is new only if an earlier reading could have found it. */
    if (first == INSTANT_UNKNOWN && taking->read_before >= entry->added_at)
        first = now;
    g_autoptr(json_t) body = json_copy(taking->template);
    member_set(body, "is_direct", json_boolean(best == MENTION_DIRECT));
    member_set(body, "mentioned_at", json_instant(first));
    taking->count++;
    return append_mention(taking->app, entry, body, error);
}

static gboolean record_links(App *app, const char *source, json_t *links, gint64 *count,
                             GError **error)
{
    g_autoptr(json_t) template = describe_source(source);
    Taking taking = {app, template};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !mention_source_mark_read(app->store, digest_text(source).hex, app_now(app),
                                                  &taking.read_before, error))
        return FALSE;
    for (void *at = json_object_iter(links); at; at = json_object_iter_next(links, at)) {
        EntryQuery query = {.include_private = TRUE,
                            .kind = KIND_SKILL,
                            .key = json_object_iter_key(at),
                            .sort = SORT_ID};
        taking.links = json_object_iter_value(at);
        if (!entry_query_each(app->store, &query, take_mention, &taking, error))
            return FALSE;
    }
    *count = taking.count;
    return transaction_commit(transaction, error);
}

/* A list is no entry, so the observation goes to the skills that it was last seen to mention. */
static gboolean record_failure(App *app, const char *source, json_t *failure, GError **error)
{
    g_autoptr(json_t) template = describe_source(source);
    EntryQuery skills = {.include_private = TRUE, .kind = KIND_SKILL, .sort = SORT_ID};
    return entry_query_each(app->store, &skills, follow_failure,
                            &(Taking){app, template, .failure = failure}, error);
}

gboolean mentions_take(App *app, Sandbox *sandbox, const char *source, const char *text,
                       size_t length, gint64 *count, GError **error)
{
    g_autoptr(json_t) links = links_in(sandbox, text, length, error);
    return links && record_links(app, source, links, count, error);
}

static json_t *links_in_file(Sandbox *sandbox, const char *path, const char *encoding,
                             GError **error)
{
    /* XML names its own encoding, so it must not be converted first. */
    g_autoptr(GBytes) raw = text_equal(path, "-") ? NULL : file_read(path, MAX_SOURCE_BYTES, NULL);
    if (raw && feed_is_likely(g_bytes_get_data(raw, NULL), g_bytes_get_size(raw)))
        return links_in(sandbox, g_bytes_get_data(raw, NULL), g_bytes_get_size(raw), error);
    g_autofree char *text = text_file_read_as(path, encoding, MAX_SOURCE_BYTES, error);
    return text ? links_in(sandbox, text, strlen(text), error) : NULL;
}

/* `*is_offline`, if asked for, says that the error is only that. */
static json_t *links_at(NetClient *net, Sandbox *sandbox, const char *source, const char *encoding,
                        gboolean *is_offline, GError **error)
{
    if (!text_is_web_url(source))
        return links_in_file(sandbox, source, encoding, error);
    g_autoptr(NetResponse) response =
        net_fetch(net, &(NetRequest){NET_SOURCE, source, .max_bytes = MAX_SOURCE_BYTES});
    if (is_offline)
        *is_offline = response->failure == NET_OFFLINE;
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "the list or feed gave no answer: %s",
                         response->message);
    if (!net_response_is_success(response))
        return fail_null(error, ERROR_UNAVAILABLE, "the list or feed answered HTTP %d",
                         response->status);
    return links_in(sandbox, response->body->str, response->body->len, error);
}

gboolean mentions_read(App *app, const char *source, const char *address, gint64 *count,
                       GError **error)
{
    if (address && !text_is_web_url(address))
        return fail(error, ERROR_INPUT, "'%s' is not an http or https address", address);
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    g_autoptr(Sandbox) sandbox = sandbox_new(app->settings);
    g_autoptr(json_t) links = links_at(net, sandbox, source, app->encoding, NULL, error);
    return links && record_links(app, address ? address : source, links, count, error);
}

/* A job's subject is public, and a source may hold a key or a private path. */
static char *subject_of(const char *source)
{
    g_autoptr(json_t) described = describe_source(source);
    return g_strdup_printf("%s (%.8s)", member_text(described, "label"), digest_text(source).hex);
}

static gboolean plan_readings(App *app, JobPlan *plan, GError **error G_GNUC_UNUSED)
{
    g_auto(GStrv) sources = settings_list(app->settings, "ranking.mention_sources");
    for (char **source = sources; *source; source++) {
        g_autofree char *subject = subject_of(*source);
        job_plan_add(plan, subject, (JobWish){0});
    }
    return TRUE;
}

static char *source_of(const App *app, const Job *job)
{
    g_auto(GStrv) sources = settings_list(app->settings, "ranking.mention_sources");
    for (char **source = sources; *source; source++) {
        g_autofree char *subject = subject_of(*source);
        if (text_equal(subject, job->subject))
            return g_strdup(*source);
    }
    return NULL;
}

static gboolean run_reading(JobBatch *batch, GError **error G_GNUC_UNUSED)
{
    Job *job = batch->jobs->pdata[0];
    g_autofree char *source = source_of(batch->app, job);
    gboolean is_offline = FALSE;
    g_autoptr(GError) fault = NULL;
    json_t *links =
        source ? links_at(batch->net, batch->sandbox, source, NULL, &is_offline, &fault) : NULL;
    gboolean parser_failed = fault && fault->domain == SANDBOX_ERROR;
    if (links)
        job->result = json_pack("{s:o}", "links", links);
    else if (parser_failed)
        job->result = json_pack("{s:o}", "failure", skill_failure(fault->message));

    if (!source || is_offline)
        job_skip(job);
    else if (fault)
        job_fail(job, "%s",
                 text_is_web_url(source) || parser_failed
                     ? fault->message
                     : "the file could not be read as a list or feed");
    else
        job_done(job);
    return TRUE;
}

static gboolean save_readings(App *app, GPtrArray *jobs, GError **error)
{
    for (guint i = 0; i < jobs->len; i++) {
        const Job *job = jobs->pdata[i];
        g_autofree char *source = source_of(app, job);
        json_t *failure = member_get(job->result, "failure");
        gint64 count;
        if (source &&
            !(failure ? record_failure(app, source, failure, error)
                      : record_links(app, source, member_get(job->result, "links"), &count, error)))
            return FALSE;
    }
    return TRUE;
}

const JobKind skill_mentions_job = {
    JOB_SKILL_MENTIONS,    "Mentions of skills in lists and feeds",
    .plan = plan_readings, .period_setting = "ranking.mention_hours",
    .run = run_reading,    .save = save_readings,
    .is_local = TRUE, /* a source may be a file */
};
