#include "app/releases/confined.h"

#include "app/register/inspection.h"
#include "app/releases/enclosure.h"
#include "base/file.h"
#include "collect/mcp/survey.h"
#include "formats/releases/files.h"

#include <string.h>

#define INSTALL_SECONDS "300"
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    ReleaseReader *reader;
    const ConfinedRun *run;
    Enclosure *enclosure;
    const char *folder; /* where it is installed */
    GStrvBuilder *command;
} Preparation;

/* The path of node or python3, which the enclosure can then see. Borrowed from the enclosure. */
static const char *interpreter(const Preparation *work, gboolean is_python, GError **error)
{
    /* What the path finds may be a version manager's stand-in, so the program itself is asked. */
    const char *const *asking =
        is_python ? ARGUMENTS("python3", "-I", "-c",
                              "import os, sys; print(os.path.realpath(sys.executable))")
                  : ARGUMENTS("node", "-p", "process.execPath");
    g_autofree char *path = NULL;
    if (!g_spawn_sync("/", (char **)asking, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL,
                      NULL, NULL, &path, NULL, NULL, NULL) ||
        *path != '/')
        return fail_null(error, ERROR_UNAVAILABLE,
                         "starting this package needs %s, which is not installed", asking[0]);
    return enclosure_show_program(work->enclosure, g_strchomp(path), error);
}

static gboolean is_on_this_machine(const char *registry)
{
    return g_regex_match_simple("^https?://([^/@]*@)?(localhost|127(\\.\\d+){3})(:\\d+)?(/|$)",
                                registry, 0, 0);
}

/* The installer's own registry serves when none is known. */
static gboolean install(const Preparation *work, const char *const *command, GError **error)
{
    const Package *package = work->run->contents->package;
    g_autofree char *registry = work->run->release
                                    ? g_strdup(work->run->release->source)
                                    : registries_configured(&work->reader->registries, package);
    if (registry && package->ecosystem == PACKAGE_PYPI && !strstr(registry, "simple")) {
        g_autofree char *root = registry;
        registry = g_build_path("/", root, "simple", NULL);
    }
    g_autofree char *naming =
        registry ? g_strconcat(package->ecosystem == PACKAGE_NPM ? "npm_config_registry="
                                                                 : "PIP_INDEX_URL=",
                               registry, NULL)
                 : NULL;
    gboolean has_network = !work->reader->app->offline || work->run->release ||
                           (registry && is_on_this_machine(registry));
    app_notice(work->reader->app, "Installing %s with scripts off.", package->name);
    return enclosure_install(work->enclosure, command, naming, has_network, error);
}

static gboolean prepare_npm(const Preparation *work, const char *archive, GError **error)
{
    g_autofree char *npm = g_find_program_in_path("npm");
    if (!npm)
        return fail(error, ERROR_UNAVAILABLE,
                    "installing this package needs npm, which is not installed");
    const char *node = interpreter(work, FALSE, error),
               *script = node ? enclosure_show_program(work->enclosure, npm, error) : NULL;
    /* npm prepares a git dependency by running its scripts, whatever it is told. */
    if (!script ||
        !install(work,
                 ARGUMENTS("timeout", INSTALL_SECONDS, node, script, "install", "--ignore-scripts",
                           "--git=/bin/false", "--no-audit", "--no-fund", "--no-update-notifier",
                           "--fetch-retries=0", "--prefix", work->folder, archive),
                 error))
        return FALSE;
    g_autofree char *program =
        g_build_filename(work->folder, "node_modules", ".bin", work->run->contents->program, NULL);
    g_strv_builder_add(work->command, program);
    return TRUE;
}

static gboolean prepare_wheel(const Preparation *work, const char *archive, GError **error)
{
    const char *python = interpreter(work, TRUE, error);
    g_autofree char *site = g_build_filename(work->folder, "site", NULL),
                    *search = g_strconcat("PYTHONPATH=", site, NULL);
    if (!python ||
        !install(work,
                 ARGUMENTS("timeout", INSTALL_SECONDS, python, "-I", "-m", "pip", "install",
                           "--quiet", "--only-binary=:all:", "--no-compile", "--retries=0",
                           "--disable-pip-version-check", "--target", site, archive),
                 error))
        return FALSE;
    g_autofree char *program = g_build_filename(site, "bin", work->run->contents->program, NULL);
    g_strv_builder_add_many(work->command, "env", search, python, program, NULL);
    return TRUE;
}

