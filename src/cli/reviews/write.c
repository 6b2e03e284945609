/* The review commands that import, draft and publish. */
#include "app/find.h"
#include "app/reviews/draft.h"
#include "app/reviews/evidence.h"
#include "app/reviews/import_reviews.h"
#include "cli/admin/log.h"
#include "cli/command.h"
#include "cli/import_counts.h"
#include "cli/output.h"
#include "cli/reviews/print_scorecard.h"

static ExitStatus run_import(Invocation *call, GError **error)
{
    ReviewImportOptions options = {option_flag(call, "dry-run"), option_text(call, "publisher"),
                                   option_text(call, "base-url")};
    ImportCounts counts;
    if (!reviews_import(call->app, (const char *const *)call->arguments, &options, &counts, error))
        return EXIT_WITH_ERROR;
    print_import_counts(call, "Scorecards: ", &counts);
    return EXIT_DONE;
}

static const Option import_options_table[] = {
    {"publisher", "NAME", "Whose reviews these are (default: what each file says)"},
    {"base-url", "URL", "The site to which their relative URLs belong"},
    {"dry-run", NULL, "Check the files, and write nothing"},
    {0},
};

const Command review_import_command = {
    .name = "review import",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "PATH...",
    .min_arguments = 1,
    .max_arguments = ANY_NUMBER,
    .summary = "Import other publishers' scorecards, of versions 1.0 to 2.2",
    .details =
        "A path is a scorecard, a JSON list of them, JSON Lines, or a folder of such files.\n"
        "A missing entry is added. Everything is written or nothing is.",
    .options = import_options_table,
    .run = run_import,
};

static ExitStatus run_new(Invocation *call, GError **error)
{
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    g_autoptr(json_t) draft =
        entry ? draft_start(call->app, entry, option_flag(call, "start-over"), error) : NULL;
    if (!draft)
        return EXIT_WITH_ERROR;
    g_autofree char *path = draft_path(call->app, entry->id);
    g_autoptr(json_t) result = json_pack("{s:o, s:O}", "path", json_text(path), "draft", draft);
    if (call->json) {
        print_json(result);
    } else {
        print_line("%s", path);
        app_notice(call->app, "edit that file; `assay review show %s --draft` says what it lacks",
                   entry->id);
    }
    return EXIT_DONE;
}

static const Option new_options[] = {
    {"start-over", NULL, "Discard the present draft, with its evidence and measurements"},
    {0},
};

const Command review_new_command = {
    .name = "review new",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "SLUG",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Start a draft, filled with what is known of the entry, and print its path",
    .details = "Edit the file: it needs an opinion, a rationale, a strength and a failure mode.\n"
               "Leave the score null to have it computed from the checklist.\n\n"
               "  $EDITOR \"$(assay review new aider)\"",
    .options = new_options,
    .run = run_new,
};

static ExitStatus run_attach(Invocation *call, GError **error)
{
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    g_autoptr(json_t) items =
        entry ? evidence_attach(call->app, entry->id, (const char *const *)call->arguments + 1,
                                option_text(call, "caption"), error)
              : NULL;
    if (!items)
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) result = json_pack("{s:O}", "evidence", items);
    if (call->json)
        print_json(result);
    else
        print_evidence(items);
    return EXIT_DONE;
}

static const Option attach_options[] = {
    {"caption", "TEXT", "What the evidence shows"},
    {0},
};

const Command review_attach_command = {
    .name = "review attach",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "SLUG FILE...",
    .min_arguments = 2,
    .max_arguments = ANY_NUMBER,
    .summary = "Attach screenshots or recordings to a draft, signed with C2PA",
    .details =
        "A PNG or JPEG gets an embedded manifest, and any other file a sidecar one. A file that\n"
        "is already signed, or has FILE.c2pa beside it, is verified and kept as it is.",
    .options = attach_options,
    .run = run_attach,
};

static ExitStatus run_detach(Invocation *call, GError **error)
{
    g_autoptr(Entry) entry = find_entry(call->app, call->arguments[0], error);
    if (!entry || !evidence_detach(call->app, entry->id, call->arguments[1], error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) result = json_pack("{s:o}", "detached", json_text(call->arguments[1]));
    if (call->json)
        print_json(result);
    else
        print_line("%s is no longer in the draft.", call->arguments[1]);
    return EXIT_DONE;
}

const Command review_detach_command = {
    .name = "review detach",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "SLUG NAME",
    .min_arguments = 2,
    .max_arguments = 2,
    .summary = "Take an attached file out of a draft",
    .run = run_detach,
};

static ExitStatus run_publish(Invocation *call, GError **error)
{
    gboolean dry_run = option_flag(call, "dry-run");
    g_autoptr(Transaction) transaction = store_begin_write(call->app->store, error);
    g_autoptr(json_t) scorecard =
        transaction ? draft_publish(call->app, call->arguments[0], dry_run, error) : NULL;
    if (!scorecard || (!dry_run && !command_commit(call, transaction, error)))
        return EXIT_WITH_ERROR;
    if (!dry_run)
        draft_remove_file(call->app, scorecard);
    if (call->json)
        print_json(scorecard);
    else
        print_line("%s the review of %s: %g, %s, %s confidence.",
                   dry_run ? "Ready to publish" : "Published", member_text(scorecard, "slug"),
                   member_number(scorecard, "score", 0), member_text(scorecard, "tier"),
                   member_text(scorecard, "confidence"));
    return EXIT_DONE;
}

static const Option publish_options[] = {
    {"dry-run", NULL, "Check the draft, and publish nothing"},
    {0},
};

const Command review_publish_command = {
    .name = "review publish",
    .group = GROUP_REVIEW,
    .data = DATA_WRITE,
    .usage = "SLUG",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Publish a draft as a new version of the review, and sign its attestation",
    .details =
        "A draft that is incomplete, or has a probe verdict that nobody has ruled on, exits 2.",
    .options = publish_options,
    .run = run_publish,
};
