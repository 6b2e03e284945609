#include "cli/inspect_package.h"

#include "app/company/launch_targets.h"
#include "app/releases/advisories.h"
#include "app/releases/confined.h"
#include "base/text.h"
#include "cli/inspect_report.h"
#include "cli/target_options.h"
#include "formats/project/launch.h"
#include "formats/releases/files.h"
#include "rules/policy/target.h"
#include "rules/releases/difference.h"

#include <string.h>

/* One side of an inspection. */
typedef struct {
    Package *asked;   /* NULL for an archive or a folder */
    Release *release; /* NULL too when the registry could not give it */
    ReleaseContents *contents;
} Subject;

static void subject_clear(Subject *subject)
{
    package_free(subject->asked);
    release_free(subject->release);
    release_contents_free(subject->contents);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Subject, subject_clear)

static gboolean is_path(const char *target)
{
    return !strstr(target, "://") &&
           (package_is_archive_name(target) || g_file_test(target, G_FILE_TEST_IS_DIR));
}

gboolean inspect_target_is_package(const char *target)
{
    return package_has_scheme(target) || is_path(target);
}

gboolean inspect_check_file_target(const char *target, GError **error)
{
    gboolean may_be_file = g_file_test(target, G_FILE_TEST_EXISTS) || text_equal(target, "-") ||
                           g_str_has_suffix(target, ".json");
    if (may_be_file)
        return TRUE;
    g_autoptr(Launch) launch = launch_new();
    if (launch_line_in(target))
        launch_add_line(launch, launch_line_in(target),
                        &(CommandFolders){MARK_OUTSIDE, MARK_OUTSIDE, MARK_OUTSIDE});
    g_autofree char *launched = launch->main ? package_purl_as_asked(launch->main) : NULL;
    g_autoptr(LookupTarget) meant = lookup_target_parse(launched ? launched : target, NULL);
    g_autoptr(GString) purls = g_string_new(NULL);
    for (Clue clue = CLUE_NPM; meant && clue <= CLUE_PYPI; clue++) {
        g_autofree char *purl =
            meant->packages[clue] ? package_purl_as_asked(meant->packages[clue]) : NULL;
        if (purl)
            g_string_append_printf(purls, "%s'%s'", purls->len ? " or " : "", purl);
    }
    return purls->len == 0 ||
           fail(error, ERROR_INPUT, "there is no file %s; for a package, write %s", target,
                purls->str);
}

/* A release that cannot be fetched is reported as not scanned, with the cause. */
static gboolean read_release(ReleaseReader *reader, Subject *subject, GError **error)
{
    g_autoptr(GError) cause = NULL;
    subject->release = release_resolve(reader, subject->asked, &cause);
    subject->contents = subject->release ? release_read(reader, subject->release, &cause) : NULL;
    if (g_error_matches(cause, ASSAY_ERROR, ERROR_INPUT))
        return fail(error, ERROR_INPUT, "%s: %s", subject->asked->name, cause->message);
    if (cause)
        subject->contents = release_unread(subject->asked, cause->message);
    return TRUE;
}

static gboolean read_subject(ReleaseReader *reader, const char *target, Subject *subject,
                             GError **error)
{
    if (!package_has_scheme(target))
        return (subject->contents = release_read_path(reader, target, error)) != NULL;
    g_autoptr(Package) named = package_from_text(target);
    if (!named)
        return fail(error, ERROR_INPUT,
                    "'%s' is not a package of npm or PyPI, or an image; write pkg:npm/NAME@VERSION "
                    "or pkg:pypi/NAME@VERSION",
                    target);
    subject->asked = registries_place(&reader->registries, named);
    return read_release(reader, subject, error);
}

/* `against` is another target, or only another version of the same package. */
static gboolean read_earlier(ReleaseReader *reader, const char *against, const Subject *later,
                             Subject *earlier, GError **error)
{
    const Package *package = later->asked ? later->asked : later->contents->package;
    if (inspect_target_is_package(against)) {
        if (!read_subject(reader, against, earlier, error))
            return FALSE;
    } else if (!package || strchr(against, '/') || g_str_has_suffix(against, ".json")) {
        return fail(
            error, ERROR_INPUT,
            "--against takes a version, a package, or a saved tool list, and there is no %s",
            against);
    } else {
        earlier->asked = package_with_version(package, against);
        if (!read_release(reader, earlier, error))
            return FALSE;
    }
    return !earlier->contents->cause || fail(error, ERROR_UNAVAILABLE, "cannot compare with %s: %s",
                                             against, earlier->contents->cause);
}

static json_t *release_json(const Subject *subject, Instant now)
{
    const Release *release = subject->release;
    const Package *package = release          ? release->package
                             : subject->asked ? subject->asked
                                              : subject->contents->package;
    g_autofree char *purl = package ? package_purl(package) : NULL;
    Instant published_at = release ? release->published_at : INSTANT_UNKNOWN;
    json_t *json = json_object();
    member_set_text(json, "purl", purl);
    member_set_text(json, "digest", release ? release->digest : subject->contents->digest);
    member_set_text(json, "version", package ? package_exact_version(package) : NULL);
    member_set_text(json, "file", release ? release->file : NULL);
    member_set(json, "other_files", release ? json_integer(release->other_files) : NULL);
    member_set(json, "published_at", json_instant(published_at));
    member_set(json, "age_days",
               published_at == INSTANT_UNKNOWN
                   ? NULL
                   : json_integer(whole_days_between(published_at, now)));
    member_set(json, "yanked",
               release ? json_boolean(text_equal(release->withdrawal, "yanked")) : NULL);
    member_set(json, "deprecated",
               release ? json_boolean(text_equal(release->withdrawal, "deprecated")) : NULL);
    member_set_text(json, "server_name",
                    release && release->server_name ? release->server_name
                                                    : subject->contents->server_name);
    member_set(json, "provenance", NULL);
    return json;
}

