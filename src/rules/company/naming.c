#include "rules/company/naming.h"

#include "base/text.h"
#include "record/claims.h"
#include "record/repo.h"
#include "record/version.h"
#include "rules/identity.h"
#include "rules/skills/skill_state.h"

#include <string.h>

#define NEWEST_TAG "latest"

static void naming_clear(gpointer data)
{
    Naming *naming = data;
    g_free(naming->key);
    g_free(naming->versions);
}

GArray *namings_new(void)
{
    GArray *names = g_array_new(FALSE, FALSE, sizeof(Naming));
    g_array_set_clear_func(names, naming_clear);
    return names;
}

void namings_add(GArray *names, const char *key, const char *versions)
{
    for (guint i = 0; key && i < names->len; i++) {
        const Naming *other = &g_array_index(names, Naming, i);
        if (text_equal(other->key, key) && text_equal(other->versions, versions))
            return;
    }
    if (key)
        g_array_append_vals(names, &(Naming){g_strdup(key), g_strdup(versions)}, 1);
}

static void add_made(GArray *names, char *(*make_key)(const char *), const char *text)
{
    g_autofree char *key = text_is_empty(text) ? NULL : make_key(text);
    namings_add(names, key, NULL);
}

void namings_add_prefixed(GArray *names, const char *prefix, const char *text)
{
    g_autofree char *lower = text_is_empty(text) ? NULL : g_ascii_strdown(text, -1);
    g_autofree char *key = lower ? g_strconcat(prefix, lower, NULL) : NULL;
    namings_add(names, key, NULL);
}

static void mark_unencrypted(GArray *names, const char *prefix)
{
    for (guint i = 0; i < names->len; i++)
        if (g_str_has_prefix(naming_at(names, i)->key, prefix))
            g_array_index(names, Naming, i).is_unencrypted = TRUE;
}

void namings_add_all(GArray *names, const GArray *others)
{
    for (guint i = 0; others && i < others->len; i++) {
        const Naming *other = naming_at(others, i);
        namings_add(names, other->key, other->versions);
        if (other->is_unencrypted)
            mark_unencrypted(names, other->key);
    }
}

char *package_key(const Package *package)
{
    g_autofree char *name = g_ascii_strdown(package->name, -1);
    g_autofree char *registry = package->registry ? key_for_url(package->registry) : NULL;
    const char *place = registry ? registry + strlen(KEY_URL) : NULL;
    const char *user_end = place ? memchr(place, '@', strcspn(place, "/")) : NULL;
    return g_strconcat(package_ecosystem_name(package->ecosystem), ":", name, place ? " " : NULL,
                       user_end ? user_end + 1 : place, NULL);
}

const char *package_version_or_tag(const Package *package)
{
    if (package->ecosystem != PACKAGE_IMAGE)
        return package_exact_version(package);
    return *package->version ? package->version : NEWEST_TAG;
}

void namings_add_namesakes(GArray *names, const GArray *others)
{
    for (guint i = 0, count = others->len; i < count; i++) {
        g_autoptr(Package) package = naming_package(&g_array_index(others, Naming, i));
        if (!package || !package->registry)
            continue;
        g_clear_pointer(&package->registry, g_free);
        namings_add_package(names, package);
    }
}

void namings_add_package(GArray *names, const Package *package)
{
    if (!package)
        return;
    g_autofree char *key = package_key(package);
    const char *exact = package_exact_version(package);
    gboolean is_any = !*package->version || (package->ecosystem != PACKAGE_IMAGE &&
                                             text_equal(package->version, NEWEST_TAG));
    namings_add(names, key, exact ? exact : is_any ? NULL : package->version);
}

static void add_domains(GArray *names, const char *host)
{
    namings_add_prefixed(names, KEY_DOMAIN, host);
    for (const char *dot = strchr(host, '.'); dot && !g_hostname_is_ip_address(host);
         dot = strchr(dot + 1, '.'))
        namings_add_prefixed(names, KEY_DOMAIN, dot + 1);
}

/* Another way to write the same address must not get past a block. */
void namings_add_address(GArray *names, const char *url)
{
    if (text_is_empty(url))
        return;
    g_autofree char *whole = g_strconcat(strstr(url, "://") ? "" : "https://", url, NULL);
    g_autoptr(GUri) uri = g_uri_parse(g_strdelimit(whole, "\\", '/'),
                                      G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED_QUERY, NULL);
    if (!uri || text_is_empty(g_uri_get_host(uri))) {
        add_made(names, key_for_url, url);
        return;
    }
    g_autofree char *host = g_strdup(g_uri_get_host(uri));
    if (g_str_has_suffix(host, "."))
        host[strlen(host) - 1] = '\0';
    g_autofree char *plain = g_uri_join(G_URI_FLAGS_NONE, "https", NULL, host, g_uri_get_port(uri),
                                        g_uri_get_path(uri), NULL, NULL);
    add_made(names, key_for_url, plain);
    namings_add_prefixed(names, KEY_HOST, host);
    add_domains(names, host);
}

