#include "app/import/match.h"

#include "app/find.h"
#include "app/import/changes.h"
#include "base/text.h"
#include "record/repo.h"
#include "rules/identity.h"
#include "rules/submissions/domain.h"
#include "store/entry_store.h"

#include <string.h>

enum {
    MAX_MADE_ID_CHARACTERS = 120,
    SUFFIX_DIGITS = 8,
};

char *name_from_claims(const json_t *claims)
{
    const char *repo = member_text(claims, "repo");
    if (repo)
        return g_strdup(strrchr(repo, '/') + 1);
    const char *homepage = member_text(claims, "homepage");
    if (!homepage)
        return g_strdup(member_text(claims, "id"));
    g_autofree char *key = key_for_url(homepage);
    const char *address = strchr(key, ':') + 1;
    return g_strdup(address + (g_str_has_prefix(address, "www.") ? strlen("www.") : 0));
}

static char *made_id(const json_t *claims)
{
    g_autofree char *fallback = name_from_claims(claims);
    const char *names[] = {member_text(claims, "name"), fallback};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *shortened = text_shorten(names[i] ? names[i] : "", MAX_MADE_ID_CHARACTERS);
        g_autofree char *slug = text_slug(shortened);
        if (*slug)
            return g_steal_pointer(&slug);
    }
    return NULL;
}

/* The suffix comes from what sets the entry apart, so that it is the same in every registry. */
static char *suffixed_id(const char *id, const char *distinction)
{
    return g_strdup_printf("%s-%.*s", id, SUFFIX_DIGITS, digest_text(distinction).hex);
}

static Entry *new_entry_near(App *app, const char *wished_id, const char *distinction,
                             GError **error)
{
    g_autofree char *suffixed = suffixed_id(wished_id, distinction);
    const char *ids[] = {wished_id, suffixed};
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++) {
        g_autoptr(Entry) holder = NULL;
        if (!entry_store_get(app->store, ids[i], &holder, error))
            return NULL;
        if (!holder)
            return entry_new(ids[i]);
    }
    return fail_null(error, ERROR_CONFLICT, "the ids '%s' and '%s' are both taken", wished_id,
                     suffixed);
}

/* A roster may list a server before the registry does. Many names give one id, so the namespace
 * must also own the roster's repository or endpoint. */
static gboolean is_same_server(const Entry *holder, const char *registry_name)
{
    if (!holder || holder->is_submission || entry_claim(holder, "identity") ||
        !text_equal(entry_kind(holder), KIND_MCP))
        return FALSE;
    g_autofree char *domain = domain_of_namespace(registry_name);
    const char *endpoint = entry_claim(holder, "endpoint");
    return repo_is_in_namespace(entry_claim(holder, "repo"), registry_name) ||
           (endpoint && domain_shares_site(domain, endpoint));
}

static Entry *match_identity(App *app, const json_t *claims, const char *wished_id, GError **error)
{
    const char *identity = member_text(claims, "identity");
    const char *registry_name = member_text(claims, "registry_name");
    g_autofree char *key = key_for_identity(identity);
    g_autoptr(GPtrArray) found = entry_store_find(app->store, key, NULL, error);
    if (!found)
        return NULL;
    if (found->len > 0)
        return g_ptr_array_steal_index(found, 0);
    g_autoptr(Entry) holder = NULL;
    if (registry_name && !entry_store_get(app->store, wished_id, &holder, error))
        return NULL;
    return is_same_server(holder, registry_name) ? g_steal_pointer(&holder)
                                                 : new_entry_near(app, wished_id, identity, error);
}

/* "C++ Agent" and "C# Agent" differ in what a slug leaves out; "My bot" and "my-bot" do not. */
static char *exact_spelling(const char *name)
{
    g_autofree char *folded = text_fold(name ? name : "");
    g_auto(GStrv) words = g_strsplit_set(folded, " -_.", -1);
    return g_strjoinv("", words);
}

static gboolean is_named_apart(const Entry *holder, const json_t *claims)
{
    const char *homepage = member_text(claims, "homepage");
    g_autofree char *held_id = made_id(holder->claims);
    g_autofree char *held = exact_spelling(entry_claim(holder, "name"));
    g_autofree char *given = exact_spelling(member_text(claims, "name"));
    return *given && text_equal(held_id, holder->id) && !text_equal(held, given) &&
           !(homepage && text_equal(homepage, entry_claim(holder, "homepage")));
}

