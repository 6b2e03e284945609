#include "app/submissions/submit.h"

#include "app/battery/runs.h"
#include "app/ledger.h"
#include "app/rewrites.h"
#include "app/submissions/proof.h"
#include "app/submissions/resemblance.h"
#include "app/submissions/updates.h"
#include "base/text.h"
#include "rules/identity.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/listing.h"
#include "store/admin/update_store.h"
#include "store/entry_store.h"

#define VIA_WITHDRAWAL "withdrawal"
#define LONGEST_ID_PART 60

typedef struct {
    Applicant *applicant;
    App *app;
    char *domain;
    Proof proof;
    SubmissionAction action;
    json_t *given;   /* the claims that were sent */
    json_t *matches; /* look-alikes; NULL when there was no need to search */
    gboolean awaits_review;

    /* Set by load_listing(). */
    Entry *entry;    /* NULL when the domain has no listing */
    json_t *changes; /* those of `given` that differ from the entry's */
    json_t *claims;  /* as they would stand */
} Submission;

static void forget_listing(Submission *submission)
{
    g_clear_pointer(&submission->entry, entry_free);
    g_clear_pointer(&submission->changes, json_decref);
    g_clear_pointer(&submission->claims, json_decref);
}

static void submission_clear(Submission *submission)
{
    forget_listing(submission);
    g_free(submission->domain);
    json_decref(submission->given);
    json_decref(submission->matches);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Submission, submission_clear)

static gboolean admits(const Submission *submission, const char *way)
{
    return text_equal(settings_text(submission->app->settings, "submissions.admit"), way);
}

static gboolean read_submission(Submission *submission, const json_t *body, GError **error)
{
    static const char *const needed[] = {"domain", "nonce", "token"};
    for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
        if (text_is_empty(member_text(body, needed[i])))
            return fail(error, ERROR_INPUT, "\"%s\" is missing: repeat the one that %s gave",
                        needed[i], NONCE_ROUTE);

    submission->domain = domain_parse(member_text(body, "domain"), error);
    submission->proof =
        (Proof){submission->domain, member_text(body, "nonce"), member_text(body, "token")};
    if (!submission->domain ||
        !submission_action_parse(member_get(body, "action"), &submission->action, error))
        return FALSE;
    submission->given = listing_read(body, error);
    return submission->given != NULL;
}

static gboolean charge_client(Applicant *applicant, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(applicant->app->store, error);
    return transaction && limits_charge_client(applicant, "submissions", error) &&
           transaction_commit(transaction, error);
}

/* Only a sound nonce costs the domain any of its quota, or a fetch. */
static gboolean charge_proof(Submission *submission, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(submission->app->store, error);
    return transaction && proof_check_nonce(submission->app, &submission->proof, error) &&
           limits_charge_proof(submission->applicant, submission->domain, error) &&
           transaction_commit(transaction, error);
}

static char *identity_of(const char *domain)
{
    return g_strconcat("domain:", domain, NULL);
}

static gboolean load_entry(Submission *submission, GError **error)
{
    g_autofree char *identity = identity_of(submission->domain);
    g_autofree char *key = key_for_identity(identity);
    g_autoptr(GPtrArray) found = entry_store_find(submission->app->store, key, NULL, error);
    if (found && found->len > 0)
        submission->entry = g_ptr_array_steal_index(found, 0);
    return found != NULL;
}

static void merge_claims(Submission *submission)
{
    const Entry *entry = submission->entry;
    submission->changes = json_object();
    submission->claims =
        entry ? json_copy(entry->claims) : json_pack("{s:s}", CLAIM_DOMAIN, submission->domain);
    const char *field;
    json_t *value;
    json_object_foreach(submission->action == ACTION_SUBMIT ? submission->given : NULL, field,
                        value) {
        if (text_equal(field, "id") ||
            json_same(member_get(submission->claims, field), member_get(submission->given, field)))
            continue;
        json_object_set(submission->changes, field, value);
        if (json_is_null(value))
            json_object_del(submission->claims, field);
        else
            json_object_set(submission->claims, field, value);
    }
}

static gboolean refuse_if_barred(const Entry *entry, GError **error)
{
    State state = entry->decided_state;
    return (state != STATE_DELISTED && state != STATE_REJECTED) ||
           fail(error, ERROR_FORBIDDEN,
                "the operator has %s this site's listing, and a new proof cannot bring it back",
                state_name(state));
}

