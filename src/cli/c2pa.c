#include "app/credentials.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/output.h"

#define MAX_FILE_BYTES ((size_t)1 << 30)
#define MAX_SIDECAR_BYTES ((size_t)64 << 20)

static const struct {
    const char *name, *source_type;
} sources[] = {{"screen", C2PA_SOURCE_SCREEN}, {"data", C2PA_SOURCE_DATA}};

static gboolean read_source(const char *name, const char **source_type, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        if (text_equal(name, sources[i].name))
            *source_type = sources[i].source_type;
    return !name || *source_type || fail(error, ERROR_INPUT, "--source must be screen or data");
}

static void print_report(const char *path, const C2paReport *report)
{
    print_line("%s: %s. %s", path, c2pa_state_name(report->state),
               c2pa_state_meaning(report->state));
    const struct {
        const char *label, *text;
    } facts[] = {{"Title", report->title},
                 {"Made with", report->generator},
                 {"Signer", report->signer},
                 {"Issuer", report->issuer}};
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i].text)
            print_line("  %-13s%s", facts[i].label, facts[i].text);

    size_t i;
    json_t *item;
    json_array_foreach(report->failures, i, item)
        print_line("  %-13s%s (%s)", i ? "" : "Failed", member_text(item, "message"),
                   member_text(item, "code"));
    json_array_foreach(report->not_checked, i, item)
        print_line("  %-13s%s", i ? "" : "Not checked", json_string_value(item));
}

static void show_report(const Invocation *call, const char *path, const C2paReport *report)
{
    if (!call->json) {
        print_report(path, report);
        return;
    }
    g_autoptr(json_t) json = c2pa_report_json(report);
    member_set_text(json, "path", path);
    print_json(json);
}

/* shot.png gives shot.signed.png, and talk.webm gives talk.webm.c2pa. */
static char *default_output(const char *path, gboolean is_embedded)
{
    if (!is_embedded)
        return g_strconcat(path, C2PA_SIDECAR_SUFFIX, NULL);
    const char *dot = strrchr(path, '.');
    const char *ending = dot && !strchr(dot, '/') ? dot : path + strlen(path);
    return g_strdup_printf("%.*s.signed%s", (int)(ending - path), path, ending);
}

static gboolean write_new_file(const char *path, GBytes *content, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return fail(error, ERROR_CONFLICT, "%s already exists; remove it or name another --output",
                    path);
    return file_replace(path, g_bytes_get_data(content, NULL), (gssize)g_bytes_get_size(content),
                        0666, error);
}

static ExitStatus run_sign(Invocation *call, GError **error)
{
    const App *app = call->app;
    const char *path = call->arguments[0];
    g_autofree char *name = g_path_get_basename(path);
    const char *title = option_text(call, "title");
    C2paStatement statement = {title ? title : name, NULL, app_now(app)};
    if (!read_source(option_text(call, "source"), &statement.source_type, error))
        return EXIT_WITH_ERROR;

    g_autoptr(GBytes) file = file_read(path, MAX_FILE_BYTES, error);
    g_autoptr(C2paSigner) signer =
        file ? credentials_signer(app->settings, app->data_dir, statement.time, error) : NULL;
    g_autoptr(GBytes) made = signer ? c2pa_sign(signer, file, &statement, error) : NULL;
    if (!made)
        return EXIT_WITH_ERROR;

    gboolean is_embedded = c2pa_can_embed(file);
    g_autofree char *usual_output = default_output(path, is_embedded);
    const char *output = option_text(call, "output") ? option_text(call, "output") : usual_output;
    g_autoptr(C2paReport) report = credentials_verify(
        app->settings, is_embedded ? made : file, is_embedded ? NULL : made, statement.time, error);
    if (!report || !write_new_file(output, made, error))
        return EXIT_WITH_ERROR;
    show_report(call, output, report);
    return EXIT_DONE;
}

static ExitStatus run_verify(Invocation *call, GError **error)
{
    const char *path = call->arguments[0];
    g_autoptr(GBytes) file = file_read(path, MAX_FILE_BYTES, error);
    if (!file)
        return EXIT_WITH_ERROR;

    g_autofree char *beside = default_output(path, FALSE);
    const char *sidecar_path = option_text(call, "sidecar");
    if (!sidecar_path && g_file_test(beside, G_FILE_TEST_EXISTS))
        sidecar_path = beside;
    g_autoptr(GBytes) sidecar =
        sidecar_path ? file_read(sidecar_path, MAX_SIDECAR_BYTES, error) : NULL;
    if (sidecar_path && !sidecar)
        return EXIT_WITH_ERROR;

    g_autoptr(C2paReport) report =
        credentials_verify(call->app->settings, file, sidecar, app_now(call->app), error);
    if (!report)
        return EXIT_WITH_ERROR;
    show_report(call, path, report);
    C2paState needed = option_flag(call, "require-trusted") ? C2PA_TRUSTED : C2PA_VALID;
    return report->state >= needed ? EXIT_DONE : EXIT_CHECK_SAID_NO;
}

const Command c2pa_sign_command = {
    .name = "c2pa sign",
    .group = GROUP_REVIEW,
    .data = DATA_NONE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Sign a file with Content Credentials",
    .details =
        "A PNG or JPEG is copied to NAME.signed.EXT with the manifest inside. Any other file gets\n"
        "a sidecar, FILE.c2pa. The certificate is c2pa.certificate_file, or else an untrusted one\n"
        "that is made in the data folder.",
    .options =
        (const Option[]){
            {"output", "PATH", "Where to write the signed image or the sidecar"},
            {"title", "TEXT", "The title in the manifest; by default the file's name"},
            {"source", "KIND", "How the file was made: screen (a capture) or data (a log)"},
            {0},
        },
    .run = run_sign,
};

const Command c2pa_verify_command = {
    .name = "c2pa verify",
    .group = GROUP_CHECK,
    .data = DATA_NONE,
    .usage = "FILE",
    .min_arguments = 1,
    .max_arguments = 1,
    .summary = "Check a file's Content Credentials",
    .details =
        "Answers trusted, valid, invalid or unsigned, and lists what was not checked. Exits 1 for\n"
        "invalid and unsigned. A signer is trusted through c2pa.trust_anchors_file.",
    .options =
        (const Option[]){
            {"sidecar", "PATH", "The manifest, if the file holds none; by default FILE.c2pa"},
            {"require-trusted", NULL, "Exit 1 for valid too"},
            {0},
        },
    .run = run_verify,
};
