#include "formats/mcp/capture.h"

#include "base/encoding.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/mcp/message.h"

#include <errno.h>

enum {
    LABEL_CHARACTERS = 100
};

static const struct {
    const char *in_survey, *in_file;
} lists[] = {
    {"tools", "tools"},
    {"prompts", "prompts"},
    {"resources", "resources"},
    {"resource_templates", "resourceTemplates"},
};

json_t *survey_new(const char *source)
{
    json_t *survey = json_pack("{s:s, s:b, s:[]}", "source", source, "complete", FALSE, "notes");
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        member_set(survey, lists[i].in_survey, json_array());
    return survey;
}

static json_t *label(const char *text)
{
    return json_short_text(text, LABEL_CHARACTERS);
}

void survey_describe_server(json_t *survey, const json_t *info, const char *protocol_version,
                            const char *transport, const char *instructions)
{
    member_set(survey, "server",
               json_pack("{s:o, s:o, s:o, s:s?}", "name", label(member_text(info, "name")),
                         "version", label(member_text(info, "version")), "protocol_version",
                         label(protocol_version), "transport", transport));
    member_set_text(survey, "instructions", instructions);
}

static void fill(json_t *survey, const json_t *document)
{
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        json_t *list = member_get(document, lists[i].in_file);
        if (json_is_array(list))
            json_object_set(survey, lists[i].in_survey, list);
    }
    const json_t *greeting = member_get(document, "initialize");
    if (member_get(greeting, "result"))
        greeting = member_get(greeting, "result");
    const json_t *about = greeting ? greeting : document;
    const char *instructions = member_text(document, "instructions");
    survey_describe_server(survey, member_get(about, "serverInfo"),
                           member_text(about, "protocolVersion"), NULL,
                           instructions ? instructions : member_text(about, "instructions"));

    gboolean is_one_page = member_get(document, "nextCursor") != NULL;
    member_set(survey, "complete", json_boolean(!is_one_page));
    if (is_one_page)
        member_set_text(survey, "cause", "the file has a nextCursor, so it is one page of several");
}

/* Stops soon after the ceiling. */
static GString *read_start(const char *path, GError **error)
{
    g_autoptr(FILE) opened = text_equal(path, "-") ? NULL : fopen(path, "rbe");
    FILE *file = text_equal(path, "-") ? stdin : opened;
    g_autoptr(GString) text = g_string_new(NULL);
    while (file && !feof(file) && !ferror(file) && text->len <= MCP_MAX_BYTES) {
        char bytes[BUFSIZ];
        size_t count = fread(bytes, 1, sizeof bytes, file);
        g_string_append_len(text, bytes, (gssize)count);
    }
    if (!file || ferror(file))
        return fail_null(error, ERROR_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    return g_steal_pointer(&text);
}

json_t *capture_read(const char *path, const char *encoding, GError **error)
{
    g_autoptr(GString) text = read_start(path, error);
    if (!text)
        return NULL;
    g_autoptr(json_t) survey = survey_new("captured");
    member_set_text(survey, "reachability", "captured");
    if (text->len > MCP_MAX_BYTES) {
        member_set_printf(survey, "cause", "the file is too large: more than %zu MiB",
                          MCP_MAX_BYTES >> 20);
        return g_steal_pointer(&survey);
    }

    g_autoptr(GError) problem = NULL;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text->str, text->len);
    g_autoptr(GBytes) utf8 = encoding_decode(bytes, encoding, &problem);
    if (!utf8) {
        member_set_printf(survey, "cause", "%s; " ENCODING_ADVICE, problem->message);
        return g_steal_pointer(&survey);
    }
    size_t values = 0;
    g_autoptr(json_t) value = mcp_json_parse_lists(g_bytes_get_data(utf8, NULL),
                                                   g_bytes_get_size(utf8), &values, &problem);
    if (!value && error_code(problem) == ERROR_INPUT)
        return fail_null(error, ERROR_INPUT, "%s: %s", path, problem->message);
    if (!value) {
        member_set_text(survey, "cause", problem->message);
        return g_steal_pointer(&survey);
    }
    json_t *read = survey_of_capture(value, error);
    if (!read)
        g_prefix_error(error, "%s: ", path);
    return read;
}

json_t *survey_of_capture(const json_t *value, GError **error)
{
    g_autoptr(json_t) wrapped = json_is_array(value) ? json_pack("{s:O}", "tools", value) : NULL;
    const json_t *result = member_get(value, "tools") ? NULL : member_get(value, "result");
    const json_t *document = wrapped ? wrapped : result ? result : value;
    if (!json_is_array(member_get(document, "tools")))
        return fail_null(error, ERROR_INPUT, "not a tool list: expected {\"tools\": [...]}");
    json_t *survey = survey_new("captured");
    member_set_text(survey, "reachability", "captured");
    fill(survey, document);
    return survey;
}

json_t *capture_of_survey(const json_t *survey)
{
    const json_t *server = member_get(survey, "server");
    json_t *capture =
        json_pack("{s:{s:s*, s:{s:s*, s:s*}, s:s*}}", "initialize", "protocolVersion",
                  member_text(server, "protocol_version"), "serverInfo", "name",
                  member_text(server, "name"), "version", member_text(server, "version"),
                  "instructions", member_text(survey, "instructions"));
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        json_object_set(capture, lists[i].in_file, member_get(survey, lists[i].in_survey));
    return capture;
}
