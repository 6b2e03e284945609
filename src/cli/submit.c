#include "app/submissions/publisher.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"
#include "rules/submissions/domain.h"

#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    const Invocation *call;
    const char *server;
    SubmissionAction action;
    json_t *submission;
} Walk;

static void print_status(const json_t *entry)
{
    const json_t *lifecycle = member_get(entry, "lifecycle");
    print_line("%s is %s. %s.", member_text(entry, "id"),
               member_is_true(lifecycle, "hidden") ? "withdrawn" : member_text(lifecycle, "state"),
               member_text(member_get(entry, "verification"), "summary"));
    if (member_is_true(entry, "update_held"))
        print_line("Your changes wait for the operator.");
}

static void print_outcome(const Walk *walk, const json_t *entry, gboolean is_new)
{
    const char *id = member_text(entry, "id");
    const char *state = member_text(member_get(entry, "lifecycle"), "state");
    if (walk->action == ACTION_WITHDRAW) {
        print_line("Withdrew %s. Submit it again to restore it.", id);
        return;
    }
    const json_t *refusal = member_get(entry, "update_declined");
    if (refusal)
        print_line("The operator declined your changes on %s: %s",
                   instant_date(member_instant(refusal, "declined_at")).text,
                   member_text(refusal, "reason"));
    if (walk->action == ACTION_STATUS) {
        print_status(entry);
    } else if (text_equal(state, state_name(STATE_CANDIDATE))) {
        print_line("Submitted %s. It will be public once the operator has reviewed it.", id);
    } else if (member_is_true(entry, "update_held")) {
        print_line("Submitted changes to %s. They will show once the operator has reviewed them.",
                   id);
    } else {
        const char *done = walk->action == ACTION_RERUN ? "Checking"
                           : is_new                     ? "Listed"
                                                        : "Updated";
        print_line("%s %s. The automated checks are queued, and their results will be at", done,
                   id);
        print_line("%s/agents/%s", walk->server, id);
    }
    const char *warning = member_text(member_get(entry, "lookalike"), "title");
    if (warning)
        print_line("%s.", warning);
}

static ExitStatus send_submission(const Walk *walk, GError **error)
{
    gboolean is_new = FALSE;
    g_autoptr(json_t) entry =
        publisher_send(walk->call->app, walk->server, walk->submission, &is_new, error);
    if (!entry)
        return EXIT_WITH_ERROR;
    if (walk->call->json)
        print_json(entry);
    else
        print_outcome(walk, entry, is_new);
    return EXIT_DONE;
}

static ExitStatus send_through_webroot(const Walk *walk, const char *webroot, GError **error)
{
    g_autofree char *path =
        publisher_place_challenge(webroot, member_text(walk->submission, "nonce"), error);
    if (!path)
        return EXIT_WITH_ERROR;
    ExitStatus status = send_submission(walk, error);
    g_unlink(path);
    return status;
}

static gboolean wait_for_enter(void)
{
    int typed;
    while ((typed = getchar()) != '\n' && typed != EOF)
        continue;
    return typed == '\n';
}

/* A failed proof leaves the nonce good, so the publisher can mend the file and go on. */
static ExitStatus send_when_ready(const Walk *walk, GError **error)
{
    for (;;) {
        app_notice(walk->call->app, "Press Enter once it is there, or Ctrl-D to stop.");
        if (!wait_for_enter())
            return EXIT_UNDECIDED;
        g_autoptr(GError) refusal = NULL;
        ExitStatus status = send_submission(walk, &refusal);
        if (!refusal)
            return status;
        if (!strstr(refusal->message, CHALLENGE_PATH)) {
            g_propagate_error(error, g_steal_pointer(&refusal));
            return status;
        }
        app_notice(walk->call->app, "%s", refusal->message);
    }
}

static ExitStatus prove_and_send(const Walk *walk, GError **error)
{
    const Invocation *call = walk->call;
    const char *domain = member_text(walk->submission, "domain");
    g_autoptr(json_t) issued = publisher_ask_nonce(call->app, walk->server, domain, error);
    if (!issued)
        return EXIT_WITH_ERROR;
    const char *nonce = member_text(issued, "nonce"), *token = member_text(issued, "token");
    member_set_text(walk->submission, "nonce", nonce);
    member_set_text(walk->submission, "token", token);
    if (option_text(call, "webroot"))
        return send_through_webroot(walk, option_text(call, "webroot"), error);

    const char *url = member_text(issued, "challenge_url");
    app_notice(call->app, "Within the hour, serve this text at %s", url ? url : CHALLENGE_PATH);
    app_notice(call->app, "    %s", nonce);
    if (isatty(STDIN_FILENO))
        return send_when_ready(walk, error);

    app_notice(call->app, "Then repeat this command with --nonce %s --token %s", nonce, token);
    if (call->json)
        print_json(issued);
    return EXIT_UNDECIDED;
}

