#include "app/lookup/waivers.h"

#include "app/search.h"
#include "base/message.h"
#include "base/text.h"
#include "rules/entry_document.h"
#include "rules/identity.h"
#include "rules/policy/evidence.h"
#include "rules/policy/reason.h"
#include "rules/register/register.h"
#include "scan/scanner.h"
#include "store/entry_store.h"

typedef struct {
    App *app;
    json_t *mistakes, *doubts; /* of sentences */
    GPtrArray *rules;          /* of Finding; read when first needed */
} Review;

static void review_clear(Review *review)
{
    json_decref(review->mistakes);
    json_decref(review->doubts);
    g_clear_pointer(&review->rules, g_ptr_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Review, review_clear)

/* By id, or by a name that no publisher could have chosen. */
static gboolean find_target(App *app, const char *target, Entry **entry, GError **error)
{
    g_autofree char *id = g_ascii_strdown(target, -1);
    if (!entry_store_get(app->store, id, entry, error))
        return FALSE;
    if (*entry)
        return TRUE;
    g_autofree char *identity = g_strconcat("mcp:", target, NULL);
    g_autofree char *key = key_for_identity(identity);
    EntryQuery query = {.include_private = TRUE, .text = target, .sort = SORT_MATCH};
    g_autoptr(GPtrArray) found = entry_store_find(app->store, key, NULL, error);
    GPtrArray *by_words = found ? entry_query_page(app->store, &query, NULL, error) : NULL;
    if (!by_words)
        return FALSE;
    g_ptr_array_extend_and_steal(found, by_words);
    RuleContext context = app_rule_context(app);
    for (guint i = 0; i < found->len && !*entry; i++) {
        g_autoptr(json_t) document = entry_document(found->pdata[i], &context);
        const char *name = evidence_sure_name(document);
        if (name && g_ascii_strcasecmp(name, target) == 0)
            *entry = g_ptr_array_steal_index(found, i);
    }
    return TRUE;
}

static gboolean note_missing(Review *review, const char *target, GError **error)
{
    App *app = review->app;
    EntryQuery query = {.include_private = TRUE, .text = target, .sort = SORT_MATCH, .limit = 1};
    g_autoptr(GPtrArray) near = search_prepare(app, app->store, &query, error)
                                    ? entry_query_page(app->store, &query, NULL, error)
                                    : NULL;
    if (near && near->len > 0)
        json_array_append_new(
            review->mistakes,
            message_new(
                N_("[waiver_misnames] the waiver '%s' names no entry's id; did you mean '%s'?"),
                target, ((const Entry *)near->pdata[0])->id));
    else if (near)
        json_array_append_new(
            review->mistakes,
            message_new(N_("[waiver_names_nothing] the waiver '%s' names no entry's id"), target));
    return near != NULL;
}

static gboolean read_rules(Review *review, GError **error)
{
    App *app = review->app;
    g_autoptr(Scanner) scanner =
        review->rules ? NULL : scanner_new(app->settings, app_now(app), error);
    if (scanner)
        review->rules = scanner_rules(scanner);
    return review->rules != NULL;
}

/* NULL-ended and borrowed. The caller frees the array. */
static const char **coverable_names(const Review *review, const Entry *entry)
{
    GPtrArray *names = g_ptr_array_new();
    for (int why = 0; why < WHY_COUNT; why++)
        g_ptr_array_add(names, (char *)why_definitions[why].code);
    for (guint i = 0; i < review->rules->len; i++)
        g_ptr_array_add(names, (char *)((const Finding *)review->rules->pdata[i])->rule);
    const json_t *found = member_get(register_listing(entry)->stored, "rules");
    for (size_t i = 0; i < json_array_size(found); i++)
        g_ptr_array_add(names, (char *)member_text(json_array_get(found, i), "rule"));
    g_ptr_array_add(names, NULL);
    return (const char **)g_ptr_array_free(names, FALSE);
}

static gboolean is_advisory_id(const char *text)
{
    return g_regex_match_simple("^(GHSA(-\\w{4}){3}|[A-Z]+-\\d[\\w-]+)$", text, G_REGEX_CASELESS,
                                0);
}

static void review_cover(Review *review, const char *target, const char *cover,
                         const char *const *names)
{
    g_autofree char *lower = g_ascii_strdown(cover, -1);
    if (g_strv_contains(names, lower) || is_advisory_id(cover))
        return;
    const char *nearest = text_nearest(lower, names);
    if (nearest)
        json_array_append_new(review->mistakes,
                              message_new(N_("[waiver_miscovers] the waiver '%s' covers '%s', "
                                             "which is no reason; did you mean '%s'?"),
                                          target, cover, nearest));
    else
        json_array_append_new(review->doubts,
                              message_new(N_("[waiver_covers_nothing] the waiver '%s' covers '%s', "
                                             "which is no known rule or advisory"),
                                          target, cover));
}

static gboolean review_waiver(Review *review, const Waiver *waiver, GError **error)
{
    g_autoptr(Entry) entry = NULL;
    if (!find_target(review->app, waiver->target, &entry, error))
        return FALSE;
    if (!entry)
        return note_missing(review, waiver->target, error);
    if (!waiver->covers)
        return TRUE;
    if (!read_rules(review, error))
        return FALSE;
    g_autofree const char **names = coverable_names(review, entry);
    for (char **cover = waiver->covers; *cover; cover++)
        review_cover(review, waiver->target, *cover, names);
    return TRUE;
}

static gboolean review_policy(Review *review, const Policy *policy, GError **error)
{
    review->mistakes = json_array();
    review->doubts = json_array();
    for (guint i = 0; i < policy->waivers->len; i++)
        if (!review_waiver(review, policy->waivers->pdata[i], error))
            return FALSE;
    return TRUE;
}

gboolean waivers_check(App *app, const Policy *policy, GError **error)
{
    g_auto(Review) review = {app};
    return review_policy(&review, policy, error) &&
           (json_array_size(review.mistakes) == 0 ||
            fail_with(error, ERROR_INPUT, json_incref(json_array_get(review.mistakes, 0))));
}

json_t *waivers_doubts(App *app, const Policy *policy, GError **error)
{
    g_auto(Review) review = {app};
    if (!review_policy(&review, policy, error))
        return NULL;
    json_array_extend(review.mistakes, review.doubts);
    return g_steal_pointer(&review.mistakes);
}
