#include "app/submissions/updates.h"

#include "app/admin/fields.h"
#include "cli/admin/log.h"
#include "cli/output.h"

static void print_value(const char *sign, const json_t *change, const char *side)
{
    const json_t *value = member_get(change, side);
    g_autofree char *text = value ? field_value_text(value) : NULL;
    if (text)
        print_line("  %s %s: %s", sign, member_text(change, "field"), text);
}

static void print_update(const json_t *update)
{
    print_line("Update %" G_GINT64_FORMAT " to %s, sent on %s", member_integer(update, "number", 0),
               member_text(update, "id"),
               instant_date(member_instant(update, "submitted_at")).text);
    const json_t *changes = member_get(update, "changes");
    for (size_t i = 0; i < json_array_size(changes); i++) {
        print_value("-", json_array_get(changes, i), "from");
        print_value("+", json_array_get(changes, i), "to");
    }
}

static ExitStatus run_list(Invocation *call, GError **error)
{
    json_t *updates = updates_list(call->app, 0, G_MAXINT, error);
    if (!updates)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) document = json_pack("{s:o}", "updates", updates);
    if (call->json)
        print_json(document);
    else if (json_array_size(updates) == 0)
        print_line("No update is waiting.");
    for (size_t i = 0; !call->json && i < json_array_size(updates); i++)
        print_update(json_array_get(updates, i));
    return EXIT_DONE;
}

const Command updates_command = {
    .name = "updates",
    .group = GROUP_DECIDE,
    .data = DATA_READ,
    .summary = "List the changes to listings that wait for review",
    .details =
        "They are held when submissions.admit is review. A publisher's further change gives the\n"
        "update a new number, so you accept only what you have read.",
    .run = run_list,
};

static ExitStatus settle(const Invocation *call, gboolean is_accepted, GError **error)
{
    g_autoptr(json_t) update =
        command_perform(call, is_accepted ? "updates-accept" : "updates-decline",
                        json_pack("{s:o}", "number", json_text(call->arguments[0])), error);
    if (!update)
        return EXIT_WITH_ERROR;
    if (call->json)
        print_json(update);
    else
        print_line("%s %s.", member_text(update, "id"),
                   is_accepted ? "is updated" : "stays as it was");
    return EXIT_DONE;
}

static ExitStatus run_accept(Invocation *call, GError **error)
{
    return settle(call, TRUE, error);
}

static ExitStatus run_decline(Invocation *call, GError **error)
{
    return settle(call, FALSE, error);
}

const Command updates_accept_command = {
    .name = "updates accept",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "NUMBER",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Let a publisher's changes into their listing",
    .options = (const Option[]){{"reason", "TEXT", "Why; it is logged with your name"}, {0}},
    .run = run_accept,
};

const Command updates_decline_command = {
    .name = "updates decline",
    .group = GROUP_DECIDE,
    .data = DATA_WRITE,
    .usage = "NUMBER",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Discard a publisher's changes, and keep the listing as it is",
    .options =
        (const Option[]){
            {"reason", "TEXT", "Why; its publisher can read this", .is_required = TRUE}, {0}},
    .run = run_decline,
};