/* Two projects may share a name. An id that was only made from the name does not make them one. */
static gboolean is_namesake(const Entry *holder, const json_t *claims, Admission admitted)
{
    const char *kind = member_text(claims, "kind");
    if (holder->is_submission || entry_claim(holder, "identity") ||
        (kind && !text_equal(kind, entry_kind(holder))) || is_named_apart(holder, claims))
        return TRUE;
    if (member_text(claims, "repo") && entry_claim(holder, "repo"))
        return !member_text(claims, "name") || admitted == ADMITTED_BY_DISCOVERY;
    return admitted == ADMITTED_BY_DISCOVERY &&
           !json_same(member_get(claims, "homepage"), member_get(holder->claims, "homepage"));
}

static Entry *match_namesake(App *app, const json_t *claims, const char *id, GError **error)
{
    const char *address = member_text(claims, member_text(claims, "repo") ? "repo" : "homepage");
    g_autofree char *distinction =
        address ? g_ascii_strdown(address, -1) : exact_spelling(member_text(claims, "name"));
    g_autofree char *suffixed = suffixed_id(id, distinction);
    g_autoptr(Entry) earlier = NULL;
    if (!entry_store_get(app->store, suffixed, &earlier, error))
        return NULL;
    if (earlier && earlier->is_submission)
        return fail_null(error, ERROR_CONFLICT, "the ids '%s' and '%s' are both taken", id,
                         suffixed);
    return earlier ? g_steal_pointer(&earlier) : entry_new(suffixed);
}

Entry *match_entry(App *app, const json_t *claims, Admission admitted, GError **error)
{
    gboolean is_given = member_text(claims, "id") != NULL;
    g_autofree char *id = is_given ? g_strdup(member_text(claims, "id")) : made_id(claims);
    if (!id)
        return fail_null(error, ERROR_INPUT,
                         "no id can be made from a name without letters or digits; give an id");
    if (member_text(claims, "identity"))
        return match_identity(app, claims, id, error);

    g_autoptr(Entry) by_id = NULL;
    if (!entry_store_get(app->store, id, &by_id, error))
        return NULL;
    const char *repo = member_text(claims, "repo");
    /* A submission may cite the repository of another entry, and is still itself. */
    if (by_id && is_given && by_id->is_submission &&
        json_same(member_get(claims, "repo"), member_get(by_id->claims, "repo")) &&
        json_same(member_get(claims, "homepage"), member_get(by_id->claims, "homepage")))
        return g_steal_pointer(&by_id);
    const char *kind = member_text(claims, "kind");
    if (!kind)
        kind = by_id && is_given ? entry_kind(by_id) : KIND_AGENT;
    g_autoptr(Entry) by_repo = NULL;
    if (repo && text_equal(kind, KIND_AGENT) && !find_agent_by_repo(app, repo, &by_repo, error))
        return NULL;

    if (by_repo && by_id && is_given && !text_equal(by_id->id, by_repo->id) &&
        !text_equal(entry_claim(by_id, "same_as"), by_repo->id))
        return fail_null(
            error, ERROR_CONFLICT,
            "the id '%s' is one entry's, and the repository %s is that of another, '%s'", id, repo,
            by_repo->id);
    if (by_id && is_given && by_id->is_submission && !by_repo &&
        !json_same(member_get(claims, "homepage"), member_get(by_id->claims, "homepage")))
        return fail_null(error, ERROR_CONFLICT,
                         "the id '%s' belongs to a listing that its publisher submitted; give this "
                         "row another id, or that listing's homepage",
                         id);
    if (by_repo)
        return g_steal_pointer(&by_repo);
    if (by_id && !is_given && is_namesake(by_id, claims, admitted))
        return match_namesake(app, claims, id, error);
    if (by_id && !is_given && repo && entry_claim(by_id, "repo") && !is_its_repo(by_id, repo))
        return fail_null(error, ERROR_CONFLICT,
                         "this name gives the id '%s', which is the entry of %s; give the row "
                         "another id to add %s, or that id to move the entry",
                         id, entry_claim(by_id, "repo"), repo);
    return by_id ? g_steal_pointer(&by_id) : entry_new(id);
}
