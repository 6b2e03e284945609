#include "rules/releases/findings.h"

#include "base/resource.h"
#include "base/text.h"
#include "base/translatable.h"
#include "rules/submissions/lookalike.h"
#include "rules/submissions/similar_names.h"

#include <string.h>

enum {
    EXCERPT_CHARACTERS = 160
};

static const struct {
    const char *id;
    Severity severity;
    gboolean is_capability;
    const char *message, *advice;
} definitions[] = {
    [PACKAGE_RULE_INSTALL_STEP] = {"install-script", SEVERITY_MEDIUM, TRUE,
                                   N_("Runs code when it is installed"),
                                   N_("Read what it runs, or install with scripts turned off.")},
    [PACKAGE_RULE_STARTUP_FILE] =
        {"startup-file", SEVERITY_HIGH, FALSE,
         N_("Runs code whenever Python starts, even if the package is never used"),
         N_("A server has no need of this. Read the file before installing.")},
    [PACKAGE_RULE_DIRECT_DEPENDENCY] =
        {"dependency-by-address", SEVERITY_MEDIUM, TRUE,
         N_("Takes a dependency from an address, where its code can change unseen"),
         N_("Depend on a released version.")},
    [PACKAGE_RULE_MANIFEST_DIFFERS] =
        {"manifest-differs", SEVERITY_HIGH, FALSE,
         N_("The manifest in the archive differs from the one that the registry shows"),
         N_("Trust neither until the publisher explains it.")},
    [PACKAGE_RULE_LOOKALIKE_NAME] = {"lookalike-name", SEVERITY_HIGH, FALSE,
                                     N_("Its name imitates that of a popular package"),
                                     N_("Check that this is the package that you meant.")},
    [PACKAGE_RULE_OTHER_WHEELS] = {"other-wheels", SEVERITY_MEDIUM, TRUE,
                                   N_("Other systems install other files, which were not read"),
                                   N_("Inspect the wheel for your own system.")},
};

Finding *package_finding(PackageRule rule, const char *file, const char *excerpt)
{
    g_autofree char *printable = text_printable(excerpt);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){
        .rule = g_strdup(definitions[rule].id),
        .severity = definitions[rule].severity,
        .category = g_strdup("supply-chain"),
        .is_capability = definitions[rule].is_capability,
        .file = g_strdup(file),
        .line = 1,
        .excerpt = text_shorten(printable, EXCERPT_CHARACTERS),
        .message = g_strdup(definitions[rule].message),
        .advice = g_strdup(definitions[rule].advice),
    };
    return finding;
}

static void add_difference(GPtrArray *findings, const char *member, const char *listed,
                           const char *packed)
{
    if (text_equal(listed, packed))
        return;
    g_autofree char *excerpt = g_strdup_printf("%s: %s in the archive, %s in the registry", member,
                                               packed ? packed : "none", listed ? listed : "none");
    g_ptr_array_add(findings,
                    package_finding(PACKAGE_RULE_MANIFEST_DIFFERS, "package.json", excerpt));
}

void findings_add_manifest_differences(GPtrArray *findings, const json_t *listed,
                                       const json_t *packed)
{
    enum {
        MOST_DIFFERENCES = 10
    };
    guint most = findings->len + MOST_DIFFERENCES;
    add_difference(findings, "name", member_text(listed, "name"), member_text(packed, "name"));
    static const char *const tables[] = {"scripts", "dependencies"};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++) {
        json_t *theirs = member_get(listed, tables[i]), *ours = member_get(packed, tables[i]),
               *value;
        g_autoptr(json_t) both = json_object();
        json_object_update(both, theirs);
        json_object_update(both, ours);
        const char *key;
        json_object_foreach(both, key, value)
            if (findings->len < most)
                add_difference(findings, key, member_text(theirs, key), member_text(ours, key));
    }
}

/* Nobody else can publish in a scope, so a neighbour there imitates nothing. */
static gboolean shares_scope(const char *name, const char *other)
{
    return *name == '@' && strncmp(name, other, strcspn(name, "/") + 1) == 0;
}

char *package_imitated(const Package *package)
{
    g_auto(GStrv) lines = g_strsplit(resource_get("releases/popular-packages.txt", NULL), "\n", -1);
    g_autofree char *prefix = g_strconcat(package_ecosystem_name(package->ecosystem), ":", NULL);
    g_autofree char *skeleton = name_skeleton(package->name);
    const char *imitated = NULL;
    for (char **line = lines; *line && !package->registry; line++) {
        const char *popular = g_str_has_prefix(*line, prefix) ? *line + strlen(prefix) : NULL;
        if (text_equal(popular, package->name))
            return NULL;
        /* "acme-mcp" beside "@acme/mcp" is a common and honest name, unlike a slip. */
        if (popular && !imitated && !shares_scope(package->name, popular) &&
            (*popular == '@') == (*package->name == '@') && name_looks_like(skeleton, popular))
            imitated = popular;
    }
    return g_strdup(imitated);
}
