#include "app/gate/releases.h"

#include "base/text.h"
#include "base/text_map.h"
#include "rules/releases/difference.h"

struct Releases {
    ReleaseReader *reader;
    GTree *resolved; /* of Resolved, by what was asked for */
    GTree *readings; /* of Reading, by digest */
};

typedef struct {
    Release *release;
    GError *error;
} Resolved;

typedef struct {
    const ReleaseContents *contents; /* the lock owns them */
    ReleaseRating *rating;
    char *unread;
} Reading;

static void resolved_free(Resolved *resolved)
{
    release_free(resolved->release);
    g_clear_error(&resolved->error);
    g_free(resolved);
}

static void reading_free(Reading *reading)
{
    release_rating_free(reading->rating);
    g_free(reading->unread);
    g_free(reading);
}

Releases *releases_new(App *app, GError **error)
{
    ReleaseReader *reader = release_reader_new(app, error);
    if (!reader)
        return NULL;
    Releases *releases = g_new(Releases, 1);
    *releases = (Releases){reader, text_map_new((GDestroyNotify)resolved_free),
                           text_map_new((GDestroyNotify)reading_free)};
    return releases;
}

void releases_free(Releases *releases)
{
    if (!releases)
        return;
    g_tree_unref(releases->readings);
    g_tree_unref(releases->resolved);
    release_reader_free(releases->reader);
    g_free(releases);
}

ReleaseReader *releases_reader(const Releases *releases)
{
    return releases->reader;
}

static const Resolved *resolve(Releases *releases, const Package *package)
{
    g_autofree char *asked = package_purl_as_asked(package);
    Resolved *resolved = g_tree_lookup(releases->resolved, asked);
    if (resolved)
        return resolved;
    resolved = g_new0(Resolved, 1);
    resolved->release = release_resolve(releases->reader, package, &resolved->error);
    g_tree_insert(releases->resolved, g_steal_pointer(&asked), resolved);
    return resolved;
}

const Release *releases_resolve(Releases *releases, const Package *package)
{
    return resolve(releases, package)->release;
}

static void read_into_lock(const Gate *gate, const Release *release, Reading *reading)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(ReleaseContents) contents = release_read(gate->releases->reader, release, &error);
    if (contents && contents->digest)
        g_tree_insert(gate->lock->releases, g_strdup(release->digest), g_steal_pointer(&contents));
    else
        reading->unread = g_strdup(contents ? contents->cause : error->message);
}

/* The gate goes by what the lock holds of a digest, and an approval reads it afresh. `release` is
 * NULL when the registry could not be asked. */
static const Reading *reading_of(const Gate *gate, const char *digest, const Release *release)
{
    Reading *reading = g_tree_lookup(gate->releases->readings, digest);
    if (reading)
        return reading;
    reading = g_new0(Reading, 1);
    g_tree_insert(gate->releases->readings, g_strdup(digest), reading);
    if (release && (gate->request->approves || !g_tree_lookup(gate->lock->releases, digest)))
        read_into_lock(gate, release, reading);
    reading->contents = reading->unread ? NULL : g_tree_lookup(gate->lock->releases, digest);
    if (!reading->contents)
        return reading;
    g_autoptr(GError) error = NULL;
    reading->rating = release_rate(gate->releases->reader, reading->contents, NULL, &error);
    reading->unread = g_strdup(error ? error->message : reading->contents->cause);
    return reading;
}

/* One package of one use. */
typedef struct {
    const Gate *gate;
    Use *use;
    const Pin *pinned; /* from the lock, like `before`; either may be NULL */
    const PinnedPackage *before;
    PinnedPackage *now;
    gboolean is_floating;
} Check;

static void note_unread(const Check *check, const char *what, const char *cause)
{
    if (!check->use->release_unread)
        check->use->release_unread =
            g_strdup_printf("%s %s: %s", check->now->package->name, what, cause);
}

