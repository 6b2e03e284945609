#include "app/vouch.h"

#include "app/decide.h"
#include "app/find.h"
#include "app/ledger.h"
#include "rules/tested.h"

Entry *vouch_tested(App *app, const char *reference, const char *verdict_given, const char *notes,
                    GError **error)
{
    const TestedVerdict *verdict = tested_verdict_parse(verdict_given, error);
    if (!verdict)
        return NULL;
    g_autofree char *remark = decision_reason(notes, NULL);
    g_autoptr(json_t) body = json_pack("{s:s, s:s?}", "verdict", verdict->name, "reason", remark);
    Row row = {ROW_DECISION, TOPIC_TESTED, app->operator_name, body};
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry || !ledger_append(app, entry, &row, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&entry);
}

gboolean entry_has_links(const Entry *entry)
{
    return entry_claim(entry, "repo") || entry_claim(entry, "npm_package") ||
           entry_claim(entry, "pypi_package");
}

static gboolean check_has_link(const Entry *entry, GError **error)
{
    if (!entry->is_submission)
        return fail(error, ERROR_CONFLICT, "%s was not submitted, so its links already count",
                    entry->id);
    return entry_has_links(entry) ||
           fail(error, ERROR_CONFLICT, "%s names no repository or package", entry->id);
}

Entry *vouch_link(App *app, const char *reference, gboolean confirmed, const char *reason,
                  GError **error)
{
    g_autoptr(json_t) body = json_pack("{s:b}", "confirmed", confirmed);
    g_autoptr(Transaction) transaction = store_begin_write(app->store, error);
    g_autoptr(Entry) entry = transaction ? find_entry(app, reference, error) : NULL;
    if (!entry || !check_has_link(entry, error) ||
        !decision_record(app, entry, TOPIC_LINK, body, reason, error) ||
        !transaction_commit(transaction, error))
        return NULL;
    return g_steal_pointer(&entry);
}
