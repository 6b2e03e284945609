#include "app/releases/enclosure.h"

#include "base/file.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

#define SYSTEM_PATH "/usr/local/bin:/usr/bin:/bin"
#define SCRATCH_BYTES "268435456"

enum {
    LOG_CHARACTERS = 400
};

struct Enclosure {
    char *bubblewrap, *folder, *data_folder;
    gint64 memory_mib;
    GPtrArray *shown, *programs;
};

static const char *const system_places[] = {"/usr",
                                            "/bin",
                                            "/sbin",
                                            "/lib",
                                            "/lib32",
                                            "/lib64",
                                            "/etc/alternatives",
                                            "/etc/ld.so.cache",
                                            "/etc/localtime",
                                            "/etc/ssl/certs",
                                            "/etc/ssl/openssl.cnf"};

static gboolean holds(const char *folder, const char *path)
{
    return path && g_str_has_prefix(path, folder) &&
           (strchr("/", path[strlen(folder)]) || text_equal(folder, "/"));
}

static void add_readable(GStrvBuilder *words, const char *path)
{
    g_strv_builder_add_many(words, "--ro-bind-try", path, path, NULL);
}

static GStrvBuilder *words_in_common(const Enclosure *enclosure, gboolean is_installer)
{
    GStrvBuilder *words = g_strv_builder_new();
    g_strv_builder_add_many(words, enclosure->bubblewrap, "--unshare-all", "--unshare-user",
                            "--uid", "65534", "--gid", "65534", "--cap-drop", "ALL",
                            "--die-with-parent", "--new-session", "--proc", "/proc", "--dev",
                            "/dev", "--remount-ro", "/dev", NULL);
    if (!is_installer)
        g_strv_builder_add_many(words, "--size", SCRATCH_BYTES, NULL);
    g_strv_builder_add_many(words, "--tmpfs", "/tmp", "--setenv", "HOME", "/tmp", "--chdir", "/tmp",
                            NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(system_places); i++) {
        add_readable(words, system_places[i]);
        if (holds(system_places[i], enclosure->data_folder))
            g_strv_builder_add_many(words, "--tmpfs", enclosure->data_folder, "--remount-ro",
                                    enclosure->data_folder, NULL);
    }
    for (guint i = 0; i < enclosure->shown->len; i++)
        add_readable(words, enclosure->shown->pdata[i]);
    g_autofree char *first = enclosure->programs->len > 0
                                 ? g_path_get_dirname(enclosure->programs->pdata[0])
                                 : g_strdup("/usr/bin");
    g_autofree char *path = g_strconcat(first, ":" SYSTEM_PATH, NULL);
    g_strv_builder_add_many(words, "--setenv", "PATH", path, is_installer ? "--bind" : "--ro-bind",
                            enclosure->folder, enclosure->folder, NULL);
    return words;
}

GStrv enclosure_command(const Enclosure *enclosure, const char *const *command,
                        const char *const *environment)
{
    g_autoptr(GStrvBuilder) words = words_in_common(enclosure, FALSE);
    g_autofree char *memory =
        g_strdup_printf("--data=%" G_GINT64_FORMAT, enclosure->memory_mib << 20);
    g_strv_builder_add_many(words, "--remount-ro", "/", "prlimit", memory, "--cpu=60",
                            "--nproc=256", "--core=0", "env", "--", NULL);
    g_strv_builder_addv(words, (const char **)environment);
    g_strv_builder_addv(words, (const char **)command);
    return g_strv_builder_end(words);
}

/* The error ends in the last of what it wrote. */
static gboolean run_to_end(GStrv words, GStrv environment, const char *failure, GError **error)
{
    g_autofree char *log = NULL;
    int status;
    if (!g_spawn_sync("/", words, environment, G_SPAWN_STDOUT_TO_DEV_NULL, NULL, NULL, NULL, &log,
                      &status, error))
        return FALSE;
    g_autofree char *printable = text_printable(g_strstrip(log)),
                    *shown = text_shorten(printable, LOG_CHARACTERS);
    return status == 0 || fail(error, ERROR_UNAVAILABLE, "%s, so it is not started: %s", failure,
                               *shown ? shown : "it gave no reason");
}

