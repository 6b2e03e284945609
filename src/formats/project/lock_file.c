#include "formats/project/lock_file.h"

#include "base/digest.h"
#include "base/json_write.h"
#include "base/text.h"
#include "base/text_map.h"

#include <string.h>

Lock *lock_new(void)
{
    Lock *lock = g_new(Lock, 1);
    lock->format = PIN_FORMAT;
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++)
        lock->pins[kind] = text_map_new((GDestroyNotify)pin_free);
    lock->folders = text_map_new((GDestroyNotify)g_tree_unref);
    lock->passages = digests_new();
    lock->releases = text_map_new((GDestroyNotify)release_contents_free);
    return lock;
}

void lock_free(Lock *lock)
{
    if (!lock)
        return;
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++)
        g_tree_unref(lock->pins[kind]);
    g_tree_unref(lock->folders);
    g_tree_unref(lock->passages);
    g_tree_unref(lock->releases);
    g_free(lock);
}

static char *copy_text(const json_t *object, const char *key)
{
    return g_strdup(member_text(object, key));
}

static GTree *read_digests(json_t *object, GTree *digests)
{
    const char *path;
    json_t *digest;
    json_object_foreach(object, path, digest)
        g_tree_insert(digests, g_strdup(path),
                      g_strdup(json_is_string(digest) ? json_string_value(digest) : ""));
    return digests;
}

static void read_package(Pin *pin, const json_t *object)
{
    PackageEcosystem ecosystem = PACKAGE_NPM;
    while (ecosystem < PACKAGE_IMAGE &&
           !text_equal(package_ecosystem_name(ecosystem), member_text(object, "ecosystem")))
        ecosystem++;
    if (!member_text(object, "name"))
        return;
    PinnedPackage *pinned = pin_add_package(
        pin, package_new(ecosystem, member_text(object, "name"), member_text(object, "version")));
    pinned->package->registry = copy_text(object, "registry");
    pinned->package->extras = copy_text(object, "extras");
    pinned->index = copy_text(object, "index");
    pinned->installed = copy_text(object, "installed");
    pinned->integrity = copy_text(object, "integrity");
    const json_t *release = member_get(object, "release");
    if (member_text(release, "version") && member_text(release, "digest"))
        pinned->release =
            (PinnedRelease){copy_text(release, "version"), copy_text(release, "digest")};
}

static void read_behaviour(Behaviour *behaviour, const json_t *object)
{
    for (int kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        const char *names = member_text(object, behaviour_kind_name((BehaviourKind)kind));
        g_auto(GStrv) list = g_strsplit(names ? names : "", ", ", -1);
        for (char **name = list; *name; name++)
            behaviour_add(behaviour, (BehaviourKind)kind, *name, "", 1);
    }
}

static void read_accepted(Pin *pin, const json_t *object)
{
    pin_add_accepted(pin, &(AcceptedReason){(char *)member_text(object, "code"),
                                            (char *)member_text(object, "about"),
                                            (char *)member_text(object, "target"),
                                            (char *)member_text(object, "file"),
                                            (char *)member_text(object, "excerpt"),
                                            {(char *)member_text(object, "by"),
                                             (char *)member_text(object, "reason")}});
}

static Pin *read_pin(const json_t *object, const json_t *section, int format)
{
    Pin *pin = pin_new();
    pin->format = member_integer(object, "format", format) == 1 ? 1 : PIN_FORMAT;
    pin->config = json_incref(member_get(object, "config"));
    pin->inputs = json_incref(member_get(object, "inputs"));
    read_digests(member_get(object, "files"), pin->files);
    read_digests(member_get(object, "folders"), pin->folders);
    pin->digest = copy_text(object, "digest");
    const char *listed_at = member_text(object, "tools_as");
    pin->tools =
        json_incref(member_get(listed_at ? member_get(section, listed_at) : object, "tools"));
    pin->instructions = copy_text(object, "instructions");
    read_behaviour(pin->behaviour, member_get(object, "behaviour"));
    read_package(pin, member_get(object, "package"));
    json_t *each;
    size_t i;
    json_array_foreach(member_get(object, "other_packages"), i, each)
        read_package(pin, each);
    json_array_foreach(member_get(object, "accepted"), i, each)
        read_accepted(pin, each);
    return pin;
}

static gboolean check_shape(const json_t *document, GError **error)
{
    gint64 format = member_integer(document, "format", 0);
    if (format > PIN_FORMAT)
        return fail(error, ERROR_INPUT,
                    "its format is %" G_GINT64_FORMAT ", and this Assay reads %d; upgrade it",
                    format, PIN_FORMAT);
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++)
        if (format < 1 || (format >= item_kinds[kind].since_format &&
                           !json_is_object(member_get(document, item_kinds[kind].section))))
            return fail(error, ERROR_INPUT, "it is not a lock that assay approve wrote");
    return TRUE;
}