const Naming *namings_find(const GArray *names, const char *key)
{
    for (guint i = 0; names && i < names->len; i++)
        if (text_equal(g_array_index(names, Naming, i).key, key))
            return &g_array_index(names, Naming, i);
    return NULL;
}

const Naming *namings_find_kind(const GArray *names, const char *prefix)
{
    for (guint i = 0; names && i < names->len; i++)
        if (g_str_has_prefix(g_array_index(names, Naming, i).key, prefix))
            return &g_array_index(names, Naming, i);
    return NULL;
}

static const char *after(const char *text, const char *prefix)
{
    return g_ascii_strncasecmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

char *command_text(const char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        gboolean is_plain =
            **words &&
            !(*words)[strspn(*words, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "@%+=:,./_-")];
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", word);
    }
    return g_string_free(text, FALSE);
}

static void add_command(GArray *names, const char *line)
{
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(line, NULL, &words, NULL))
        return;
    g_autofree char *text = command_text((const char *const *)words);
    g_autofree char *key = g_strconcat(KEY_COMMAND, text, NULL);
    namings_add(names, key, NULL);
}

GArray *namings_of_target(const char *text, const LookupTarget *target)
{
    GArray *names = namings_new();
    g_autofree char *trimmed = text_trim(text);
    const char *host = after(trimmed, KEY_HOST) ? after(trimmed, KEY_HOST) : trimmed;
    if (after(trimmed, KEY_PLUGIN)) {
        const char *plugin = after(trimmed, KEY_PLUGIN);
        g_autofree char *of_any_marketplace = g_strndup(plugin, strcspn(plugin, "@"));
        namings_add_prefixed(names, KEY_PLUGIN, plugin);
        namings_add_prefixed(names, KEY_PLUGIN, of_any_marketplace);
    } else if (after(trimmed, KEY_COMMAND)) {
        add_command(names, after(trimmed, KEY_COMMAND));
    } else if (host != trimmed || after(host, "*.")) {
        g_autoptr(GArray) of_address = namings_new();
        namings_add_address(of_address, after(host, "*.") ? after(host, "*.") : host);
        g_array_remove_range(of_address, 0, MIN(of_address->len, after(host, "*.") ? 2 : 1));
        namings_add_all(names, of_address);
    } else {
        namings_add_prefixed(names, KEY_DIGEST, target->values[CLUE_DIGEST]);
        add_made(names, key_for_identity, target->values[CLUE_IDENTITY]);
        for (Clue clue = 0; clue < CLUE_COUNT && !target->is_page; clue++)
            namings_add_package(names, target->packages[clue]);
        const char *image = target->values[CLUE_URL] ? NULL : target->values[CLUE_IMAGE];
        g_autofree char *image_host = image ? g_strndup(image, strcspn(image, ":/")) : NULL;
        if (image_host)
            add_domains(names, image_host);
        add_made(names, key_for_repo, target->values[CLUE_REPO]);
        namings_add_address(names, target->values[CLUE_URL]);
        if (address_is_unencrypted(trimmed))
            mark_unencrypted(names, KEY_URL);
        namings_add_prefixed(names, KEY_ID, target->values[CLUE_ID]);
    }
    return names;
}

static void add_entry_package(GArray *names, const json_t *entry, PackageEcosystem ecosystem,
                              const char *name)
{
    const char *version = NULL;
    json_t *link;
    size_t i;
    json_array_foreach(member_get(entry, "package_links"), i, link)
        if (g_ascii_strcasecmp(member_text(link, "ecosystem") ? member_text(link, "ecosystem") : "",
                               package_ecosystem_name(ecosystem)) == 0)
            version = member_text(link, "version");
    g_autoptr(Package) package = name ? package_new(ecosystem, name, version) : NULL;
    namings_add_package(names, package);
}

static void add_other_names(GArray *names, const json_t *entry)
{
    json_t *each;
    size_t i;
    json_array_foreach(member_get(entry, "former_repos"), i, each)
        add_made(names, key_for_repo, json_string_value(each));
    json_array_foreach(member_get(entry, CLAIM_TARGETS), i, each) {
        const char *target = json_string_value(each);
        g_autoptr(Package) package = target ? package_from_purl(target) : NULL;
        guint count = names->len;
        if (package)
            namings_add_package(names, package);
        else
            namings_add_address(names, target);
        if (package && names->len > count &&
            namings_find(names, g_array_index(names, Naming, count).key) !=
                &g_array_index(names, Naming, count))
            g_array_set_size(names, count);
    }
}

