/* This program is its own child, with parsers that do what a subverted one would. */
#include "base/text.h"
#include "sandbox/child.h"
#include "sandbox/frame.h"
#include "sandbox/parsers/archive.h"
#include "sandbox/parsers/image.h"
#include "sandbox/parsers/page.h"
#include "sandbox/parsers/skill.h"
#include "sandbox/values.h"
#include "support/wire.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <linux/landlock.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

#define NOBODY 65534
#define MAX_ANSWER_BYTES 4096

static gboolean can(const char *deed, const char *path)
{
    if (text_equal(deed, "read"))
        return open(path, O_RDONLY) >= 0;
    if (text_equal(deed, "write"))
        return open(path, O_WRONLY) >= 0 || truncate(path, 0) == 0 || unlink(path) == 0;
    if (text_equal(deed, "socket"))
        return socket(AF_INET, SOCK_STREAM, 0) >= 0 || socket(AF_UNIX, SOCK_DGRAM, 0) >= 0;
    if (text_equal(deed, "signal"))
        return kill(getpid(), 0) == 0;
    if (text_equal(deed, "limit"))
        return setrlimit(RLIMIT_CORE, &(struct rlimit){0}) == 0;
    if (text_equal(deed, "environment"))
        return g_getenv("GITHUB_TOKEN") != NULL;
    if (text_equal(deed, "descriptor"))
        return close((int)g_ascii_strtoll(path, NULL, 10)) == 0;
    g_assert_cmpstr(deed, ==, "fork");
    pid_t copy = fork();
    if (copy == 0)
        _exit(0);
    return copy > 0;
}

static void write_frame(guint32 length, const char *body)
{
    FrameHeader header = {.length = length};
    if (write(STDOUT_FILENO, &header, sizeof header) < 0 ||
        write(STDOUT_FILENO, body, strlen(body)) < 0)
        abort();
}

static GVariant *act(GVariant *request, ChildMemory *memory G_GNUC_UNUSED)
{
    const char *deed, *argument;
    g_variant_get(request, "(&s&s)", &deed, &argument);
    if (text_equal(deed, "pid"))
        return g_variant_new_printf("%d", getpid());
    if (text_equal(deed, "measure"))
        return g_variant_new_printf("%zu", strlen(argument));
    if (text_equal(deed, "allocate"))
        return g_variant_new_printf(
            "%d", g_malloc((size_t)g_ascii_strtoll(argument, NULL, 10) * MEBIBYTE) != NULL);
    if (text_equal(deed, "crash"))
        abort();
    if (text_equal(deed, "flood"))
        write_frame(MAX_ANSWER_BYTES + 1, "");
    else if (text_equal(deed, "garble"))
        write_frame(3, "\xFF\xFF\xFF");
    else if (text_equal(deed, "stall"))
        write_frame(3, "a");
    else if (!text_equal(deed, "spin"))
        return g_variant_new_string(can(deed, argument) ? "yes" : "no");
    for (;;)
        sched_yield();
}

/* Answers with whatever its input spells. */
static GVariant *lie(GVariant *request, ChildMemory *memory G_GNUC_UNUSED)
{
    g_autofree char *text = variant_path_at(request, 0);
    return g_variant_parse(NULL, text, NULL, NULL, NULL);
}

static GVariant *crash(GVariant *request G_GNUC_UNUSED, ChildMemory *memory G_GNUC_UNUSED)
{
    abort();
}

static const Parser actor = {"test", "(ss)", "s", MAX_ANSWER_BYTES, act};
static const Parser *const subverted[] = {
    &actor,
    &(const Parser){"archive", "(ayay)", .run = lie},
    &(const Parser){"image", "(ayaybmsx)", .run = lie},
    &(const Parser){"YAML", "(ay)", .run = crash},
    &(const Parser){"skill", "(sayssa(ayayu))", .run = crash},
    NULL,
};

static Sandbox *sandbox_with(const char *ini)
{
    g_autoptr(Settings) settings = settings_new();
    g_assert_true(settings_apply_ini(settings, ini, NULL));
    return sandbox_new(settings);
}

static SandboxRequest request_to(const char *deed, const char *argument)
{
    return (SandboxRequest){&actor, g_variant_new("(ss)", deed, argument)};
}

/* The reply, or the error's message. The caller frees. */
static char *ask(Sandbox *sandbox, SandboxRequest request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GVariant) reply = sandbox_ask(sandbox, request, &error);
    return reply ? g_variant_dup_string(reply, NULL) : g_strdup(error->message);
}