/* Gives whether all of it was read. */
static gboolean take_reading(const Check *check, const Release *release)
{
    Use *use = check->use;
    const Package *package = check->now->package;
    if (package->ecosystem == PACKAGE_IMAGE)
        return FALSE;
    const Reading *reading = reading_of(check->gate, check->now->release.digest, release);
    use->release_is_unreadable |= reading->unread != NULL;
    if (reading->unread)
        note_unread(check, "was not read in full", reading->unread);
    if (!reading->rating)
        return FALSE;
    use->has_dependencies |= reading->contents->dependencies->len > 0;
    if (!use->findings)
        use->findings = findings_new();
    for (guint i = 0; i < reading->rating->findings->len; i++) {
        Finding model = *(const Finding *)reading->rating->findings->pdata[i];
        g_autofree char *file = g_strdup_printf(
            "%s:%s/%s", package_ecosystem_name(package->ecosystem), package->name, model.file);
        model.file = file;
        g_ptr_array_add(use->findings, finding_copy(&model));
    }
    if (use->kind == ITEM_SERVER && !use->url && check->now == use->pin->packages->pdata[0])
        use->tier = reading->rating->tier;
    return !reading->unread;
}

static void add_change(const Check *check)
{
    PinnedRelease before = check->before->release, now = check->now->release;
    const char *name = check->now->package->name;
    g_autoptr(json_t) old_digest = before.digest ? json_text(before.digest) : NULL;
    g_autoptr(json_t) new_digest = json_text(now.digest);
    g_autofree char *text =
        !before.digest ? g_strdup_printf("added release: %s is now %s, which the lock has not seen",
                                         name, now.version)
        : text_equal(before.version, now.version)
            ? g_strdup_printf("changed release: %s %s has other contents than were approved", name,
                              now.version)
            : g_strdup_printf("changed release: %s from %s to %s", name, before.version,
                              now.version);
    check->use->release_is_swapped |=
        text_equal(before.version, now.version) && check->now->package->ecosystem != PACKAGE_IMAGE;
    g_autofree char *path = g_strconcat("packages.", name, ".release", NULL);
    Change *change = changes_add(check->use->release_changes, path, old_digest, new_digest,
                                 text_printable(text));
    GTree *known = check->gate->lock->releases;
    const ReleaseContents *earlier = before.digest ? g_tree_lookup(known, before.digest) : NULL,
                          *later = g_tree_lookup(known, now.digest);
    if (!earlier || !later)
        return;
    g_autoptr(ReleaseDifference) difference = release_difference(earlier, later);
    g_ptr_array_extend_and_steal(change->lines, release_difference_lines(difference));
    if (change->lines->len == 0)
        g_ptr_array_add(change->lines, g_strdup("no change shows in its tools or its behaviour"));
}

static gboolean asks_as_before(const Check *check)
{
    return check->before &&
           text_equal(check->before->package->version, check->now->package->version) &&
           text_equal(check->before->package->registry, check->now->package->registry);
}

/* An exact version that was approved while offline stands for its release. */
static gboolean was_approved_by_version(const Check *check)
{
    AcceptedReason unchecked = {(char *)why_definitions[WHY_UNCHECKED].code};
    return asks_as_before(check) && !check->before->release.digest && !check->is_floating &&
           !pin_find_accepted(check->pinned, &unchecked);
}

/* A registry's word is about the release, and about its namesake if that is private. */
static void aim_targets(const Check *check, const Package *release, gboolean is_resolved)
{
    g_autoptr(Package) namesake = package_new(release->ecosystem, release->name, release->version);
    g_autofree char *purl = package_purl(release), *public = package_purl(namesake);
    const Target *aimed = NULL;
    for (guint i = 0; i < check->use->targets->len; i++) {
        Target *target = check->use->targets->pdata[i];
        if (target->package != check->now)
            continue;
        g_free(target->text);
        target->text = g_strdup(target->role == TARGET_NAMESAKE ? public : purl);
        target->is_resolved = is_resolved;
        aimed = target;
    }
    if (aimed && release->registry)
        use_add_target(check->use, TARGET_NAMESAKE, public, aimed->name);
}