static gboolean check_existing(const Submission *submission, GError **error)
{
    const Entry *entry = submission->entry;
    const char *id = member_text(submission->given, "id");
    if (!refuse_if_barred(entry, error))
        return FALSE;
    if (id && !text_equal(id, entry->id))
        return fail(error, ERROR_CONFLICT,
                    "a domain has one listing, and that of %s has the id '%s', not '%s'",
                    submission->domain, entry->id, id);
    if (!entry->hidden || submission->action == ACTION_WITHDRAW)
        return TRUE;
    if (!text_equal(entry->hidden_via, VIA_WITHDRAWAL))
        return fail(error, ERROR_FORBIDDEN, "the operator has hidden this listing");
    return submission->action != ACTION_RERUN ||
           fail(error, ERROR_CONFLICT, "the listing was withdrawn; submit it again to restore it");
}

static gboolean check_key_is_not_barred(const Submission *submission, const char *key,
                                        GError **error)
{
    g_autoptr(GPtrArray) found = entry_store_find(submission->app->store, key, NULL, error);
    for (guint i = 0; found && i < found->len; i++) {
        const Entry *other = found->pdata[i];
        /* Anyone can name our address as their endpoint, so only a homepage makes it theirs. */
        g_autofree char *home = domain_of_url(entry_claim(other, "homepage"));
        gboolean is_same_site =
            domain_shares_site(home, member_text(submission->claims, "homepage"));
        if (is_same_site && !refuse_if_barred(other, error))
            return FALSE;
    }
    return found != NULL;
}

/* A removed site cannot return as a new entry either, with or without "www". */
static gboolean check_site_is_not_barred(const Submission *submission, GError **error)
{
    const char *domain = submission->domain;
    const char *bare = g_str_has_prefix(domain, "www.") ? domain + strlen("www.") : domain;
    g_autofree char *www = g_strconcat("www.", bare, NULL);
    g_autofree char *bare_identity = identity_of(bare);
    g_autofree char *www_identity = identity_of(www);
    g_auto(GStrv) keys = g_new0(char *, 6);
    keys[0] = key_for_url(member_text(submission->claims, "homepage"));
    keys[1] = key_for_url(bare);
    keys[2] = key_for_url(www);
    keys[3] = key_for_identity(bare_identity);
    keys[4] = key_for_identity(www_identity);
    for (char **key = keys; *key; key++)
        if (!check_key_is_not_barred(submission, *key, error))
            return FALSE;
    return TRUE;
}

static gboolean check_new(const Submission *submission, GError **error)
{
    if (submission->action != ACTION_SUBMIT)
        return fail(error, ERROR_NOT_FOUND, "%s has submitted no listing", submission->domain);
    if (admits(submission, "closed"))
        return fail(error, ERROR_FORBIDDEN, "this registry takes no new listings");
    return listing_check(submission->claims, submission->domain, error) &&
           check_site_is_not_barred(submission, error);
}

/* Its refusals tell of private entries, so they come only after the proof. */
static gboolean load_listing(Submission *submission, GError **error)
{
    forget_listing(submission);
    if (!load_entry(submission, error))
        return FALSE;
    merge_claims(submission);
    if (!submission->entry)
        return check_new(submission, error);
    return check_existing(submission, error) &&
           (submission->action != ACTION_SUBMIT ||
            listing_check(submission->claims, submission->domain, error));
}

/* A candidate needs no holding: it is reviewed as it then stands. */
static gboolean is_held(const Submission *submission)
{
    return submission->entry && submission->action == ACTION_SUBMIT &&
           submission->entry->decided_state != STATE_CANDIDATE && admits(submission, "review");
}

static gboolean search_lookalikes(Submission *submission, GError **error)
{
    if (!resemblance_may_change(submission->changes))
        return TRUE;
    submission->matches =
        resemblance_search(submission->app, submission->claims, submission->entry, error);
    return submission->matches != NULL;
}

static char *short_slug(const char *text)
{
    g_autofree char *cut = text_shorten(text, LONGEST_ID_PART);
    return text_slug(cut);
}

/* The id that was asked for; else the name, with the domain too if the name alone is taken. */
static char *choose_id(const Submission *submission, GError **error)
{
    const char *wish = member_text(submission->given, "id");
    g_autofree char *name = short_slug(member_text(submission->claims, "name"));
    g_autofree char *domain = short_slug(submission->domain);
    g_autofree char *both = g_strconcat(name, *name ? "-" : "", domain, NULL);
    const char *const ids[] = {wish ? wish : *name ? name : both, wish ? NULL : both, NULL};
    for (const char *const *id = ids; *id; id++) {
        g_autoptr(Entry) holder = NULL;
        if (!entry_store_get(submission->app->store, *id, &holder, error))
            return NULL;
        if (!holder)
            return g_strdup(*id);
    }
    return fail_null(error, ERROR_CONFLICT, "the id '%s' is another entry's; choose another \"id\"",
                     ids[0]);
}