static const char *past_last_space(const char *key)
{
    return strrchr(key, ' ') ? strrchr(key, ' ') + 1 : key;
}

Lock *lock_parse(const char *text, GError **error)
{
    if (strstr(text, "\n<<<<<<< "))
        return fail_null(error, ERROR_INPUT,
                         "it holds a merge conflict; take either side, then run assay approve");
    g_autoptr(json_t) document = json_parse(text, -1, error);
    if (!document || !check_shape(document, error))
        return NULL;
    Lock *lock = lock_new();
    lock->format = (int)member_integer(document, "format", 0);
    const char *key;
    json_t *each;
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++) {
        json_t *section = member_get(document, item_kinds[kind].section);
        json_object_foreach(section, key, each)
            g_tree_insert(lock->pins[kind], g_strdup(key), read_pin(each, section, lock->format));
    }
    json_object_foreach(member_get(document, "folders"), key, each)
        g_tree_insert(lock->folders, g_strdup(past_last_space(key)),
                      read_digests(each, digests_new()));
    json_object_foreach(member_get(document, "releases"), key, each)
        g_tree_insert(lock->releases, g_strdup(past_last_space(key)),
                      release_contents_from_json(each));
    read_digests(member_get(document, "text_hashes"), lock->passages);
    return lock;
}

/* The document, while its pins are being added. */
typedef struct {
    const Lock *lock;
    json_t *folders, *passages, *releases;
    json_t *listed_at; /* the first key with each list of tools, by its digest */
} Writer;

static json_t *text_or_absent(const char *text)
{
    return text ? json_text(text) : NULL;
}

/* Takes `value`. */
static json_t *unless_empty(json_t *value)
{
    g_autoptr(json_t) owned = value;
    return json_object_size(value) + json_array_size(value) > 0 ? json_incref(value) : NULL;
}

static json_t *digests_json(GTree *digests, const Writer *writer)
{
    json_t *object = json_object();
    for (GTreeNode *node = g_tree_node_first(digests); node; node = g_tree_node_next(node)) {
        const char *digest = g_tree_node_value(node),
                   *passages = g_tree_lookup(writer->lock->passages, digest);
        member_set_text(object, g_tree_node_key(node), digest);
        if (passages)
            member_set_text(writer->passages, digest, passages);
    }
    return object;
}

/* A folder's key begins with its path, so that it keeps its place when it changes. */
static void add_folders(const Pin *pin, const Writer *writer)
{
    for (GTreeNode *node = g_tree_node_first(pin->folders); node; node = g_tree_node_next(node)) {
        GTree *files = g_tree_lookup(writer->lock->folders, g_tree_node_value(node));
        g_autofree char *key = g_strjoin(" ", g_tree_node_key(node), g_tree_node_value(node), NULL);
        if (files && !member_get(writer->folders, key))
            member_set(writer->folders, key, digests_json(files, writer));
    }
}

static json_t *release_json(const PinnedPackage *pinned, const Writer *writer)
{
    PinnedRelease release = pinned->release;
    if (!release.digest)
        return NULL;
    const ReleaseContents *contents = g_tree_lookup(writer->lock->releases, release.digest);
    g_autofree char *key = g_strjoin(" ", pinned->package->name, release.digest, NULL);
    if (contents && !member_get(writer->releases, key))
        member_set(writer->releases, key, release_contents_json(contents));
    return json_pack("{so so}", "version", json_text(release.version), "digest",
                     json_text(release.digest));
}

static json_t *package_json(const PinnedPackage *pinned, const Writer *writer)
{
    const Package *package = pinned->package;
    return json_pack("{ss so so so* so* so* so* so* so*}", "ecosystem",
                     package_ecosystem_name(package->ecosystem), "name", json_text(package->name),
                     "version", json_text(package->version), "registry",
                     text_or_absent(package->registry), "extras", text_or_absent(package->extras),
                     "index", text_or_absent(pinned->index), "installed",
                     text_or_absent(pinned->installed), "integrity",
                     text_or_absent(pinned->integrity), "release", release_json(pinned, writer));
}

