#include "record/release.h"

#include "base/text.h"
#include "base/text_list.h"
#include "base/translatable.h"

#include <string.h>

enum {
    MAX_TRAIT_CHARACTERS = 300
};

const TraitDefinition trait_definitions[TRAIT_KIND_COUNT] = {
    [TRAIT_RECIPIENT] = {"recipients", N_("Mail addresses"), "mail address"},
    [TRAIT_HOST] = {"hosts", N_("Hosts"), "host"},
    [TRAIT_INSTALL_STEP] = {"install_steps", N_("Install steps"), "install step"},
    [TRAIT_READ] = {"reads", N_("Private data read"), "reading of"},
    [TRAIT_VARIABLE] = {"variables", N_("Secret variables"), "secret variable"},
    [TRAIT_COMMAND] = {"commands", N_("Programs started"), "program"},
    [TRAIT_BINARY] = {"binaries", N_("Compiled files"), "compiled file"},
    [TRAIT_DEPENDENCY] = {"dependencies", N_("Dependencies"), "dependency"},
};

Release *release_new(const Package *package, const char *version)
{
    Release *release = g_new(Release, 1);
    *release = (Release){package_with_version(package, version), .published_at = INSTANT_UNKNOWN};
    return release;
}

void release_free(Release *release)
{
    if (!release)
        return;
    package_free(release->package);
    char *const texts[] = {release->digest, release->url,        release->file,
                           release->source, release->withdrawal, release->server_name};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    json_decref(release->manifest);
    g_free(release);
}

char *release_digest_like(const char *like, GBytes *archive)
{
    static const struct {
        const char *prefix;
        GChecksumType type;
    } forms[] = {{"sha512-", G_CHECKSUM_SHA512}, {"sha384-", G_CHECKSUM_SHA384},
                 {"sha256-", G_CHECKSUM_SHA256}, {"sha256:", G_CHECKSUM_SHA256},
                 {"sha1:", G_CHECKSUM_SHA1},     {"sha1-", G_CHECKSUM_SHA1}};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        if (!g_str_has_prefix(like, forms[i].prefix))
            continue;
        g_autoptr(GChecksum) checksum = g_checksum_new(forms[i].type);
        if (g_bytes_get_size(archive) > 0)
            g_checksum_update(checksum, g_bytes_get_data(archive, NULL),
                              (gssize)g_bytes_get_size(archive));
        guint8 bytes[64];
        gsize length = sizeof bytes;
        g_checksum_get_digest(checksum, bytes, &length);
        g_autofree char *base64 = g_base64_encode(bytes, length);
        return g_strconcat(forms[i].prefix,
                           strchr(forms[i].prefix, ':') ? g_checksum_get_string(checksum) : base64,
                           NULL);
    }
    return NULL;
}

static int compare_traits(const void *a, const void *b, G_GNUC_UNUSED void *data)
{
    const ReleaseTrait *first = a, *second = b;
    return first->kind != second->kind ? (int)first->kind - (int)second->kind
                                       : strcmp(first->name, second->name);
}

static void trait_free(gpointer data)
{
    g_free(((ReleaseTrait *)data)->name);
    g_free(((ReleaseTrait *)data)->file);
    g_free(data);
}

static GTree *traits_new(void)
{
    return g_tree_new_full(compare_traits, NULL, trait_free, NULL);
}

void traits_add(GTree *traits, TraitKind kind, const char *name, const char *file, guint line)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *shown = text_shorten(valid, MAX_TRAIT_CHARACTERS);
    /* Two long commands must differ even where they are cut. */
    g_autofree char *kept = text_equal(shown, valid)
                                ? g_strdup(valid)
                                : g_strdup_printf("%s %.12s", shown, digest_text(name).hex);
    ReleaseTrait trait = {kind, kept};
    if (g_tree_nnodes(traits) >= MAX_TRAITS || g_tree_lookup_node(traits, &trait))
        return;
    trait = (ReleaseTrait){kind, g_steal_pointer(&kept), g_strdup(file), line};
    g_tree_insert(traits, g_memdup2(&trait, sizeof trait), NULL);
}

GTree *traits_beyond(GTree *traits, GTree *others)
{
    GTree *beyond = traits_new();
    for (GTreeNode *node = g_tree_node_first(traits); node; node = g_tree_node_next(node)) {
        const ReleaseTrait *trait = g_tree_node_key(node);
        if (g_tree_lookup_node(others, trait))
            continue;
        ReleaseTrait copy = {trait->kind, g_strdup(trait->name), g_strdup(trait->file),
                             trait->line};
        g_tree_insert(beyond, g_memdup2(&copy, sizeof copy), NULL);
    }
    return beyond;
}

json_t *traits_json(GTree *traits)
{
    json_t *kinds = json_object();
    for (int kind = 0; kind < TRAIT_KIND_COUNT; kind++)
        member_set(kinds, trait_definitions[kind].name, json_array());
    for (GTreeNode *node = g_tree_node_first(traits); node; node = g_tree_node_next(node)) {
        const ReleaseTrait *trait = g_tree_node_key(node);
        json_array_append_new(member_get(kinds, trait_definitions[trait->kind].name),
                              json_pack("{s:o, s:o, s:I}", "name", json_text(trait->name), "file",
                                        json_text(trait->file), "line", (json_int_t)trait->line));
    }
    return kinds;
}