void namings_add_entry(GArray *names, const json_t *entry)
{
    const json_t *heat = member_get(entry, "heat");
    gboolean links_count = member_is_true(entry, "links_confirmed");
    const char *repo = links_count ? member_text(entry, "repo") : NULL;
    const char *path = member_text(member_get(heat, "source"), "path");
    g_autofree char *in_repo = repo && path ? skill_identity_in_repo(repo, path) : NULL;
    namings_add_prefixed(names, KEY_ID, member_text(entry, "id"));
    add_made(names, key_for_identity, in_repo);
    add_made(names, key_for_identity, member_text(entry, "identity"));
    namings_add_prefixed(names, KEY_DIGEST, member_text(member_get(heat, "scan"), "digest"));
    namings_add_address(names, member_text(entry, "endpoint"));
    add_made(names, key_for_repo, repo);
    if (links_count) {
        add_entry_package(names, entry, PACKAGE_NPM, member_text(entry, "npm_package"));
        add_entry_package(names, entry, PACKAGE_PYPI, member_text(entry, "pypi_package"));
    }
    guint first_secondary = names->len;
    if (links_count)
        add_other_names(names, entry);
    for (guint i = first_secondary; i < names->len; i++)
        g_array_index(names, Naming, i).is_secondary = TRUE;
}

Package *naming_package(const Naming *naming)
{
    for (PackageEcosystem ecosystem = PACKAGE_NPM; ecosystem <= PACKAGE_IMAGE; ecosystem++) {
        const char *rest = after(naming->key, package_ecosystem_name(ecosystem));
        if (!rest || *rest++ != ':')
            continue;
        g_autofree char *name = g_strndup(rest, strcspn(rest, " "));
        Package *package = package_new(ecosystem, name, naming->versions);
        if (strchr(rest, ' '))
            package->registry = g_strconcat("https://", strchr(rest, ' ') + 1, NULL);
        return package;
    }
    return NULL;
}

static char *package_text(const Naming *naming, const Package *package)
{
    const char *versions = naming->versions;
    if (package->registry)
        return g_strdup_printf("pkg:%s/%s%s%s?repository_url=%s",
                               package_ecosystem_name(package->ecosystem), package->name,
                               versions ? "@" : "", versions ? versions : "", package->registry);
    const char *joint = "@";
    if (package->ecosystem == PACKAGE_IMAGE && !package_exact_version(package))
        joint = ":";
    if (package->ecosystem == PACKAGE_PYPI && versions && strchr("<>=!~", *versions))
        joint = "";
    return g_strconcat(naming->key, versions ? joint : NULL, versions, NULL);
}

char *naming_text(const Naming *naming)
{
    static const char *const written[][2] = {{KEY_URL, "https://"},
                                             {KEY_DOMAIN, "*."},
                                             {KEY_DIGEST, "sha256:"},
                                             {KEY_IDENTITY "mcp:", ""}};
    g_autoptr(Package) package = naming_package(naming);
    if (package)
        return package_text(naming, package);
    if (after(naming->key, KEY_REPO))
        return repo_url(after(naming->key, KEY_REPO));
    for (size_t i = 0; i < G_N_ELEMENTS(written); i++)
        if (after(naming->key, written[i][0]))
            return g_strconcat(written[i][1], after(naming->key, written[i][0]), NULL);
    return g_strdup(naming->key);
}

/* A tag and a digest may be the same image. */
static Overlap image_overlap(const Package *scope, const Package *asked)
{
    if (text_equal(scope->version, package_version_or_tag(asked)))
        return OVERLAP_CERTAIN;
    return !package_exact_version(scope) != !package_exact_version(asked) ? OVERLAP_POSSIBLE
                                                                          : OVERLAP_NONE;
}

Overlap naming_overlap(const Naming *scope, const Naming *asked)
{
    if (!scope->versions || text_equal(scope->versions, "*") ||
        text_equal(scope->versions, asked->versions))
        return OVERLAP_CERTAIN;
    g_autoptr(Package) covered = naming_package(scope);
    g_autoptr(Package) wanted = naming_package(asked);
    if (!covered || !wanted)
        return OVERLAP_NONE;
    PackageEcosystem ecosystem = covered->ecosystem;
    if (ecosystem == PACKAGE_IMAGE)
        return image_overlap(covered, wanted);
    const char *version = package_exact_version(wanted), *only = package_exact_version(covered);
    if (version && version_satisfies(ecosystem, version, covered->version))
        return OVERLAP_CERTAIN;
    if (version) {
        /* npm's ranges pass over prereleases, which must not slip through a block. */
        g_autofree char *release = g_strndup(version, strcspn(version, "-"));
        return !only && version_satisfies(ecosystem, release, covered->version) ? OVERLAP_POSSIBLE
                                                                                : OVERLAP_NONE;
    }
    return only && version_range_is_valid(ecosystem, wanted->version) &&
                   !version_satisfies(ecosystem, only, wanted->version)
               ? OVERLAP_NONE
               : OVERLAP_POSSIBLE;
}

gboolean address_is_unencrypted(const char *url)
{
    return url && (after(url, "http://") || after(url, "ws://"));
}

char *address_without_secrets(const char *text)
{
    g_autoptr(GUri) uri = g_uri_parse(text, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, NULL);
    return uri && g_uri_get_host(uri)
               ? g_uri_join(G_URI_FLAGS_ENCODED, g_uri_get_scheme(uri), NULL, g_uri_get_host(uri),
                            g_uri_get_port(uri), g_uri_get_path(uri), NULL, NULL)
               : NULL;
}