static json_t *accepted_json(const GPtrArray *accepted)
{
    json_t *list = json_array();
    for (guint i = 0; i < accepted->len; i++) {
        const AcceptedReason *each = accepted->pdata[i];
        json_array_append_new(
            list, json_pack("{so so* so* so* so* so so}", "code", json_text(each->code), "about",
                            text_or_absent(each->about), "target", text_or_absent(each->target),
                            "file", text_or_absent(each->file), "excerpt",
                            text_or_absent(each->excerpt), "by", json_text(each->acceptance.by),
                            "reason", json_text(each->acceptance.reason)));
    }
    return list;
}

static json_t *behaviour_names_json(const Behaviour *behaviour)
{
    json_t *object = json_object();
    for (int kind = 0; kind < BEHAVIOUR_KIND_COUNT; kind++) {
        g_autofree char *names = behaviour_names(behaviour, (BehaviourKind)kind);
        if (*names)
            member_set_text(object, behaviour_kind_name((BehaviourKind)kind), names);
    }
    return object;
}

static json_t *pin_json(const char *key, const Pin *pin, const Writer *writer)
{
    json_t *others = json_array();
    for (guint i = 1; i < pin->packages->len; i++)
        json_array_append_new(others, package_json(pin->packages->pdata[i], writer));
    add_folders(pin, writer);
    /* One server in several clients' files has its tools written once. */
    Digest tools = digest_json(pin->tools);
    const char *listed_at = pin->tools ? member_text(writer->listed_at, tools.hex) : NULL;
    if (pin->tools && !listed_at)
        member_set_text(writer->listed_at, tools.hex, key);
    return json_pack("{so* so* sO* so* so* so* so* so* sO* so* so* so* so*}", "format",
                     pin->format < PIN_FORMAT ? json_integer(pin->format) : NULL, "config",
                     unless_empty(json_incref(pin->config)), "inputs", pin->inputs, "package",
                     pin->packages->len > 0 ? package_json(pin->packages->pdata[0], writer) : NULL,
                     "other_packages", unless_empty(others), "files",
                     unless_empty(digests_json(pin->files, writer)), "folders",
                     unless_empty(digests_json(pin->folders, writer)), "digest",
                     text_or_absent(pin->digest), "tools", listed_at ? NULL : pin->tools,
                     "tools_as", text_or_absent(listed_at), "instructions",
                     text_or_absent(pin->instructions), "behaviour",
                     unless_empty(behaviour_names_json(pin->behaviour)), "accepted",
                     unless_empty(accepted_json(pin->accepted)));
}

static json_t *lock_json(const Lock *lock)
{
    g_autoptr(json_t) listed_at = json_object();
    Writer writer = {lock, json_object(), json_object(), json_object(), listed_at};
    json_t *document = json_pack("{si so so so}", "format", PIN_FORMAT, "folders", writer.folders,
                                 "text_hashes", writer.passages, "releases", writer.releases);
    for (int kind = 0; kind < ITEM_PINNED_KINDS; kind++) {
        json_t *section = json_object();
        for (GTreeNode *node = g_tree_node_first(lock->pins[kind]); node;
             node = g_tree_node_next(node))
            if (g_tree_node_value(node))
                member_set(section, g_tree_node_key(node),
                           pin_json(g_tree_node_key(node), g_tree_node_value(node), &writer));
        member_set(document, item_kinds[kind].section, section);
    }
    return document;
}

static gboolean is_invisible(gunichar character)
{
    gboolean is_selector = (character >= 0xFE00 && character <= 0xFE0F) || character >= 0xE0000;
    GUnicodeType type = g_unichar_type(character);
    return character >= 0x7F &&
           (is_selector || type == G_UNICODE_FORMAT || type == G_UNICODE_CONTROL ||
            type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR);
}

char *lock_text(const Lock *lock, GError **error)
{
    g_autoptr(json_t) document = lock_json(lock);
    /* Not by way of the canonical form, which rounds the large integers that schemas have. */
    g_autofree char *ordered = json_dumps(document, JSON_SORT_KEYS | JSON_COMPACT);
    g_autoptr(json_t) sorted = ordered ? json_parse(ordered, -1, NULL) : NULL;
    if (!sorted)
        return fail_null(error, ERROR_INPUT, "a pin is nested too deeply to be written");
    g_autofree char *pretty = json_write(sorted, JSON_STYLE_PRETTY);
    GString *text = g_string_new(NULL);
    for (const char *at = pretty; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (!is_invisible(character))
            g_string_append_unichar(text, character);
        else if (character <= 0xFFFF)
            g_string_append_printf(text, "\\u%04x", character);
        else
            g_string_append_printf(text, "\\u%04x\\u%04x", 0xD7C0 + (character >> 10),
                                   0xDC00 + (character & 0x3FF));
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}