gboolean enclosure_install(const Enclosure *enclosure, const char *const *command,
                           const char *variable, gboolean has_network, GError **error)
{
    static const char *const proxies[] = {"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY",
                                          "https_proxy", "http_proxy", "no_proxy"};
    static const char *const certificates[] = {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "PIP_CERT",
                                               "REQUESTS_CA_BUNDLE"};
    g_autoptr(GStrvBuilder) words = words_in_common(enclosure, TRUE),
                            variables = g_strv_builder_new();
    g_strv_builder_add_many(variables, "LANG=C.UTF-8", variable, NULL);
    g_auto(GStrv) environment = g_strv_builder_end(variables);
    for (size_t i = 0; i < G_N_ELEMENTS(proxies); i++)
        if (g_getenv(proxies[i]))
            environment = g_environ_setenv(environment, proxies[i], g_getenv(proxies[i]), TRUE);
    for (size_t i = 0; i < G_N_ELEMENTS(certificates); i++) {
        g_autofree char *inside = g_strconcat("/certificates/", certificates[i], NULL);
        if (g_getenv(certificates[i]) &&
            g_file_test(g_getenv(certificates[i]), G_FILE_TEST_IS_REGULAR))
            g_strv_builder_add_many(words, "--ro-bind", g_getenv(certificates[i]), inside,
                                    "--setenv", certificates[i], inside, NULL);
    }
    if (has_network) {
        g_strv_builder_add(words, "--share-net");
        add_readable(words, "/etc/resolv.conf");
        add_readable(words, "/etc/hosts");
    }
    g_strv_builder_addv(words, (const char **)command);
    g_auto(GStrv) whole = g_strv_builder_end(words);
    return run_to_end(whole, environment, "it could not be installed", error);
}

gboolean enclosure_show(Enclosure *enclosure, const char *folder, GError **error)
{
    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    if (holds(folder, home) || holds(folder, enclosure->data_folder))
        return fail(error, ERROR_UNAVAILABLE,
                    "it cannot be confined, so it is not started: it needs %s, which holds your "
                    "home or data folder",
                    folder);
    g_ptr_array_add(enclosure->shown, g_strdup(folder));
    return TRUE;
}

const char *enclosure_show_program(Enclosure *enclosure, const char *program, GError **error)
{
    char *real = realpath(program, NULL);
    if (!real)
        return fail_null(error, ERROR_UNAVAILABLE, "cannot find %s", program);
    g_ptr_array_add(enclosure->programs, real);
    g_autofree char *installation = g_canonicalize_filename("../..", real);
    return holds("/usr", real) || enclosure_show(enclosure, installation, error) ? real : NULL;
}

Enclosure *enclosure_new(const App *app, GError **error)
{
    g_autoptr(Enclosure) enclosure = g_new(Enclosure, 1);
    *enclosure = (Enclosure){g_find_program_in_path("bwrap"),
                             NULL,
                             realpath(app->data_dir, NULL),
                             settings_integer(app->settings, "sandbox.memory_mib"),
                             g_ptr_array_new_with_free_func(g_free),
                             g_ptr_array_new_with_free_func(g_free)};
    if (!enclosure->bubblewrap)
        return fail_null(error, ERROR_UNAVAILABLE,
                         "it cannot be confined, so it is not started: install bubblewrap");
    if (!(enclosure->folder = g_dir_make_tmp("assay-confined-XXXXXX", error)))
        return NULL;
    g_auto(GStrv) trial = enclosure_command(enclosure, (const char *const[]){"true", NULL},
                                            (const char *const[]){NULL});
    return run_to_end(trial, (char *[]){NULL}, "it cannot be confined", error)
               ? g_steal_pointer(&enclosure)
               : NULL;
}

const char *enclosure_folder(const Enclosure *enclosure)
{
    return enclosure->folder;
}

void enclosure_free(Enclosure *enclosure)
{
    if (enclosure->folder)
        folder_remove(enclosure->folder);
    g_free(enclosure->bubblewrap);
    g_free(enclosure->folder);
    g_free(enclosure->data_folder);
    g_ptr_array_unref(enclosure->shown);
    g_ptr_array_unref(enclosure->programs);
    g_free(enclosure);
}