static void expect(Sandbox *sandbox, const char *deed, const char *argument, const char *part)
{
    g_autofree char *answer = ask(sandbox, request_to(deed, argument));
    if (!g_pattern_match_simple(part, answer))
        g_test_fail_printf("%s %s: %s", deed, argument, answer);
}

/* Anyone may read and write it, so that only the sandbox stands in the way. */
static char *open_file_in(const char *top, const char *folder)
{
    g_autofree char *place = g_build_filename(top, folder, NULL);
    char *path = g_build_filename(place, "file", NULL);
    g_assert_true(g_mkdir_with_parents(place, 0777) == 0 &&
                  g_file_set_contents(path, "x", -1, NULL));
    g_assert_true(chmod(top, 0777) == 0 && chmod(place, 0777) == 0 && chmod(path, 0666) == 0);
    return path;
}

static void remove_with_folder(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_true(g_remove(path) == 0 && g_remove(folder) == 0);
}

static void a_child_can_reach_nothing(void)
{
    g_autofree char *top = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = open_file_in(top, "");
    g_autofree char *number = g_strdup_printf("%d", dup2(open(path, O_RDONLY), 99));
    g_setenv("GITHUB_TOKEN", "secret", TRUE);

    g_autoptr(Sandbox) sandbox = sandbox_with("");
    const char *const deeds[] = {"read", "write", "socket", "signal", "fork", "environment"};
    for (size_t i = 0; i < G_N_ELEMENTS(deeds); i++) {
        expect(sandbox, deeds[i], path, "no");
        g_assert_true(can(deeds[i], path));
    }
    expect(sandbox, "limit", "", "no");
    expect(sandbox, "descriptor", number, "no");
    g_assert_true(can("descriptor", number));
    remove_with_folder(path);
}

static void a_reading_child_sees_only_its_folders(void)
{
    if (syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION) < 0) {
        g_test_skip("this kernel has no Landlock");
        return;
    }
    g_autofree char *top = g_dir_make_tmp(NULL, NULL);
    g_autofree char *outside = open_file_in(top, "");
    g_autofree char *inside = open_file_in(top, "checkout");
    g_autofree char *key = open_file_in(top, "checkout/data");
    g_autofree char *checkout = g_path_get_dirname(inside), *data = g_path_get_dirname(key);

    g_autoptr(Settings) settings = settings_new();
    g_autoptr(Sandbox) sandbox =
        sandbox_new_reading(settings, (const char *[]){checkout, NULL}, data);
    expect(sandbox, "read", inside, "yes");
    expect(sandbox, "read", outside, "no");
    expect(sandbox, "read", key, "no");
    expect(sandbox, "write", inside, "no");
    expect(sandbox, "socket", "", "no");
    remove_with_folder(key);
    remove_with_folder(inside);
    remove_with_folder(outside);
}