static void rate_by_advisory(json_t *report, const Advisory *advisory)
{
    if (!advisory->is_malware &&
        (advisory->dependency || !advisory->is_rated || advisory->severity < SEVERITY_CRITICAL))
        return;
    member_set_text(report, "tier", tier_risk_names[RISK_DANGEROUS]);
    member_set_printf(report, "tier_reason", "%s %s: %s.",
                      advisory->dependency ? "A dependency" : "It",
                      advisory->is_malware ? "is known to be malicious" : "has a critical advisory",
                      advisory->id);
}

/* An archive or a folder may be private, so its name is sent nowhere. */
static void add_advisories(json_t *report, ReleaseReader *reader, const Subject *subject)
{
    const Package *package = subject->release ? subject->release->package : subject->asked;
    g_autofree char *shortfall = NULL;
    g_autoptr(AdvisoryCheck) check =
        package ? advisories_check_release(reader, package, subject->contents, &shortfall) : NULL;
    member_set(report, "advisories",
               check && (!check->cause || check->advisories->len > 0)
                   ? advisories_json(check->advisories)
                   : NULL);
    member_set_text(report, "advisories_note",
                    !check         ? "only a package that is named by its purl is checked"
                    : check->cause ? check->cause
                                   : shortfall);
    for (guint i = check ? check->advisories->len : 0; i-- > 0;)
        rate_by_advisory(report, check->advisories->pdata[i]);
}

static void add_difference(json_t *report, const Subject *earlier, const Subject *later,
                           Instant now)
{
    g_autoptr(ReleaseDifference) difference =
        later->contents->cause ? NULL : release_difference(earlier->contents, later->contents);
    member_set(report, "against", release_json(earlier, now));
    member_set(report, "changes", difference ? json_incref(difference->tool_changes) : NULL);
    member_set(report, "behaviour_changes",
               difference ? release_behaviour_difference_json(difference) : NULL);
}

static json_t *report_on(ReleaseReader *reader, const Subject *subject, const ReleaseRating *rating,
                         const json_t *baseline)
{
    json_t *report = inspect_report_new(rating->survey, rating->inspection, NULL, baseline);
    json_t *release = release_json(subject, app_now(reader->app));
    if (subject->release && subject->release->url)
        member_set(release, "provenance",
                   registries_provenance(&reader->registries, subject->release, NULL));
    member_set(report, "release", release);
    member_set(report, "tools", json_or_null(member_get(rating->survey, "tools")));
    member_set(
        report, "may_be_partial",
        json_boolean(member_is_true(member_get(rating->inspection, "listing"), "may_be_partial") ||
                     !member_is_true(rating->survey, "complete")));
    member_set(report, "code_findings", findings_json(subject->contents->findings));
    member_set(report, "behaviour", traits_json(subject->contents->traits));
    add_advisories(report, reader, subject);
    return report;
}

static json_t *survey_confined(const Invocation *call, ReleaseReader *reader,
                               const Subject *subject, GError **error)
{
    g_auto(GStrv) environment = option_environment(call, error);
    ConfinedRun run = {subject->release, subject->asked ? NULL : call->arguments[0],
                       subject->contents, (const char *const *)call->arguments + 1,
                       (const char *const *)environment};
    return environment ? confined_survey(reader, &run, error) : NULL;
}

json_t *inspect_package(const Invocation *call, const json_t *baseline, json_t **survey,
                        json_t **inspection, GError **error)
{
    const char *against = baseline ? NULL : option_text(call, "against");
    /* It needs no registry, but one that is there may hold OSV's dumps. */
    g_autoptr(GError) no_registry = NULL;
    if (package_has_scheme(call->arguments[0]) && !app_open_store_if_any(call->app, &no_registry))
        g_debug("%s", no_registry->message);
    gboolean is_local =
        !package_has_scheme(call->arguments[0]) && !option_text(call, "record") && !against;
    g_autoptr(ReleaseReader) reader =
        (is_local ? release_reader_for_files : release_reader_new)(call->app, error);
    g_auto(Subject) subject = {0}, earlier = {0};
    if (!reader || !read_subject(reader, call->arguments[0], &subject, error) ||
        (against && !read_earlier(reader, against, &subject, &earlier, error)))
        return NULL;
    gboolean starts = option_flag(call, "confined") && !subject.contents->cause;
    g_autoptr(json_t) listed = starts ? survey_confined(call, reader, &subject, error) : NULL;
    if (starts && !listed)
        return NULL;

    g_autoptr(ReleaseRating) rating = release_rate(reader, subject.contents, listed, error);
    if (!rating)
        return NULL;
    json_t *report = report_on(reader, &subject, rating, baseline);
    if (against)
        add_difference(report, &earlier, &subject, app_now(call->app));
    member_set_text(rating->survey, "log", member_text(listed, "log"));
    *survey = json_incref(rating->survey);
    *inspection = json_incref(rating->inspection);
    return report;
}
