#include "app/discover/discover.h"
#include "app/skills/mentions.h"
#include "base/clock.h"
#include "base/text.h"
#include "collect/sources/github_api.h"
#include "formats/feed.h"
#include "formats/html/charset.h"
#include "formats/text_file.h"
#include "record/claims.h"
#include "record/repo.h"
#include "rules/skills/skill_state.h"
#include "sandbox/parsers/list.h"

#define MAX_LIST_BYTES ((size_t)16 << 20)

/* The page of a repository is mostly GitHub's own, so its README is asked for instead. */
static char *fetch_readme(Discovery *discovery, const char *repo, GError **error)
{
    Survey survey = {&discovery->fetcher, clock_now()};
    g_autofree char *path = g_strdup_printf("/repos/%s/readme", repo);
    g_autoptr(json_t) readme = github_get(&survey, path, error);
    if (!readme)
        return NULL;
    if (!text_equal(member_text(readme, "encoding"), "base64") || !member_text(readme, "content"))
        return fail_null(error, ERROR_UNAVAILABLE,
                         "GitHub did not send the README; give the address of the raw file");
    gsize length = 0;
    g_autofree guchar *bytes = g_base64_decode(member_text(readme, "content"), &length);
    return g_utf8_make_valid((const char *)bytes, (gssize)length);
}

static char *fetch_page(Discovery *discovery, Sandbox *sandbox, gboolean *is_html, GError **error)
{
    const NetRequest request = {.url = discovery->source, .max_bytes = MAX_LIST_BYTES};
    g_autoptr(NetResponse) response = net_fetch(discovery->fetcher.net, &request);
    if (response->failure != NET_OK)
        return fail_null(error, ERROR_UNAVAILABLE, "%s", response->message);
    if (!net_response_is_success(response))
        return fail_null(error, ERROR_UNAVAILABLE, "HTTP %d", response->status);

    const char *type = net_response_header(response, "content-type");
    *is_html = type && strstr(type, "html") && !g_str_has_suffix(response->url, ".md");
    return sandbox_decode_page(sandbox, response, error);
}

static char *read_saved(const App *app, const char *path, gboolean is_html, GError **error)
{
    g_autoptr(GBytes) page =
        is_html && !app->encoding ? file_read(path, MAX_LIST_BYTES, NULL) : NULL;
    g_autofree char *declared =
        page ? charset_declared(g_bytes_get_data(page, NULL), g_bytes_get_size(page)) : NULL;
    return text_file_read_as(path, declared ? declared : app->encoding, MAX_LIST_BYTES, error);
}

static char *read_list(Discovery *discovery, Sandbox *sandbox, gboolean *is_html, GError **error)
{
    const char *source = discovery->source;
    if (!text_is_web_url(source)) {
        *is_html = g_regex_match_simple("\\.x?html?$", source, G_REGEX_CASELESS | G_REGEX_RAW, 0);
        return read_saved(discovery->app, source, *is_html, error);
    }
    gboolean is_repo = g_regex_match_simple("^https?://(www\\.)?github\\.com/[^/]+/[^/]+/?$",
                                            source, G_REGEX_CASELESS | G_REGEX_RAW, 0);
    g_autofree char *repo = is_repo ? repo_parse(source, NULL) : NULL;
    char *text = repo ? fetch_readme(discovery, repo, error)
                      : fetch_page(discovery, sandbox, is_html, error);
    if (!text)
        g_prefix_error(error, "cannot fetch %s: ", source);
    return text;
}

/* The folder that a link into a repository stands for, or NULL for the whole. The caller frees. */
static char *linked_folder(const char *path)
{
    gboolean is_document = path && g_regex_match_simple("\\.mdx?$", path, G_REGEX_CASELESS, 0);
    g_autofree char *folder = is_document ? g_path_get_dirname(path) : g_strdup(path);
    return text_equal(folder, ".") ? NULL : g_steal_pointer(&folder);
}

static json_t *project_claims(const ListedProject *project, const char *kind)
{
    json_t *claims = json_pack("{ss}", "kind", kind);
    claims_offer(claims, "name", project->name);
    claims_offer(claims, "description", project->description);
    claims_offer(claims, "repo", project->repo);
    claims_offer(claims, "homepage", project->homepage);

    /* An agent is its repository, while many servers or skills may share one. */
    const char *repo = member_text(claims, "repo");
    g_autofree char *folder = linked_folder(project->path);
    if (folder && repo && repo_is_on_github(repo) && !text_equal(kind, KIND_AGENT)) {
        g_autofree char *address = g_strdup_printf("%s/tree/HEAD/%s", project->repo, folder);
        if (claims_offer(claims, "homepage", address))
            member_set_text(claims, "repo_folder", folder);
    }
    if (repo && text_equal(kind, KIND_SKILL)) {
        g_autofree char *identity = skill_identity_in_repo(repo, folder ? folder : "");
        member_set_text(claims, "identity", identity);
    }
    return claims;
}

/* A skill is known by its files, so a homepage is not enough for one. */
static gboolean has_address(const json_t *claims)
{
    return member_get(claims, "repo") ||
           (member_get(claims, "homepage") && !text_equal(member_text(claims, "kind"), KIND_SKILL));
}

/* The skills that the registry knows gain a mention from any list or feed that has an address. */
static gboolean note_mentions(const Discovery *discovery, Sandbox *sandbox, const char *text,
                              GError **error)
{
    gint64 count = 0;
    if (discovery->dry_run || text_equal(discovery->source, "-"))
        return TRUE;
    if (!mentions_take(discovery->app, sandbox, discovery->source, text, strlen(text), &count,
                       error))
        return FALSE;
    if (count > 0)
        app_notice(discovery->app, "skills that gained a mention: %s", text_count(count).text);
    return TRUE;
}

gboolean discover_in_list(Discovery *discovery, GError **error)
{
    g_autoptr(Sandbox) sandbox = sandbox_new(discovery->app->settings);
    gboolean is_html = FALSE;
    g_autofree char *text = read_list(discovery, sandbox, &is_html, error);
    if (!text)
        return FALSE;
    if (feed_is_likely(text, strlen(text))) {
        app_notice(discovery->app, "%s is a feed, which gives mentions of skills but no entries",
                   discovery->source);
        return note_mentions(discovery, sandbox, text, error);
    }
    g_autoptr(LinkList) list = sandbox_read_list(sandbox, text, strlen(text), is_html, error);
    if (!list)
        return FALSE;
    if (list->urls->len == 0)
        return fail(error, ERROR_INPUT, "%s has no http or https link; is it Markdown or HTML?",
                    discovery->source);

    const char *kind = discovery_guess_kind(discovery, list->title);
    for (guint i = 0; i < list->projects->len; i++) {
        const ListedProject *project = list->projects->pdata[i];
        g_autoptr(json_t) claims = project_claims(project, kind);
        if (has_address(claims))
            discovery_add(discovery, claims, project->name);
    }
    if (json_array_size(discovery->found) == 0)
        app_notice(discovery->app, "none of the %u links in %s names a project", list->urls->len,
                   discovery->source);
    return note_mentions(discovery, sandbox, text, error);
}
