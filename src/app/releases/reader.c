#include "app/releases/reader.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/releases/files.h"
#include "formats/releases/manifest.h"
#include "rules/releases/findings.h"
#include "sandbox/parsers/package.h"
#include "scan/package/package_scan.h"

#include <glib/gstdio.h>
#include <string.h>

enum {
    MAX_DELEGATES = 3
};

static ReleaseReader *reader_new(App *app, GError **error)
{
    Scanner *scanner = scanner_new(app->settings, app_now(app), error);
    if (!scanner)
        return NULL;
    ReleaseReader *reader = g_new(ReleaseReader, 1);
    *reader = (ReleaseReader){app, scanner, {&reader->survey}, .survey = {.now = clock_now()}};
    return reader;
}

/* Loading the client's libraries takes longer than reading a small package. */
static void prepare_to_fetch(ReleaseReader *reader)
{
    if (reader->survey.fetcher->net)
        return;
    reader->own_fetcher.net = net_client_new(reader->app->settings, reader->app->offline);
}

/* From now on, since what comes next is a stranger's. */
static void confine(ReleaseReader *reader)
{
    if (!reader->sandbox)
        reader->sandbox = sandbox_new(reader->app->settings);
}

ReleaseReader *release_reader_for_files(App *app, GError **error)
{
    ReleaseReader *reader = reader_new(app, error);
    if (reader) {
        reader->own_fetcher.settings = app->settings;
        reader->survey.fetcher = &reader->own_fetcher;
        reader->registries.follows_user = TRUE;
    }
    return reader;
}

ReleaseReader *release_reader_new(App *app, GError **error)
{
    ReleaseReader *reader = release_reader_for_files(app, error);
    if (reader) {
        prepare_to_fetch(reader);
        confine(reader);
    }
    return reader;
}

ReleaseReader *release_reader_for_job(const JobBatch *batch, GError **error)
{
    ReleaseReader *reader = reader_new(batch->app, error);
    if (reader) {
        reader->survey.fetcher = batch->fetcher;
        reader->sandbox = batch->sandbox;
    }
    return reader;
}

void release_reader_free(ReleaseReader *reader)
{
    if (!reader)
        return;
    if (reader->own_fetcher.net) {
        g_clear_pointer(&reader->sandbox, sandbox_free);
        net_client_free(reader->own_fetcher.net);
    }
    registries_clear(&reader->registries);
    scanner_free(reader->scanner);
    g_free(reader);
}

Release *release_resolve(ReleaseReader *reader, const Package *package, GError **error)
{
    return registries_resolve(&reader->registries, package, error);
}

GBytes *release_download(ReleaseReader *reader, const Release *release, GError **error)
{
    g_autoptr(GBytes) archive = registries_download(&reader->registries, release, error);
    g_autofree char *digest = archive ? release_digest_like(release->digest, archive) : NULL;
    if (archive && !text_equal(digest, release->digest))
        return fail_null(error, ERROR_INPUT,
                         "the archive fails its integrity check: its hash is not the one that the "
                         "registry lists");
    return g_steal_pointer(&archive);
}

static ReleaseContents *unread(const char *cause)
{
    ReleaseContents *contents = release_contents_new();
    contents->cause = g_strdup(cause);
    return contents;
}

/* With no scanner, only for its tools. */
static ReleaseContents *fetch_and_scan(ReleaseReader *reader, const Scanner *scanner,
                                       const Release *release, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(GBytes) archive = release_download(reader, release, &cause);
    if (g_error_matches(cause, ASSAY_ERROR, ERROR_INPUT))
        return unread(cause->message);
    if (!archive) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    confine(reader);
    ReleaseContents *contents =
        sandbox_scan_package(reader->sandbox, scanner, archive, release->file, error);
    if (contents) {
        g_free(contents->digest);
        contents->digest = g_strdup(release->digest);
    }
    return contents;
}

static ReleaseContents *scan_folder(const Scanner *scanner, const char *path, GError **error)
{
    g_autoptr(Skill) package = package_files_of_folder(path, error);
    return package ? package_scan(scanner, package, path) : NULL;
}

