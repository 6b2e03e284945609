#include "app/gate/use.h"

#include "base/text.h"

#include <string.h>

char *path_as_key(const char *path)
{
    return g_utf8_validate(path, -1, NULL) ? g_strdup(path) : g_strescape(path, NULL);
}

Target *target_new(TargetRole role, const char *text, const char *name)
{
    Target *target = g_new(Target, 1);
    *target = (Target){role, g_strdup(text), g_strdup(name ? name : text)};
    return target;
}

static void target_free(Target *target)
{
    g_free(target->text);
    g_free(target->name);
    g_free(target);
}

GPtrArray *targets_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)target_free);
}

Use *use_new(ItemKind kind, const char *file, const char *name, const char *label)
{
    g_autofree char *place = path_as_key(file);
    Use *use = g_new(Use, 1);
    *use = (Use){
        .kind = kind,
        .name = g_strdup(name),
        .key = kind == ITEM_SKILL ? g_path_get_dirname(place) : g_strjoin("#", place, label, NULL),
        .file = g_strdup(file),
        .line = 1,
        .label = g_strdup(label),
        .release_changes = changes_new(),
        .pin = pin_new(),
        .targets = targets_new(),
        .file_sets = g_ptr_array_new(),
    };
    return use;
}

void use_free(Use *use)
{
    g_free(use->name);
    g_free(use->key);
    g_free(use->file);
    g_free(use->label);
    g_free(use->identity);
    g_ptr_array_unref(use->release_changes);
    g_free(use->release_unread);
    pin_free(use->pin);
    g_free(use->unread);
    g_ptr_array_unref(use->targets);
    g_free(use->url);
    g_free(use->lost_in);
    json_decref(use->server);
    configured_free(use->configured);
    g_ptr_array_unref(use->file_sets);
    g_clear_pointer(&use->findings, g_ptr_array_unref);
    g_free(use);
}

Target *use_add_target(Use *use, TargetRole role, const char *text, const char *name)
{
    for (guint i = 0; text && i < use->targets->len; i++)
        if (text_equal(((const Target *)use->targets->pdata[i])->text, text))
            return NULL;
    if (!text)
        return NULL;
    Target *target = target_new(role, text, name);
    g_ptr_array_add(use->targets, target);
    return target;
}

static void stand_for(Target *target, const PinnedPackage *pinned)
{
    if (target)
        target->package = pinned;
}

/* The repository in "git+https://host/owner/name.git@v1", "github:owner/name" or "owner/name". */
static char *repository_in(const char *source)
{
    if (strchr("./", *source))
        return NULL;
    if (strstr(source, "://")) {
        g_autofree char *address = address_target(source);
        if (address)
            address[strcspn(address, "@\" ")] = '\0';
        return g_steal_pointer(&address);
    }
    const char *path = g_str_has_prefix(source, "github:") ? source + strlen("github:") : source;
    return strchr(path, ':')
               ? NULL
               : g_strdup_printf("https://github.com/%.*s", (int)strcspn(path, "#"), path);
}

void use_add_package_targets(Use *use, const PinnedPackage *pinned, TargetRole role)
{
    const Package *package = pinned->package;
    gboolean is_direct = package_is_fetched_directly(package);
    g_autofree char *repository = is_direct ? repository_in(package->version) : NULL;
    g_autofree char *name =
        g_strconcat(package_ecosystem_name(package->ecosystem), ":", package->name, NULL);
    g_auto(GStrv) versions =
        g_strsplit(pinned->installed ? pinned->installed : package->version, "; ", -1);
    /* A dependency stands under its name, wherever its code comes from. */
    gboolean is_namesake = package->registry || (is_direct && use->kind != ITEM_PACKAGE);
    use_add_target(use, is_namesake ? role : TARGET_RELATED, repository, NULL);
    g_autofree char *private = package->registry && !is_direct ? package_purl(package) : NULL;
    stand_for(use_add_target(use, role, private, NULL), pinned);
    for (guint i = 0; i == 0 || (versions[i - 1] && versions[i]); i++) {
        g_autoptr(Package) release = package_new(package->ecosystem, package->name, versions[i]);
        /* An image is allowed and blocked by its tag too. */
        g_autofree char *purl = package->ecosystem == PACKAGE_IMAGE ? package_purl_as_asked(release)
                                                                    : package_purl(release);
        TargetRole own = i == 0 ? role : TARGET_PART;
        stand_for(use_add_target(use, is_namesake ? TARGET_NAMESAKE : own, purl, name), pinned);
    }
}

void use_add_scan(Use *use, const SkillScan *scan)
{
    if (!use->findings)
        use->findings = findings_new();
    for (guint i = 0; i < scan->findings->len; i++)
        g_ptr_array_add(use->findings, finding_copy(scan->findings->pdata[i]));
    use->scan_is_incomplete |= !skill_scan_is_complete(scan);
    behaviour_add_all(use->pin->behaviour, scan->behaviour);
}

const Target *use_own_target(const Use *use)
{
    for (guint i = 0; i < use->targets->len; i++)
        if (((const Target *)use->targets->pdata[i])->role == TARGET_OWN)
            return use->targets->pdata[i];
    return NULL;
}
