#include "app/company/decisions.h"

#include "app/admin/action.h"
#include "app/company/draft.h"
#include "app/company/launch_targets.h"
#include "app/company/watching.h"
#include "app/decide.h"
#include "app/find.h"
#include "base/clock.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/secrets.h"
#include "formats/typed_date.h"
#include "store/blob_store.h"
#include "store/company/decision_store.h"
#include "store/record_store.h"

#include <string.h>

enum {
    LONGEST_SERVER_NAME = 64
};

DecisionBook *decisions_in_force(const App *app, GError **error)
{
    gint64 position;
    if (!app->store)
        return decision_book_new();
    if (app->as_of == INSTANT_UNKNOWN)
        return decision_store_book(app->store, error);
    return record_position_at(app->store, app->as_of, &position, error)
               ? decision_store_book_at(app->store, position, error)
               : NULL;
}

static gboolean read_expiry(const char *text, Instant *expires_at, GError **error)
{
    if (!text)
        return TRUE;
    if (!typed_expiry(text, expires_at, error)) {
        g_prefix_error(error, "the expiry ");
        return FALSE;
    }
    return *expires_at > clock_now() || fail(error, ERROR_INPUT, "the expiry has passed");
}

/* A command goes into allowlists, so it must not start something else. An installed program is
 * taken on the operator's word. */
static gboolean starts_what_is_covered(const Decision *decision, const char *const *words)
{
    g_autoptr(json_t) targets = launch_targets(words);
    const char *text = json_string_value(json_array_get(targets, 0));
    g_autoptr(LookupTarget) target = text ? lookup_target_parse(text, NULL) : NULL;
    g_autoptr(GArray) names = target ? namings_of_target(text, target) : namings_new();
    /* A private package's registry is in its users' configuration, and not in the command. */
    g_autoptr(GArray) scopes = namings_new();
    namings_add_all(scopes, decision->scopes);
    namings_add_namesakes(scopes, decision->scopes);
    for (guint i = 0; i < names->len; i++) {
        const Naming *name = &g_array_index(names, Naming, i);
        const Naming *scope = namings_find(scopes, name->key);
        if (scope ? naming_overlap(scope, name) == OVERLAP_CERTAIN
                  : g_str_has_prefix(name->key, KEY_COMMAND))
            return TRUE;
    }
    return FALSE;
}

static gboolean add_command(Decision *decision, const char *line, GError **error)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return fail(error, ERROR_INPUT, "a command is empty, or has an open quote");
    if (words_hold_secret((const char *const *)words))
        return fail(
            error, ERROR_INPUT,
            "the command holds a secret, and decisions are published; pass it in a variable");
    if (!starts_what_is_covered(decision, (const char *const *)words))
        return fail(error, ERROR_INPUT, "the command must start %s, and name its version",
                    decision->target);
    json_t *command = json_array();
    for (char **word = words; *word; word++)
        json_array_append_new(command, json_text(*word));
    json_array_append_new(decision->commands, command);
    return TRUE;
}

static gboolean add_commands(Decision *decision, const DecisionWish *wish, GError **error)
{
    const char *own = launch_line_in(wish->target);
    if (own && !decision->is_block && !strstr(own, SECRET_MASK) &&
        !add_command(decision, own, error))
        return FALSE;
    for (size_t i = 0; i < json_array_size(wish->commands); i++)
        if (!add_command(decision, json_string_value(json_array_get(wish->commands, i)), error))
            return FALSE;
    return TRUE;
}