static char *server_address(const char *given, GError **error)
{
    g_autofree char *url = g_strconcat(strstr(given, "://") ? "" : "https://", given, NULL);
    while (g_str_has_suffix(url, "/"))
        url[strlen(url) - 1] = '\0';
    if (!text_is_web_url(url))
        return fail_null(error, ERROR_INPUT,
                         "--server must be an address such as https://example.org");
    return g_steal_pointer(&url);
}

static json_t *start_submission(const Invocation *call, SubmissionAction action, GError **error)
{
    const char *path = call->arguments[0], *stated = option_text(call, "domain");
    if (!path && (action == ACTION_SUBMIT || !stated))
        return fail_null(
            error, ERROR_INPUT,
            "name the listing's file; --rerun, --withdraw and --status can take --domain instead");
    g_autoptr(json_t) submission =
        path ? publisher_read_listing(path, call->app->encoding, error) : json_object();
    if (!submission)
        return NULL;
    if (stated) {
        g_autofree char *domain = domain_parse(stated, error);
        if (!domain || (path && !listing_check(submission, domain, error)))
            return NULL;
        member_set_text(submission, "domain", domain);
    }
    member_set_text(submission, "action", submission_action_name(action));
    return g_steal_pointer(&submission);
}

static gboolean read_action(const Invocation *call, SubmissionAction *action, GError **error)
{
    *action = ACTION_SUBMIT;
    for (int each = ACTION_RERUN; each < ACTION_COUNT; each++) {
        if (!option_flag(call, submission_action_name((SubmissionAction)each)))
            continue;
        if (*action != ACTION_SUBMIT)
            return fail(error, ERROR_INPUT, "give only one of --rerun, --withdraw and --status");
        *action = (SubmissionAction)each;
    }
    return !option_text(call, "nonce") == !option_text(call, "token") ||
           fail(error, ERROR_INPUT, "--nonce and --token go together");
}

static ExitStatus run(Invocation *call, GError **error)
{
    Walk walk = {call};
    g_autofree char *server = server_address(option_text(call, "server"), error);
    if (!server || !read_action(call, &walk.action, error))
        return EXIT_WITH_ERROR;
    g_autoptr(json_t) submission = start_submission(call, walk.action, error);
    if (!submission)
        return EXIT_WITH_ERROR;

    walk.server = server;
    walk.submission = submission;
    if (!option_text(call, "nonce"))
        return prove_and_send(&walk, error);
    member_set_text(submission, "nonce", option_text(call, "nonce"));
    member_set_text(submission, "token", option_text(call, "token"));
    return send_submission(&walk, error);
}

const Command submit_command = {
    .name = "submit",
    .group = GROUP_ADD,
    .data = DATA_NONE,
    .usage = "[FILE]",
    .max_arguments = 1,
    .summary = "List your agent on an Assay server by proving your domain",
    .details =
        "FILE is a JSON listing with at least a name and a homepage, or an A2A agent card. A\n"
        "domain has one listing, and submitting again replaces its details. Without\n"
        "--webroot the command says what to serve and waits; in a script it exits 3, to be\n"
        "repeated with --nonce and --token.\n\n"
        "  assay verify --file listing.json\n"
        "  assay submit listing.json --server https://registry.example --webroot /var/www/html",
    .options =
        (const Option[]){
            {"server", "URL", "The registry", .is_required = TRUE},
            {"webroot", "DIR", "Your site's folder, in which to put the challenge for a moment"},
            {"domain", "HOST", "The domain to prove; by default the homepage's"},
            {"rerun", NULL, "Only ask for the automated checks again"},
            {"withdraw", NULL, "Take the listing off the registry"},
            {"status", NULL, "Only ask how it stands, and why changes were declined"},
            {"nonce", "TEXT", "Finish with a nonce that is already being served"},
            {"token", "TEXT", "The token that came with it"},
            {0},
        },
    .run = run,
};