/* Takes `body`. */
static gboolean append(Submission *submission, const char *topic, json_t *body, GError **error)
{
    g_autoptr(json_t) owned = body;
    Row row = {ROW_CLAIM, topic, submission->domain, owned};
    return ledger_append(submission->app, submission->entry, &row, error);
}

static gboolean add_listing(Submission *submission, GError **error)
{
    g_autofree char *id = choose_id(submission, error);
    if (!id)
        return FALSE;
    g_autofree char *identity = identity_of(submission->domain);
    member_set_text(submission->claims, "identity", identity);
    submission->entry = entry_new(id);
    State state = admits(submission, "auto") ? STATE_LISTED : STATE_CANDIDATE;
    return append(submission, TOPIC_CLAIMS,
                  ledger_admission(submission->claims, ADMITTED_BY_DOMAIN_PROOF, state), error);
}

static gboolean set_withdrawn(Submission *submission, gboolean is_withdrawn, GError **error)
{
    if (submission->entry->hidden == is_withdrawn)
        return TRUE;
    const char *reason = is_withdrawn ? "Withdrawn by its publisher" : "Submitted again";
    return append(submission, TOPIC_HIDING,
                  json_pack("{s:b, s:s, s:s}", "hidden", is_withdrawn, "via", VIA_WITHDRAWAL,
                            "reason", reason),
                  error);
}

static gboolean drop_held_update(const Submission *submission, GError **error)
{
    return update_store_put(submission->app->store, submission->entry->id, NULL, INSTANT_UNKNOWN,
                            error);
}

static gboolean take_changes(Submission *submission, GError **error)
{
    if (is_held(submission)) {
        /* They are of claims that the entry does not have yet. */
        g_clear_pointer(&submission->matches, json_decref);
        return update_hold(submission->app, submission->entry, submission->given,
                           &submission->awaits_review, error);
    }
    App *app = submission->app;
    g_autoptr(json_t) body = json_pack("{s:O}", "fields", submission->changes);
    Row row = {ROW_CLAIM, TOPIC_CLAIMS, submission->domain, body};
    return drop_held_update(submission, error) &&
           (json_object_size(submission->changes) == 0 ||
            (update_store_put_refusal(app->store, submission->entry->id, NULL, app_now(app),
                                      error) &&
             rewrite_take_claims(app, submission->entry, &row, error)));
}

static gboolean update_listing(Submission *submission, GError **error)
{
    const Entry *entry = submission->entry;
    if (!take_changes(submission, error))
        return FALSE;
    /* It was submitted while the registry still reviewed submissions. */
    if (entry->decided_state == STATE_CANDIDATE && !entry->operator_decided &&
        admits(submission, "auto") &&
        !append(submission, TOPIC_STATE,
                json_pack("{s:s, s:s, s:s}", "to", state_name(STATE_LISTED), "via",
                          admission_name(ADMITTED_BY_DOMAIN_PROOF), "reason",
                          "Passed domain proof"),
                error))
        return FALSE;
    return set_withdrawn(submission, FALSE, error);
}

static gboolean act(Submission *submission, GError **error)
{
    App *app = submission->app;
    if (submission->action == ACTION_STATUS)
        return TRUE;
    if (submission->action == ACTION_WITHDRAW)
        return drop_held_update(submission, error) && set_withdrawn(submission, TRUE, error);
    if (!limits_charge_run(submission->applicant, submission->claims, error))
        return FALSE;
    if (submission->action == ACTION_SUBMIT &&
        !(submission->entry ? update_listing(submission, error) : add_listing(submission, error)))
        return FALSE;
    return (!submission->matches ||
            resemblance_record(app, submission->entry, submission->matches, error)) &&
           battery_request_run(app, submission->entry->id, error);
}

Entry *submission_take(Applicant *applicant, const json_t *body, SubmissionOutcome *outcome,
                       GError **error)
{
    App *app = applicant->app;
    g_auto(Submission) submission = {applicant, app};
    if (!charge_client(applicant, error) || !read_submission(&submission, body, error) ||
        !charge_proof(&submission, error) ||
        !proof_check_challenge(app, &submission.proof, error) ||
        !load_listing(&submission, error) || !search_lookalikes(&submission, error))
        return NULL;

    /* A rival may have come first meanwhile, so the nonce and the listing are read again. */
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    if (!transaction || !proof_check_nonce(app, &submission.proof, error) ||
        !load_listing(&submission, error))
        return NULL;
    gboolean is_new = !submission.entry;
    if (!act(&submission, error) || !nonce_store_use(app->store, submission.proof.nonce, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    *outcome = is_new                     ? SUBMISSION_ADDED
               : submission.awaits_review ? SUBMISSION_HELD
                                          : SUBMISSION_APPLIED;
    return g_steal_pointer(&submission.entry);
}