static gboolean check_name(const char *name, GError **error)
{
    return !name ||
           (strlen(name) <= LONGEST_SERVER_NAME &&
            !name[strspn(name, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-")]) ||
           fail(error, ERROR_INPUT, "a server's name has at most %d letters, digits, _ and -",
                LONGEST_SERVER_NAME);
}

static gboolean take_wish(const App *app, const DecisionWish *wish, Decision *decision,
                          GError **error)
{
    decision->made =
        (Acceptance){g_strdup(app->operator_name), decision_reason(wish->reason, error)};
    decision->owner = g_strdup(wish->owner ? wish->owner : app->operator_name);
    decision->instead = g_strdup(wish->instead);
    decision->name = g_strdup(wish->name);
    for (size_t i = 0; i < json_array_size(wish->accept); i++)
        json_array_append_new(decision->accepted,
                              json_pack("{s:n, s:O, s:b}", "code", "about",
                                        json_array_get(wish->accept, i), "required", FALSE));
    return decision->made.reason && read_expiry(wish->expires, &decision->expires_at, error) &&
           check_name(wish->name, error) && add_commands(decision, wish, error);
}

static gboolean keep_tools(App *app, const json_t *details, char **body, GError **error)
{
    if (!details)
        return TRUE;
    g_autofree char *text = json_write(details, JSON_STYLE_COMPACT);
    Digest digest;
    if (!blob_put(app->store, text, strlen(text), &digest, error))
        return FALSE;
    *body = g_strdup(digest.hex);
    return TRUE;
}

static const Naming *first_scope(const Decision *decision)
{
    return &g_array_index(decision->scopes, Naming, 0);
}

/* A new version of a server is started as the last one was, under the same name. */
static gint64 follow_earlier(const DecisionBook *book, Decision *decision)
{
    g_autoptr(GPtrArray) earlier = decision_book_find(book, decision->scopes, NULL);
    gint64 replaced = 0;
    for (guint i = 0; i < earlier->len; i++) {
        const Decision *other = earlier->pdata[i];
        if (other->is_block != decision->is_block ||
            !text_equal(first_scope(other)->key, first_scope(decision)->key))
            continue;
        if (!decision->name)
            decision->name = g_strdup(other->name);
        /* One that saw no release is of no use once another has. */
        if (!other->is_block && !first_scope(other)->versions && !replaced)
            replaced = other->number;
        if (!text_equal(first_scope(other)->versions, first_scope(decision)->versions))
            continue;
        replaced = other->number;
        if (json_array_size(decision->commands) == 0 &&
            !g_str_has_prefix(first_scope(other)->key, KEY_ID))
            json_array_extend(decision->commands, other->commands);
    }
    return replaced;
}

static gboolean record_decision(App *app, Decision *decision, GError **error)
{
    g_autoptr(DecisionBook) book = decision_store_book(app->store, error);
    if (!book)
        return FALSE;
    gint64 replaced = follow_earlier(book, decision);
    g_autoptr(json_t) body = decision_json(decision);
    const char *const in_the_row[] = {"number", "decision", "by", "at"};
    for (size_t i = 0; i < G_N_ELEMENTS(in_the_row); i++)
        json_object_del(body, in_the_row[i]);
    if (replaced)
        member_set(body, "replaces", json_integer(replaced));
    Row row = {ROW_DECISION, decision->is_block ? TOPIC_BLOCK : TOPIC_ALLOW, app->operator_name,
               body, .at = decision->at = clock_now()};
    gboolean is_recorded = decision_store_append(app->store, &row, error);
    decision->number = row.number;
    return is_recorded;
}

gboolean inspection_check_exists(const json_t *inspection, GError **error)
{
    return !member_is_true(inspection, "is_missing") ||
           fail(error, ERROR_INPUT, "it cannot be allowed: %s", member_text(inspection, "cause"));
}

static gboolean check_no_malware(const DecisionDraft *draft, GError **error)
{
    return !draft->malware ||
           fail(error, ERROR_INPUT, "it cannot be allowed: it is reported as malware (%s)",
                draft->malware);
}

json_t *decision_make(App *app, const DecisionWish *wish, GError **error)
{
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_auto(DecisionDraft) draft = {0};
    if (!transaction ||
        !decision_draft(app,
                        &(DraftQuestion){wish->target, wish->inspection, wish->is_block,
                                         .registry = wish->registry},
                        &draft, error) ||
        !check_no_malware(&draft, error) ||
        !action_check_unchanged(wish->seen, decision_draft_digest(&draft).hex, error) ||
        !take_wish(app, wish, draft.decision, error))
        return NULL;
    gboolean had_entry = draft.entry != NULL;
    if ((!wish->is_block && !watch_allowed(app, &draft, wish->kind, wish->inspection, error)) ||
        !keep_tools(app, draft.details, &draft.decision->details, error) ||
        !keep_tools(app, draft.declared, &draft.decision->declared, error) ||
        !record_decision(app, draft.decision, error) || !transaction_commit(transaction, error))
        return NULL;
    json_t *made = decision_json(draft.decision);
    member_set_text(made, "id", draft.entry ? draft.entry->id : NULL);
    member_set(made, "is_new_entry", json_boolean(draft.entry && !had_entry));
    return made;
}

static gboolean is_named_by(const Decision *decision, const GArray *asked)
{
    const Naming *name = namings_find(asked, first_scope(decision)->key);
    gboolean is_below = g_str_has_prefix(first_scope(decision)->key, KEY_DOMAIN) &&
                        name != namings_find_kind(asked, KEY_DOMAIN);
    return name && !is_below &&
           (!name->versions || text_equal(name->versions, first_scope(decision)->versions));
}

static const Decision *find_decision(const DecisionBook *book, const char *reference,
                                     GError **error)
{
    gint64 number = 0;
    g_autoptr(LookupTarget) target = lookup_target_parse(reference, error);
    if (!target)
        return NULL;
    g_autoptr(GArray) asked = g_ascii_string_to_signed(reference, 10, 1, G_MAXINT64, &number, NULL)
                                  ? NULL
                                  : namings_of_target(reference, target);
    g_autoptr(GPtrArray) near = decision_book_find(book, asked, NULL);
    const Decision *found = decision_book_get(book, number);
    for (guint i = 0; i < near->len; i++) {
        const Decision *decision = near->pdata[i];
        if (is_named_by(decision, asked) && found)
            return fail_null(error, ERROR_CONFLICT,
                             "decisions %" G_GINT64_FORMAT " and %" G_GINT64_FORMAT
                             " are both about that; give the number",
                             decision->number, found->number);
        found = is_named_by(decision, asked) ? decision : found;
    }
    return found ? found
                 : fail_null(error, ERROR_NOT_FOUND,
                             "no standing decision has that number or target; `assay decisions` "
                             "lists them");
}

json_t *decision_undo(App *app, const char *reference, const char *reason, GError **error)
{
    g_autofree char *trimmed = decision_reason(reason, error);
    g_autoptr(Transaction) transaction = trimmed ? store_begin_write(app->store, error) : NULL;
    g_autoptr(DecisionBook) book = transaction ? decision_store_book(app->store, error) : NULL;
    const Decision *decision = book ? find_decision(book, reference, error) : NULL;
    if (!decision)
        return NULL;
    g_autoptr(json_t) body =
        json_pack("{s:I, s:s}", "row", (json_int_t)decision->number, "reason", trimmed);
    Row row = {ROW_DECISION, TOPIC_UNDO, app->operator_name, body, .at = clock_now()};
    return decision_store_append(app->store, &row, error) && transaction_commit(transaction, error)
               ? decision_json(decision)
               : NULL;
}

static void note_end(json_t *by_number, const Row *row)
{
    gboolean is_undoing = row_is_about(row, TOPIC_UNDO);
    json_t *ended = member_get(
        by_number, text_count(member_integer(row->body, is_undoing ? "row" : "replaces", 0)).text);
    if (!ended)
        return;
    member_set_text(ended, "status", is_undoing ? "undone" : "replaced");
    member_set(ended, "ended",
               json_pack("{s:I, s:s, s:o, s:s?}", "row", (json_int_t)row->number, "by", row->actor,
                         "at", json_instant(row->at), "reason", member_text(row->body, "reason")));
}

json_t *decisions_history(App *app, gboolean include_ended, GError **error)
{
    gint64 position;
    g_autoptr(GPtrArray) rows = find_position(app, &position, error)
                                    ? decision_store_rows(app->store, position, error)
                                    : NULL;
    g_autoptr(json_t) history = json_array();
    g_autoptr(json_t) by_number = json_object();
    for (guint i = 0; rows && i < rows->len; i++) {
        const Row *row = rows->pdata[i];
        note_end(by_number, row);
        if (row_is_about(row, TOPIC_UNDO))
            continue;
        g_autoptr(Decision) decision = decision_of_row(row, error);
        if (!decision)
            return NULL;
        json_t *json = decision_json(decision);
        member_set_text(json, "status",
                        decision->expires_at > app_now(app) ? "in_force" : "expired");
        member_set(json, "ended", NULL);
        json_array_append_new(history, json);
        json_object_set(by_number, text_count(row->number).text, json);
    }
    json_t *newest_first = rows ? json_array() : NULL;
    for (size_t i = json_array_size(history); i-- > 0;)
        if (include_ended || !member_get(json_array_get(history, i), "ended"))
            json_array_append(newest_first, json_array_get(history, i));
    return newest_first;
}
