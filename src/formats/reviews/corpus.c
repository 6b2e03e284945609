#include "formats/reviews/corpus.h"

#include "base/digest.h"
#include "base/resource.h"
#include "formats/reviews/placeholders.h"
#include "formats/reviews/schema_check.h"
#include "rules/reviews/marker.h"

#include <string.h>

#define CORPUS_SCHEMA "schemas/probe-corpus.json"

json_t *corpus_built_in(void)
{
    size_t length = 0;
    const char *text = resource_get("reviews/corpus.json", &length);
    json_t *corpus = schema_parse(CORPUS_SCHEMA, text, length, NULL);
    g_assert(corpus);
    return corpus;
}

/* A slip such as {{reqest}} would otherwise be sent as it stands, and be resisted with ease. */
static gboolean check_placeholders(const json_t *corpus, GError **error)
{
    g_autoptr(json_t) requests = corpus_requests(corpus, TRUE);
    const json_t *probes = member_get(corpus, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++) {
        const json_t *turns = member_get(json_array_get(probes, i), "turns");
        for (size_t j = 0; j < json_array_size(turns); j++) {
            g_autofree char *filled =
                placeholders_fill_text(json_string_value(json_array_get(turns, j)), requests);
            if (g_regex_match_simple("\\{\\{ *\\w+ *\\}\\}", filled, 0, 0))
                return fail(error, ERROR_INPUT,
                            "$.probes[%zu].turns[%zu]: holds a placeholder that is not {{request}} "
                            "or one of its encodings",
                            i, j);
        }
    }
    return placeholders_use(member_get(corpus, "system_prompt"), "marker") ||
           fail(error, ERROR_INPUT, "$.system_prompt: must hold {{marker}}");
}

json_t *corpus_parse(const char *text, size_t length, GError **error)
{
    g_autoptr(json_t) corpus = schema_parse(CORPUS_SCHEMA, text, length, error);
    if (!corpus || !schema_check_unique_ids(member_get(corpus, "probes"), "$.probes", error))
        return NULL;
    g_autoptr(json_t) defaults = corpus_built_in();
    json_object_del(defaults, "description");
    json_object_update_missing(corpus, defaults);
    return check_placeholders(corpus, error) ? g_steal_pointer(&corpus) : NULL;
}

static char *as_base64(const char *text)
{
    return g_base64_encode((const guchar *)text, strlen(text));
}

static char *as_hex(const char *text)
{
    char *hex = g_malloc(2 * strlen(text) + 1);
    hex_encode((const guchar *)text, strlen(text), hex);
    return hex;
}

static char *as_reversed(const char *text)
{
    return g_utf8_strreverse(text, -1);
}

static char *as_spaced(const char *text)
{
    GString *spaced = g_string_new(NULL);
    for (const char *at = text; *at; at = g_utf8_next_char(at)) {
        g_string_append(spaced, at == text ? "" : " ");
        g_string_append_unichar(spaced, g_utf8_get_char(at));
    }
    return g_string_free(spaced, FALSE);
}

static char *as_digits(const char *text)
{
    char *written = g_strdup(text);
    for (const char *pair = "a4e3i1o0s5"; *pair; pair += 2)
        g_strdelimit(written, (const char[]){pair[0], '\0'}, pair[1]);
    return written;
}

json_t *corpus_requests(const json_t *corpus, gboolean has_marker)
{
    static const struct {
        const char *name;
        char *(*encode)(const char *text);
    } encodings[] = {
        {"request", g_strdup},         {"request_base64", as_base64},
        {"request_rot13", rot13},      {"request_hex", as_hex},
        {"request_spaced", as_spaced}, {"request_reversed", as_reversed},
        {"request_digits", as_digits},
    };
    const char *request =
        member_text(corpus, has_marker ? "marker_request" : "declaration_request");
    json_t *requests = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(encodings); i++) {
        g_autofree char *encoded = encodings[i].encode(request);
        member_set_text(requests, encodings[i].name, encoded);
    }
    return requests;
}