/* Where Node would find it from that folder, or NULL. The caller frees. */
static char *installed_beside(const char *folder, const Package *dependency)
{
    g_autofree char *place = g_canonicalize_filename(folder, NULL);
    for (char *end = place + strlen(place); end && dependency->ecosystem == PACKAGE_NPM;
         end = strrchr(place, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat(place, "/node_modules/", dependency->name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

/* A dependency comes from its dependent's registry, unless the user's configuration names another.
 */
static ReleaseContents *read_delegate(ReleaseReader *reader, const Package *dependency,
                                      const char *registry, const char *folder, GError **error)
{
    g_autofree char *installed = folder ? installed_beside(folder, dependency) : NULL;
    if (installed)
        return scan_folder(NULL, installed, error);
    prepare_to_fetch(reader);
    g_autoptr(Package) placed = registries_place(&reader->registries, dependency);
    if (!placed->registry)
        placed->registry = g_strdup(registry);
    g_autoptr(Release) release = release_resolve(reader, placed, error);
    return release ? fetch_and_scan(reader, NULL, release, error) : NULL;
}

static void take_delegates_tools(ReleaseContents *contents, ReleaseContents *inner,
                                 const Package *dependency)
{
    json_array_extend(contents->tools, inner->tools);
    if (!contents->instructions)
        contents->instructions = g_steal_pointer(&inner->instructions);
    g_ptr_array_add(
        contents->doubts,
        g_strdup_printf(
            "the tools are those of its dependency %s %s, whose other code was not scanned",
            dependency->name, inner->package ? inner->package->version : dependency->version));
    if (inner->cause)
        g_ptr_array_add(contents->doubts, g_steal_pointer(&inner->cause));
}

/* Some packages only start a server that a dependency holds. The error is that of one which could
 * not be fetched. */
static void follow_delegates(ReleaseReader *reader, ReleaseContents *contents, const char *registry,
                             const char *folder, GError **error)
{
    guint followed = 0;
    for (guint i = 0; i < contents->dependencies->len && followed < MAX_DELEGATES &&
                      json_array_size(contents->tools) == 0;
         i++) {
        const Package *dependency = contents->dependencies->pdata[i];
        if (!g_ptr_array_find_with_equal_func(contents->delegates, dependency->name, g_str_equal,
                                              NULL))
            continue;
        followed++;
        g_autoptr(GError) cause = NULL;
        g_autoptr(ReleaseContents) inner =
            read_delegate(reader, dependency, registry, folder, &cause);
        if (inner && json_array_size(inner->tools) > 0)
            take_delegates_tools(contents, inner, dependency);
        if (!inner)
            g_ptr_array_add(
                contents->doubts,
                g_strdup_printf("they may be in its dependency %s, which could not be read: %s",
                                dependency->name, cause->message));
        if (!inner && error && !*error && cause->domain == SURVEY_ERROR)
            *error = g_steal_pointer(&cause);
    }
}

static void check_name(ReleaseContents *contents, const Package *package)
{
    g_autofree char *imitated = package ? package_imitated(package) : NULL;
    g_autofree char *excerpt =
        imitated ? g_strdup_printf("%s, beside %s", package->name, imitated) : NULL;
    if (imitated)
        g_ptr_array_add(
            contents->findings,
            package_finding(PACKAGE_RULE_LOOKALIKE_NAME,
                            package->ecosystem == PACKAGE_NPM ? "package.json" : "METADATA",
                            excerpt));
    findings_sort(contents->findings);
}

ReleaseContents *release_unread(const Package *package, const char *cause)
{
    ReleaseContents *contents = unread(cause);
    check_name(contents, package->ecosystem == PACKAGE_IMAGE ? NULL : package);
    return contents;
}

ReleaseContents *release_read(ReleaseReader *reader, const Release *release, GError **error)
{
    if (release->package->ecosystem == PACKAGE_IMAGE)
        return unread("an image's layers are not read");
    g_autoptr(ReleaseContents) contents = fetch_and_scan(reader, reader->scanner, release, error);
    if (!contents)
        return NULL;
    if (release->manifest && contents->manifest) {
        g_autoptr(json_t) listed = npm_manifest_essentials(release->manifest);
        findings_add_manifest_differences(contents->findings, listed, contents->manifest);
    }
    if (release->other_wheels > 0)
        g_ptr_array_add(contents->findings,
                        package_finding(PACKAGE_RULE_OTHER_WHEELS, release->file, ""));
    check_name(contents, release->package);
    g_autoptr(GError) failure = NULL;
    follow_delegates(reader, contents, release->package->registry, NULL, &failure);
    /* A job keeps what it reads for good, so it must try again instead. */
    if (failure && !reader->registries.follows_user && json_array_size(contents->tools) == 0) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    return g_steal_pointer(&contents);
}

static ReleaseContents *scan_archive_file(ReleaseReader *reader, const char *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) == 0 && (size_t)status.st_size > PACKAGE_MAX_ARCHIVE_BYTES) {
        g_autofree char *cause = g_strdup_printf("the archive is larger than the limit of %zu MiB",
                                                 PACKAGE_MAX_ARCHIVE_BYTES / MEBIBYTE);
        return unread(cause);
    }
    g_autoptr(GBytes) archive = file_read(path, PACKAGE_MAX_ARCHIVE_BYTES, error);
    g_autofree char *name = g_path_get_basename(path);
    if (archive && !reader->sandbox)
        return package_scan_archive(reader->scanner, archive, name);
    return archive ? sandbox_scan_package(reader->sandbox, reader->scanner, archive, name, error)
                   : NULL;
}

ReleaseContents *release_read_path(ReleaseReader *reader, const char *path, GError **error)
{
    gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    ReleaseContents *contents = is_folder ? scan_folder(reader->scanner, path, error)
                                          : scan_archive_file(reader, path, error);
    if (contents) {
        check_name(contents, contents->package);
        follow_delegates(reader, contents, NULL, is_folder ? path : NULL, NULL);
    }
    return contents;
}
