#include "app/importer.h"
#include "base/text.h"
#include "formats/agent_card.h"
#include "formats/json_stream.h"
#include "formats/text_file.h"
#include "rules/submissions/domain.h"
#include "store/entry_store.h"

static gboolean holds_cards(const char *path)
{
    g_autoptr(FILE) text = text_file_open(path, NULL);
    g_autoptr(json_t) members = text ? json_stream_first_members(text) : NULL;
    return members && agent_card_recognise(members);
}

/* The cards in a folder, in order; none if it could hold skills, which another importer seeks. */
static GPtrArray *cards_in(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        gboolean is_folder = g_file_test(path, G_FILE_TEST_IS_DIR) && !text_equal(name, ".git");
        if (is_folder || g_ascii_strcasecmp(name, "SKILL.md") == 0) {
            g_ptr_array_set_size(paths, 0);
            break;
        }
        if (g_str_has_suffix(name, ".json") && g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
            holds_cards(path))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, text_compare_items);
    return paths;
}

static gboolean recognises(const ImportSource *source)
{
    if (!source->is_folder)
        return source->first_members && agent_card_recognise(source->first_members);
    g_autoptr(GPtrArray) paths = cards_in(source->path);
    return paths->len > 0;
}

static gboolean is_same_agent(const Entry *entry, const json_t *claims)
{
    static const char *const addresses[] = {"endpoint", "homepage"};
    gboolean has_address = entry_claim(entry, "repo") != NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(addresses); i++) {
        g_autofree char *domain = domain_of_url(entry_claim(entry, addresses[i]));
        if (domain_shares_site(domain, member_text(claims, addresses[i])))
            return TRUE;
        has_address = has_address || domain;
    }
    return !has_address;
}

/* A card has no id and its author chooses its name, so a namesake elsewhere is another agent. */
static gboolean avoid_namesake(Store *store, json_t *claims, GError **error)
{
    g_autofree char *id = text_slug(member_text(claims, "name"));
    g_autoptr(Entry) holder = NULL;
    if (!entry_store_get(store, id, &holder, error))
        return FALSE;
    const char *address =
        member_text(claims, member_text(claims, "endpoint") ? "endpoint" : "homepage");
    g_autofree char *domain = domain_of_url(address);
    if (holder && domain && !is_same_agent(holder, claims)) {
        g_autofree char *place = text_slug(domain);
        member_set_printf(claims, "id", "%s-%s", id, place);
    }
    return TRUE;
}

typedef struct {
    Import *import;
    const char *path;
} Reading;

static gboolean add_card(json_t *card, gint64 line, gpointer data, GError **error)
{
    const Reading *reading = data;
    g_autofree char *place = g_strdup_printf("%s:%" G_GINT64_FORMAT, reading->path, line);
    g_autoptr(json_t) claims = agent_card_claims(card, error);
    if (!claims) {
        g_prefix_error(error, "%s: ", place);
        return FALSE;
    }
    if (!avoid_namesake(import_app(reading->import)->store, claims, error))
        return FALSE;
    g_autoptr(Entry) entry = import_add(reading->import, &(Draft){claims, .place = place}, error);
    return entry != NULL;
}

static gboolean read_cards(Import *import, const ImportSource *source, GError **error)
{
    if (source->is_folder) {
        g_autoptr(GPtrArray) paths = cards_in(source->path);
        for (guint i = 0; i < paths->len; i++)
            if (!import_path(import, paths->pdata[i], error))
                return FALSE;
        return TRUE;
    }
    const char *const no_list[] = {NULL};
    if (json_stream_each(source->text, no_list, add_card, &(Reading){import, source->path}, error))
        return TRUE;
    if (error && g_str_has_prefix((*error)->message, "line ")) /* a syntax error */
        g_prefix_error(error, "%s: ", source->path);
    return FALSE;
}

const Importer agent_card_importer = {"A2A agent card", recognises, read_cards};