static void read_traits(GTree *traits, const json_t *kinds)
{
    for (int kind = 0; kind < TRAIT_KIND_COUNT; kind++) {
        size_t i;
        const json_t *item;
        json_array_foreach(member_get(kinds, trait_definitions[kind].name), i, item) {
            ReleaseTrait trait = {(TraitKind)kind, g_strdup(member_text(item, "name")),
                                  g_strdup(member_text(item, "file")),
                                  (guint)member_integer(item, "line", 1)};
            ReleaseTrait *kept = g_memdup2(&trait, sizeof trait);
            if (trait.name && trait.file)
                g_tree_insert(traits, kept, NULL);
            else
                trait_free(kept);
        }
    }
}

ReleaseContents *release_contents_new(void)
{
    ReleaseContents *contents = g_new(ReleaseContents, 1);
    *contents = (ReleaseContents){
        .tools = json_array(),
        .doubts = g_ptr_array_new_with_free_func(g_free),
        .findings = findings_new(),
        .traits = traits_new(),
        .dependencies = packages_new(),
        .delegates = g_ptr_array_new_with_free_func(g_free),
    };
    return contents;
}

void release_contents_free(ReleaseContents *contents)
{
    if (!contents)
        return;
    package_free(contents->package);
    char *const texts[] = {contents->digest,  contents->cause,       contents->server_name,
                           contents->program, contents->entry_point, contents->instructions};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    json_decref(contents->manifest);
    json_decref(contents->tools);
    g_ptr_array_unref(contents->doubts);
    g_ptr_array_unref(contents->findings);
    g_tree_unref(contents->traits);
    g_ptr_array_unref(contents->dependencies);
    g_ptr_array_unref(contents->delegates);
    g_free(contents);
}

static json_t *package_json(const Package *package)
{
    return json_pack("{s:s, s:o, s:o}", "ecosystem", package_ecosystem_name(package->ecosystem),
                     "name", json_text(package->name), "version", json_text(package->version));
}

static Package *package_from_json(const json_t *json)
{
    gboolean is_python =
        text_equal(member_text(json, "ecosystem"), package_ecosystem_name(PACKAGE_PYPI));
    const char *name = member_text(json, "name");
    g_autoptr(Package) named =
        name ? package_parse(is_python ? PACKAGE_PYPI : PACKAGE_NPM, name) : NULL;
    return named ? package_new(named->ecosystem, named->name, member_text(json, "version")) : NULL;
}

json_t *release_contents_json(const ReleaseContents *contents)
{
    json_t *json = json_object(), *dependencies = json_array();
    for (guint i = 0; i < contents->dependencies->len; i++)
        json_array_append_new(dependencies, package_json(contents->dependencies->pdata[i]));
    member_set(json, "package", contents->package ? package_json(contents->package) : NULL);
    member_set_text(json, "digest", contents->digest);
    member_set_text(json, "cause", contents->cause);
    member_set_text(json, "server_name", contents->server_name);
    member_set_text(json, "program", contents->program);
    member_set_text(json, "entry_point", contents->entry_point);
    member_set(json, "manifest", json_or_null(contents->manifest));
    member_set(json, "tools", json_incref(contents->tools));
    member_set_text(json, "instructions", contents->instructions);
    member_set(json, "doubts", json_of_texts(contents->doubts));
    member_set(json, "findings", findings_json(contents->findings));
    member_set(json, "behaviour", traits_json(contents->traits));
    member_set(json, "dependencies", dependencies);
    member_set(json, "delegates", json_of_texts(contents->delegates));
    return json;
}

ReleaseContents *release_contents_from_json(const json_t *json)
{
    ReleaseContents *contents = release_contents_new();
    contents->package = package_from_json(member_get(json, "package"));
    contents->digest = g_strdup(member_text(json, "digest"));
    contents->cause = g_strdup(member_text(json, "cause"));
    contents->server_name = g_strdup(member_text(json, "server_name"));
    contents->program = g_strdup(member_text(json, "program"));
    contents->entry_point = g_strdup(member_text(json, "entry_point"));
    contents->manifest = json_incref(member_get(json, "manifest"));
    json_array_extend(contents->tools, member_get(json, "tools"));
    contents->instructions = g_strdup(member_text(json, "instructions"));
    json_texts_into(contents->doubts, member_get(json, "doubts"));
    g_ptr_array_extend_and_steal(contents->findings,
                                 findings_from_json(member_get(json, "findings")));
    read_traits(contents->traits, member_get(json, "behaviour"));
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(json, "dependencies"), i, item) {
        Package *dependency = package_from_json(item);
        if (dependency)
            g_ptr_array_add(contents->dependencies, dependency);
    }
    json_texts_into(contents->delegates, member_get(json, "delegates"));
    return contents;
}
