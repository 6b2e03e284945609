#include "web/route.h"

#include "app/find.h"
#include "app/paging.h"
#include "app/reviews/versions.h"
#include "base/message.h"
#include "base/resource.h"
#include "base/translatable.h"
#include "formats/reviews/scorecard_file.h"
#include "store/blob_store.h"
#include "view/reviews/review_list.h"
#include "view/reviews/scorecard_page.h"
#include "web/page_reply.h"
#include "web/reviews/reviewed_entry.h"

#include <string.h>

enum {
    PAGE_SIZE = 50,
    MAX_PAGE_SIZE = 200,
};

Entry *request_reviewed_entry(const Request *request, gint64 *version, GError **error)
{
    *version = REVIEW_CURRENT;
    return review_version_parse(request_parameter(request, "version"), version, error)
               ? find_public_entry(request->app, request_parameter(request, "id"), error)
               : NULL;
}

/* The very bytes whose digest the attestation names. */
static Reply *answer_scorecard(Request *request, GError **error)
{
    gint64 number;
    g_autoptr(Entry) entry = request_reviewed_entry(request, &number, error);
    g_autoptr(json_t) version = entry ? review_version(request->app, entry, number, error) : NULL;
    GBytes *body =
        version ? blob_get(request->app->store, member_text(version, "sha256"), error) : NULL;
    if (!body)
        return NULL;
    Reply *reply = reply_bytes("application/json", body);
    reply_set_header(reply, "Link", "</data/" SCORECARD_SCHEMA ">; rel=\"describedby\"");
    return reply;
}

const Route scorecard_route = {
    .method = "GET",
    .pattern = "/data/scorecards/{id}.json",
    .summary = "An entry's current review scorecard",
    .answer = answer_scorecard,
    .is_exported = TRUE,
};

const Route scorecard_version_route = {
    .method = "GET",
    .pattern = "/data/scorecards/{id}/{version}.json",
    .summary = "One version of that scorecard",
    .answer = answer_scorecard,
    .is_exported = TRUE,
};

static Reply *answer_schema(Request *request G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return reply_text("application/schema+json", resource_get(SCORECARD_SCHEMA, NULL));
}

const Route scorecard_schema_route = {
    .method = "GET",
    .pattern = "/data/" SCORECARD_SCHEMA,
    .summary = "The JSON Schema of scorecards",
    .answer = answer_schema,
    .is_exported = TRUE,
};

static Reply *answer_evidence(Request *request, GError **error)
{
    const char *file = request_parameter(request, "file");
    g_autofree char *digest = g_strndup(file, strcspn(file, "."));
    g_autofree char *media_type = NULL;
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    GBytes *body = entry ? review_file(request->app, entry, digest, &media_type, error) : NULL;
    return body ? reply_bytes(media_type, body) : NULL;
}

const Route evidence_route = {
    .method = "GET",
    .pattern = "/data/evidence/{id}/{file}",
    .summary = "A file of evidence from a published review, named by its SHA-256",
    .answer = answer_evidence,
    .is_slow = TRUE,
    .is_costly = TRUE,
    .is_exported = TRUE,
};

static Reply *answer_versions(Request *request, GError **error)
{
    g_autoptr(Entry) entry =
        find_public_entry(request->app, request_parameter(request, "id"), error);
    g_autoptr(json_t) versions = entry ? review_version_list(request->app, entry, error) : NULL;
    g_autoptr(json_t) from = versions ? compared_from(request->app, entry, error) : NULL;
    if (!from)
        return NULL;
    g_autoptr(json_t) document =
        json_pack("{s:O, s:O}", "versions", versions, "compared_from", from);
    return reply_json(document);
}

const Route review_versions_route = {
    .method = "GET",
    .pattern = "/v1/entries/{id}/reviews",
    .summary = "The versions of an entry's review, and the reviews that compare themselves to it",
    .answer = answer_versions,
};

/* {reviews, next_cursor} */
static json_t *list_document(const Request *request, GError **error)
{
    ReviewQuery query = {.now = app_now(request->app)};
    const char *cursor = request_query(request, "cursor");
    int limit;
    if (!request_limit(request, PAGE_SIZE, MAX_PAGE_SIZE, &limit, error))
        return NULL;
    if (!paging_read_offset(cursor, &query.offset, error))
        return NULL;
    query.limit = limit + 1;
    json_t *reviews = review_list(request->app, &query, error);
    if (!reviews)
        return NULL;
    gboolean has_more = json_array_remove(reviews, (size_t)limit) == 0;
    return json_pack("{s:o, s:o?}", "reviews", reviews, "next_cursor",
                     has_more ? json_sprintf("%" G_GINT64_FORMAT, query.offset + limit) : NULL);
}

static Reply *answer_list(Request *request, GError **error)
{
    g_autoptr(json_t) document = list_document(request, error);
    return document ? reply_json(document) : NULL;
}

const Route review_list_route = {
    .method = "GET",
    .pattern = "/v1/reviews",
    .summary = "Current reviews by score, with the stale ones last",
    .answer = answer_list,
};

static Reply *reply_review_page(const Request *request, const char *template_name,
                                const char *title, json_t *context, GError **error)
{
    member_set_text(context, "section", "/reviews");
    member_set_text(context, "stylesheet", "reviews.css");
    return page_reply(request, template_name, title, context, error);
}

static Reply *answer_list_page(Request *request, GError **error)
{
    g_autoptr(json_t) context = list_document(request, error);
    if (!context)
        return NULL;
    member_set(context, "has_reviews",
               json_boolean(json_array_size(member_get(context, "reviews"))));
    return reply_review_page(request, "reviews", N_("Reviews"), context, error);
}

const Route reviews_page_route = {
    .method = "GET",
    .pattern = "/reviews",
    .summary = "The list of reviews",
    .answer = answer_list_page,
    .is_page = TRUE,
    .is_exported = TRUE,
};

static Reply *answer_page(Request *request, GError **error)
{
    gint64 version;
    g_autoptr(Entry) entry = request_reviewed_entry(request, &version, error);
    g_autoptr(json_t) context = entry ? scorecard_page(request->app, entry, version, error) : NULL;
    if (!context)
        return NULL;
    json_t *title = message_new(N_("[review_title] Review of %s"), entry_name(entry));
    member_set(context, "title_message", title);
    return reply_review_page(request, "review", message_text(title), context, error);
}

const Route review_page_route = {
    .method = "GET",
    .pattern = "/reviews/{id}",
    .summary = "An entry's current review",
    .answer = answer_page,
    .is_page = TRUE,
    .is_exported = TRUE,
};

const Route review_version_page_route = {
    .method = "GET",
    .pattern = "/reviews/{id}/{version}",
    .summary = "One version of that review",
    .answer = answer_page,
    .is_exported = TRUE,
    .is_page = TRUE,
};
