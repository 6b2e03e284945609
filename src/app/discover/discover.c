#include "app/discover/discover.h"

#include "base/text.h"

static void add_found(Discovery *discovery, json_t *claims, const char *place, gboolean is_request)
{
    if (discovery_is_full(discovery))
        return;
    json_array_append_new(discovery->found,
                          json_pack("{so so sb}", "claims", json_deep_copy(claims), "place",
                                    json_text(place), "is_request", is_request));
}

void discovery_add(Discovery *discovery, json_t *claims, const char *place)
{
    add_found(discovery, claims, place, FALSE);
}

void discovery_add_request(Discovery *discovery, json_t *claims, const char *place)
{
    add_found(discovery, claims, place, TRUE);
}

void discovery_note_problem(Discovery *discovery, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    json_array_append_new(discovery->problems, json_text(problem));
}

gboolean discovery_is_full(const Discovery *discovery)
{
    return (gint64)json_array_size(discovery->found) >= discovery->limit;
}

static gboolean speaks_of(const char *pattern, const char *words)
{
    return words && g_regex_match_simple(pattern, words, G_REGEX_CASELESS, 0);
}

const char *discovery_guess_kind(const Discovery *discovery, const char *words)
{
    if (discovery->kind)
        return discovery->kind;
    if (speaks_of("\\bmcp\\b|model.?context.?protocol", words))
        return KIND_MCP;
    return speaks_of("\\bskills\\b", words) ? KIND_SKILL : KIND_AGENT;
}

static gboolean read_source(Discovery *discovery, GError **error)
{
    for (const Discoverer *const *each = discoverers; *each; each++) {
        if (!g_str_has_prefix(discovery->source, (*each)->name))
            continue;
        const char *rest = discovery->source + strlen((*each)->name);
        if (*rest == '\0' || *rest == ':')
            return (*each)->run(discovery, *rest && rest[1] ? rest + 1 : NULL, error);
    }
    if (text_is_web_url(discovery->source) || text_equal(discovery->source, "-") ||
        g_file_test(discovery->source, G_FILE_TEST_EXISTS))
        return discover_in_list(discovery, error);

    g_autoptr(GString) known = g_string_new(NULL);
    for (const Discoverer *const *each = discoverers; *each; each++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", (*each)->usage);
    return fail(error, ERROR_INPUT, "'%s' is not a file, an http or https URL, or one of: %s",
                discovery->source, known->str);
}

json_t *discover(App *app, const char *source, const DiscoverOptions *options, GError **error)
{
    g_autoptr(NetClient) net = net_client_new(app->settings, app->offline);
    g_autoptr(json_t) found = json_array();
    g_autoptr(json_t) problems = json_array();
    Discovery discovery = {
        .app = app,
        .fetcher = {app->store, net, app->settings},
        .source = source,
        .kind = options->kind,
        .limit = options->limit > 0 ? options->limit : G_MAXINT64,
        .dry_run = options->dry_run,
        .found = found,
        .problems = problems,
    };
    json_t *result =
        read_source(&discovery, error) ? discovery_take(app, found, options->dry_run, error) : NULL;
    if (result)
        json_object_set(result, "problems", problems);
    return result;
}