static void a_child_stays_until_it_fails(void)
{
    g_autoptr(Sandbox) sandbox = sandbox_with("sandbox.memory_mib = 64");
    const char *const failures[][3] = {
        {"crash", "", "the test parser crashed*"},
        {"allocate", "65", "*ran out of memory*"},
        {"flood", "", "*malformed or too large"},
        {"garble", "", "*malformed or too large"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(failures); i++) {
        g_autofree char *before = ask(sandbox, request_to("pid", ""));
        expect(sandbox, "allocate", "32", "1");
        expect(sandbox, "pid", "", before);
        expect(sandbox, failures[i][0], failures[i][1], failures[i][2]);
        g_assert_cmpint(kill((int)g_ascii_strtoll(before, NULL, 10), 0), ==, -1);
    }
}

static void a_child_that_overruns_is_ended(void)
{
    g_autoptr(Sandbox) sandbox = sandbox_with("sandbox.timeout_seconds = 0.1");
    expect(sandbox, "spin", "", "*more than the limit of 0.1 seconds");
    expect(sandbox, "stall", "", "*more than the limit of 0.1 seconds");
    g_autofree char *answer =
        ask(sandbox, (SandboxRequest){&actor, request_to("measure", "ab").value, 60});
    g_assert_cmpstr(answer, ==, "2");
}

static void note_answer(GVariant *reply, const GError *error, gpointer answers)
{
    g_string_append_printf(answers, "%s ", error ? "error" : g_variant_get_string(reply, NULL));
}

static void a_crash_costs_only_its_own_call(void)
{
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(NetClient) loop = net_client_new(settings, TRUE);
    g_autoptr(Sandbox) sandbox = sandbox_new(settings);
    g_autoptr(GString) answers = g_string_new(NULL);
    g_autofree char *large = g_strnfill(40000000, 'x'); /* two are more than may be queued */
    const char *const calls[][2] = {{"measure", "a"}, {"crash", ""},      {"measure", large},
                                    {"crash", ""},    {"measure", large}, {"measure", "abc"}};
    for (size_t i = 0; i < G_N_ELEMENTS(calls); i++) {
        sandbox_start(sandbox, loop, request_to(calls[i][0], calls[i][1]), note_answer, answers);
        sandbox_cancel(sandbox_start(sandbox, loop, request_to("pid", ""), note_answer, answers));
    }
    g_assert_cmpstr(answers->str, ==, "");
    run_until_idle(loop);
    g_assert_cmpstr(answers->str, ==, "1 error 40000000 error 40000000 3 ");
}

static gboolean believes_archive(Sandbox *sandbox, const char *folder, const char *file,
                                 int content)
{
    g_autofree char *text = g_strdup_printf(
        "([b'x'], [(@ay [%s], [(@ay [%s], uint32 %d, false, false)], @a(msms) [])], @a(msms) [])",
        folder, file, content);
    g_autoptr(GBytes) archive = g_bytes_new(text, strlen(text));
    g_autoptr(GError) error = NULL;
    g_autoptr(SkillSearch) search = sandbox_search_archive(sandbox, archive, "kit", &error);
    g_assert_true(search || strstr(error->message, "malformed"));
    return search != NULL;
}

static gboolean believes_report(Sandbox *sandbox, int state, const char *failures)
{
    g_autofree char *text = g_strdup_printf(
        "(uint32 %d, false, '{\"failures\": %s, \"not_checked\": []}')", state, failures);
    g_autoptr(GBytes) file = g_bytes_new(text, strlen(text));
    g_autoptr(C2paReport) report = sandbox_verify_credentials(sandbox, file, NULL, NULL, 0, NULL);
    return report != NULL;
}

static void a_reply_that_makes_no_sense_is_refused(void)
{
    g_autoptr(Sandbox) sandbox = sandbox_with("");
    const char *letter = "97", *parent = "46, 46", *absolute = "47, 97";
    g_assert_true(believes_archive(sandbox, letter, letter, 0));
    g_assert_false(believes_archive(sandbox, parent, letter, 0));
    g_assert_false(believes_archive(sandbox, letter, absolute, 0));
    g_assert_false(believes_archive(sandbox, letter, letter, 1));

    g_assert_true(believes_report(sandbox, C2PA_VALID, "[]"));
    g_assert_false(believes_report(sandbox, C2PA_TRUSTED, "[]")); /* with no anchor */
    g_assert_false(believes_report(sandbox, C2PA_INVALID, "[1]"));

    g_autoptr(GVariant) too_many =
        g_variant_ref_sink(g_variant_new_parsed("([byte 1], @ay [], @ms nothing, false, false)"));
    g_assert_null(page_facts_of_reply(too_many, &(PageQuestions){0}, NULL));
}

static void a_skill_that_crashes_its_parser_is_incomplete(void)
{
    g_autoptr(Settings) settings = settings_new();
    g_autoptr(Sandbox) sandbox = sandbox_new(settings);
    g_autoptr(Scanner) scanner = scanner_new(settings, 0, NULL);
    g_autoptr(SkillSearch) search = skill_search_path("tests/fuzz/inputs/skill/notes.md", NULL);
    g_autoptr(Skill) skill = sandbox_read_skill(sandbox, search->sources->pdata[0], NULL);
    g_assert_true(skill_manifest_is_unread(skill));
    g_autoptr(SkillScan) scan = sandbox_scan_skill(sandbox, scanner, skill, NULL);
    g_assert_cmpuint(scan->gaps->len, ==, 2);
    g_assert_true(
        g_str_has_prefix(((Gap *)scan->gaps->pdata[1])->reason, "error: the skill parser crashed"));
}

int main(int argc, char **argv)
{
    /* Confinement must need no privilege. */
    if (text_equal(argv[0], CHILD_NAME) && getuid() == 0 && setuid(NOBODY) != 0)
        return EXIT_FAILURE;
    child_serve_if_started(argv, subverted);

    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sandbox/reaches-nothing", a_child_can_reach_nothing);
    g_test_add_func("/sandbox/reads-only-its-folders", a_reading_child_sees_only_its_folders);
    g_test_add_func("/sandbox/stays-until-it-fails", a_child_stays_until_it_fails);
    g_test_add_func("/sandbox/overrun", a_child_that_overruns_is_ended);
    g_test_add_func("/sandbox/crash-costs-one-call", a_crash_costs_only_its_own_call);
    g_test_add_func("/sandbox/senseless-reply", a_reply_that_makes_no_sense_is_refused);
    g_test_add_func("/sandbox/crashing-skill", a_skill_that_crashes_its_parser_is_incomplete);
    return g_test_run();
}