/* For a bundle or a folder, which brings all that it needs. */
static gboolean prepare_entry_point(const Preparation *work, const char *folder, GError **error)
{
    const char *entry_point = work->run->contents->entry_point;
    if (!entry_point)
        return fail(error, ERROR_INPUT,
                    "it names no file to start; give its wheel or its npm archive instead");
    gboolean is_python = g_str_has_suffix(entry_point, ".py");
    const char *program = interpreter(work, is_python, error);
    g_autofree char *script = g_build_filename(folder, entry_point, NULL),
                    *search = g_strconcat("PYTHONPATH=", folder, "/server/lib", NULL);
    if (program)
        g_strv_builder_add_many(work->command, "env", search, program, script, NULL);
    return program != NULL;
}

/* The reader has refused every path that leaves the archive, and no link is written. */
static gboolean unpack(const Preparation *work, GBytes *archive, GError **error)
{
    g_autoptr(Skill) bundle = package_files_of_archive(archive, "the bundle");
    for (guint i = 0; i < bundle->files->len; i++) {
        const SkillFile *file = bundle->files->pdata[i];
        g_autofree char *path = g_build_filename(work->folder, file->path, NULL),
                        *parent = g_path_get_dirname(path);
        size_t length;
        const char *bytes = g_bytes_get_data(file->bytes, &length);
        g_mkdir_with_parents(parent, 0700);
        if (file->kind != CONTENT_LINK &&
            !g_file_set_contents_full(path, bytes ? bytes : "", (gssize)length,
                                      G_FILE_SET_CONTENTS_NONE, 0700, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean prepare_archive(const Preparation *work, GError **error)
{
    const ConfinedRun *run = work->run;
    g_autoptr(GBytes) archive = run->release
                                    ? release_download(work->reader, run->release, error)
                                    : file_read(run->path, PACKAGE_MAX_ARCHIVE_BYTES, error);
    g_autofree char *name = g_path_get_basename(run->release ? run->release->file : run->path),
                    *path = g_build_filename(work->folder, name, NULL);
    if (!archive)
        return FALSE;
    if (g_str_has_suffix(name, ".mcpb") || g_str_has_suffix(name, ".dxt"))
        return unpack(work, archive, error) && prepare_entry_point(work, work->folder, error);
    const Package *package = run->contents->package;
    if (!package || !run->contents->program || strchr(run->contents->program, '/'))
        return fail(error, ERROR_INPUT, "it installs no program, so there is nothing to start");
    if (package->ecosystem == PACKAGE_PYPI && !g_str_has_suffix(name, ".whl"))
        return fail(error, ERROR_UNAVAILABLE,
                    "it has no wheel, and building one would run its code, so it is not started");
    return file_replace(path, g_bytes_get_data(archive, NULL), (gssize)g_bytes_get_size(archive),
                        0600, error) &&
           (package->ecosystem == PACKAGE_NPM ? prepare_npm : prepare_wheel)(work, path, error);
}

/* An installed package finds its dependencies in the node_modules that holds it. */
static gboolean prepare_folder(const Preparation *work, GError **error)
{
    g_autofree char *folder = realpath(work->run->path, NULL);
    const char *modules = folder ? strstr(folder, "/node_modules/") : NULL;
    g_autofree char *shown =
        modules ? g_strndup(folder, (size_t)(modules - folder) + strlen("/node_modules"))
                : g_strdup(folder);
    if (!folder)
        return fail(error, ERROR_INPUT, "cannot find %s", work->run->path);
    return enclosure_show(work->enclosure, shown, error) &&
           prepare_entry_point(work, folder, error);
}

json_t *confined_survey(ReleaseReader *reader, const ConfinedRun *run, GError **error)
{
    g_autoptr(Enclosure) enclosure = enclosure_new(reader->app, error);
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    if (!enclosure)
        return NULL;
    Preparation work = {reader, run, enclosure, enclosure_folder(enclosure), command};
    gboolean is_folder = !run->release && g_file_test(run->path, G_FILE_TEST_IS_DIR);
    if (!(is_folder ? prepare_folder : prepare_archive)(&work, error))
        return NULL;
    g_strv_builder_addv(command, (const char **)run->arguments);
    g_auto(GStrv) inner = g_strv_builder_end(command);
    g_auto(GStrv) whole =
        enclosure_command(enclosure, (const char *const *)inner, run->environment);
    McpTarget target = inspection_target(reader->app->settings);
    target.command = (const char *const *)whole;
    return mcp_survey(&target, error);
}
