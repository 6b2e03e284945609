#include "app/vouch.h"

#include "app/find.h"
#include "app/ledger.h"
#include "base/text.h"
#include "rules/tested.h"

static gboolean record_decision(App *app, Transaction *transaction, Entry *entry, const char *topic,
                                json_t *body, GError **error)
{
    Row row = {ROW_DECISION, topic, app->operator_name, body};
    return ledger_append(app, entry, &row, error) && transaction_commit(transaction, error);
}

/* NULL when blank. */
static json_t *remark(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_autofree char *trimmed = text_trim(valid);
    return *trimmed ? json_text(trimmed) : NULL;
}

Entry *vouch_tested(App *app, const char *reference, const char *verdict_given, const char *notes,
                    GError **error)
{
    const TestedVerdict *verdict = tested_verdict_parse(verdict_given, error);
    if (!verdict)
        return NULL;
    g_autoptr(json_t) body =
        json_pack("{s:s, s:o?}", "verdict", verdict->name, "reason", remark(notes));
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry || !record_decision(app, transaction, entry, TOPIC_TESTED, body, error))
        return NULL;
    return g_steal_pointer(&entry);
}

static gboolean check_has_link(const Entry *entry, GError **error)
{
    if (!entry->is_submission)
        return fail(error, ERROR_CONFLICT, "%s was not submitted, so its links already count",
                    entry->id);
    return entry_claim(entry, "repo") || entry_claim(entry, "npm_package") ||
           entry_claim(entry, "pypi_package") ||
           fail(error, ERROR_CONFLICT, "%s names no repository or package", entry->id);
}

Entry *vouch_link(App *app, const char *reference, gboolean confirmed, const char *reason,
                  GError **error)
{
    g_autoptr(json_t) body =
        json_pack("{s:b, s:o?}", "confirmed", confirmed, "reason", remark(reason));
    if (!member_text(body, "reason"))
        return fail_null(error, ERROR_INPUT, "a decision needs a reason");
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry || !check_has_link(entry, error) ||
        !record_decision(app, transaction, entry, TOPIC_LINK, body, error))
        return NULL;
    return g_steal_pointer(&entry);
}
