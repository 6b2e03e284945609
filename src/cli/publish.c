#include "app/publish.h"
#include "app/audit/witness.h"
#include "base/text.h"
#include "cli/admin/log.h"
#include "cli/command.h"
#include "cli/output.h"

static ExitStatus run(Invocation *call, GError **error)
{
    app_yield_processor(call->app);
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_autoptr(json_t) publication = transaction ? publish(call->app, error) : NULL;
    if (!publication || !command_commit(call, transaction, error))
        return EXIT_WITH_ERROR;
    witness_note_latest(call->app);
    if (call->json) {
        print_json(publication);
        return EXIT_DONE;
    }
    const json_t *manifest = member_get(publication, "manifest");
    print_line("Publication %" G_GINT64_FORMAT ": %s entries, %s changed.",
               member_integer(publication, "number", 0),
               text_count(member_integer(manifest, "entry_count", 0)).text,
               text_count(member_integer(publication, "changed", 0)).text);
    print_line("Digest %s", member_text(publication, "digest"));
    print_line("Key    %s", member_text(manifest, "key_id"));
    const char *ranking = member_text(member_get(manifest, "ranking"), "summary");
    if (ranking)
        print_line("%s", ranking);
    return EXIT_DONE;
}

const Command publish_command = {
    .name = "publish",
    .group = GROUP_OPERATE,
    .data = DATA_WRITE,
    .summary = "Sign a snapshot of every public entry",
    .details = "A publication never changes, and names the digest of the one before it. It is\n"
               "signed with the Ed25519 key in the data folder, which is made on first use. It is\n"
               "served at /v1/publications.",
    .run = run,
};
