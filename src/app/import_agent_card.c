#include "app/importer.h"
#include "base/text.h"
#include "formats/agent_card.h"
#include "formats/json_stream.h"
#include "rules/submission/domain.h"
#include "store/entry_store.h"

static gboolean recognises(const ImportSource *source)
{
    return source->first_members && agent_card_recognise(source->first_members);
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
    const char *const no_list[] = {NULL};
    return json_stream_each(source->text, no_list, add_card, &(Reading){import, source->path},
                            error);
}

const Importer agent_card_importer = {"A2A agent card", recognises, read_cards};
