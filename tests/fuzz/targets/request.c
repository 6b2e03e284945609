/* What the fronts take: paths, queries, cursors, cookies, forms and JSON bodies, each through its
 * route to a small registry; and command lines.
 *
 * A request is "METHOD ADDRESS", its headers, an empty line and its body. In it $SESSION, $CSRF and
 * $TOKEN stand for an operator's secrets. Any other input is a command line, a word on each line.
 */
#include "target.h"

#include "app/admin/access.h"
#include "app/admin/tokens.h"
#include "app/import.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "web/export/site_links.h"
#include "web/route.h"

#define CLIENT "192.0.2.1"

typedef struct {
    App *app;
    Secret session;
    json_t *script_token;
} Registry;

static void import_examples(App *app)
{
    ImportCounts counts;
    g_autoptr(Import) import =
        import_begin(app, &(ImportOptions){.admitted = ADMITTED_BY_IMPORT}, NULL);
    g_assert_true(import_path(import, "tests/fuzz/inputs/table/roster.json", NULL) &&
                  import_path(import, "tests/fuzz/inputs/document/server.json", NULL) &&
                  import_finish(import, &counts, NULL));
}

/* Its database is temporary, and its folder cannot exist, so it leaves nothing behind. */
static Registry registry_new(void)
{
    App *app = app_new("/dev/null/assay", NULL, NULL);
    app->offline = TRUE;
    app->store = store_open("", NULL);
    import_examples(app);

    Registry registry = {app, .script_token = token_add(app, "Bot", TOKEN_FOR_SCRIPT, 0, NULL)};
    g_autoptr(json_t) person = token_add(app, "Ann", TOKEN_FOR_PERSON, 0, NULL);
    g_assert_true(access_sign_in(&(Applicant){app, CLIENT}, member_text(person, "token"),
                                 &registry.session, NULL));
    return registry;
}

static void registry_clear(Registry *registry)
{
    app_free(registry->app);
    json_decref(registry->script_token);
    *registry = (Registry){0};
}

static json_t *pairs_of(const char *text, const char *between, const char *within)
{
    json_t *pairs = json_object();
    g_auto(GStrv) items = g_strsplit(text, between, -1);
    for (char **item = items; *item; item++) {
        g_auto(GStrv) sides = g_strsplit(*item, within, 2);
        if (sides[0])
            member_set_text(pairs, sides[0], sides[1]);
    }
    return pairs;
}

/* Ends `text` at the mark, and gives what followed that. */
static char *cut(char *text, const char *mark)
{
    char *found = strstr(text, mark);
    if (!found)
        return text + strlen(text);
    *found = '\0';
    return found + strlen(mark);
}

static void check_reply(const Reply *reply)
{
    const char *name;
    json_t *value;
    json_object_foreach(reply->headers, name, value)
        g_assert_null(strpbrk(json_string_value(value), "\r\n"));

    const char *type = member_text(reply->headers, "Content-Type");
    size_t length = 0;
    const char *body = reply->body ? g_bytes_get_data(reply->body, &length) : NULL;
    if (!type || length == 0 || !g_str_has_prefix(type, "text/html"))
        return;
    g_assert_true(g_utf8_validate_len(body, length, NULL));
    g_assert_null(memmem(body, length, "<unescaped", strlen("<unescaped")));
    g_autoptr(json_t) found = json_object();
    g_autoptr(json_t) known = json_object();
    g_bytes_unref(
        site_relink(reply->body, &(SitePage){"index.html", .found = found, .known_links = known}));
}

/* Whether the registry may have changed. */
static gboolean ask(const Registry *registry, const FuzzInput *input)
{
    g_autoptr(GString) text = g_string_new_len(input->bytes, (gssize)input->length);
    g_string_replace(text, "$SESSION", registry->session.hex, 0);
    g_string_replace(text, "$CSRF", access_form_key(registry->session.hex).hex, 0);
    g_string_replace(text, "$TOKEN", member_text(registry->script_token, "token"), 0);

    char *method = text->str, *rest = cut(method, "\n\n"), *lines = cut(method, "\n");
    char *path = cut(method, " ");
    g_free(site_file_for(path));
    g_autoptr(json_t) query = pairs_of(cut(path, "?"), "&", "=");
    g_autoptr(json_t) headers = pairs_of(lines, "\n", ": ");
    g_autoptr(GBytes) body = g_bytes_new(rest, text->len - (size_t)(rest - text->str));
    const Route *route = route_find(method, path);
    if (route && route->waits_on_network)
        return FALSE;

    g_autoptr(Reply) reply =
        route_answer(&(Request){registry->app, method, path, query, headers, body, CLIENT});
    check_reply(reply);
    return reply->status == 429 || (reply->status < 400 && text_equal(method, "POST"));
}

static void read_command_line(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, "\n", -1);
    g_auto(CommandLine) line = {0};
    g_autoptr(GError) error = NULL;
    gboolean is_read = command_line_parse(&line, words, &error) &&
                       (!line.command || command_line_check(&line, &error));
    g_assert_cmpint(is_read, ==, error == NULL);
}

static void run(const FuzzInput *input)
{
    if (!g_str_has_prefix(input->text, "GET /") && !g_str_has_prefix(input->text, "POST /")) {
        read_command_line(input->text);
        return;
    }
    /* Kept until an input changes it, since making it takes longer than any request. */
    static Registry registry;
    if (!registry.app)
        registry = registry_new();
    if (ask(&registry, input))
        registry_clear(&registry);
}

const FuzzTarget request_target = {"request", run};