static gboolean take_release(const Check *check, const Release *release)
{
    PinnedPackage *now = check->now;
    now->is_yanked = text_equal(release->withdrawal, "yanked");
    /* An image goes by its tag too. */
    if (now->package->ecosystem != PACKAGE_IMAGE)
        aim_targets(check, release->package, TRUE);
    if (!check->gate->request->approves && was_approved_by_version(check))
        return FALSE;
    now->release = (PinnedRelease){g_strdup(release->package->version), g_strdup(release->digest)};
    gboolean is_read = take_reading(check, release);
    if (check->before && !was_approved_by_version(check) &&
        !text_equal(check->before->release.digest, release->digest))
        add_change(check);
    return is_read;
}

static gboolean do_without_registry(const Check *check, const GError *error)
{
    PinnedPackage *now = check->now;
    now->is_missing = g_error_matches(error, ASSAY_ERROR, ERROR_NOT_FOUND);
    gboolean is_pinned = asks_as_before(check) && check->before->release.digest;
    gboolean must_be_read =
        check->gate->request->approves && !is_pinned && !survey_error_is(error, SURVEY_OFFLINE);
    if (check->is_floating || now->is_missing || must_be_read)
        note_unread(check,
                    check->is_floating ? "has no exact version, and was not resolved"
                                       : "was not resolved",
                    error->message);
    if (!is_pinned)
        return FALSE;
    check->use->release_is_lost |= check->is_floating || now->is_missing;
    now->release = (PinnedRelease){g_strdup(check->before->release.version),
                                   g_strdup(check->before->release.digest)};
    g_autoptr(Package) pinned = package_with_version(now->package, now->release.version);
    if (pinned->ecosystem != PACKAGE_IMAGE)
        aim_targets(check, pinned, FALSE);
    return take_reading(check, NULL) && !check->is_floating;
}

/* Gives whether its code was read. */
static gboolean check_package(const Check *check)
{
    const Package *package = check->now->package;
    gboolean names_its_code = !check->is_floating && (package->ecosystem == PACKAGE_IMAGE ||
                                                      package_is_fetched_directly(package));
    /* The gate fails it anyway, so it has no need to call a registry that nobody chose to trust. */
    gboolean is_strange =
        package->registry && !check->gate->request->approves &&
        !(check->before && text_equal(check->before->package->registry, package->registry));
    if (!check->now->is_launched || names_its_code)
        return FALSE;
    if (is_strange) {
        if (check->is_floating)
            note_unread(check, "has no exact version", "its registry is not yet approved");
        return FALSE;
    }
    const Resolved *resolved = resolve(check->gate->releases, package);
    return resolved->release ? take_release(check, resolved->release)
                             : do_without_registry(check, resolved->error);
}

void use_check_releases(const Gate *gate, Use *use)
{
    const Pin *pinned = g_tree_lookup(gate->lock->pins[use->kind], use->key);
    if (use->is_ignored || gate->request->only_lists)
        return;
    gboolean are_all_read = use->pin->packages->len > 0;
    for (guint i = 0; i < use->pin->packages->len; i++) {
        PinnedPackage *now = use->pin->packages->pdata[i];
        are_all_read &= check_package(
            &(Check){gate, use, pinned, pinned ? pin_counterpart(now, use->pin, pinned) : NULL, now,
                     !package_is_fixed(now->package)});
    }
    use->packages_are_read = are_all_read && !use->fetches_unnamed;
    if (use->fetches_unnamed && !use->release_unread &&
        (use->kind == ITEM_SERVER || use->kind == ITEM_HOOK))
        use->release_unread =
            g_strdup("it fetches code without an exact version, in a way that cannot be resolved");
}
