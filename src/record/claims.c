#include "record/claims.h"

#include "base/json_write.h"
#include "base/text.h"
#include "record/repo.h"
#include "record/state.h"

#include <string.h>

enum {
    MAX_LIST_ITEMS = 200
};

const ClaimField claim_fields[] = {
    {"id", CLAIM_ID, 200},
    {"kind", CLAIM_KIND, 40},
    {"name", CLAIM_LINE, 300},
    {"description", CLAIM_PROSE, 10000},
    {"category", CLAIM_LINE, 100},
    {"repo", CLAIM_REPO, 500},
    {"homepage", CLAIM_URL, 2000},
    {"pricing_url", CLAIM_URL, 2000},
    {"endpoint", CLAIM_URL, 2000},
    {"interfaces", CLAIM_KEYWORD_LIST, 60},
    {"auth", CLAIM_KEYWORD_LIST, 60},
    {"capabilities", CLAIM_LIST, 300},
    {"npm_package", CLAIM_NPM_PACKAGE, 214},
    {"pypi_package", CLAIM_PYPI_PACKAGE, 214},
    {"hn_search_term", CLAIM_LINE, 200},
    {"fingerprints", CLAIM_FINGERPRINTS, 256},
    {"listing_status", CLAIM_STATE, 40},
    {0},
};

const ClaimField *claim_field_find(const char *name)
{
    for (const ClaimField *field = claim_fields; field->name; field++)
        if (text_equal(field->name, name))
            return field;
    return NULL;
}

/* Trimmed, with one kind of line break in prose and single spaces elsewhere. */
static char *tidy_text(const ClaimField *field, const json_t *given, GError **error)
{
    if (!json_is_string(given) && !json_is_number(given))
        return fail_null(error, ERROR_INPUT, "expected text");
    g_autofree char *number = json_is_number(given) ? json_write(given, JSON_STYLE_COMPACT) : NULL;
    g_autofree char *trimmed = text_trim(number ? number : json_string_value(given));

    g_autoptr(GString) tidy = g_string_new(NULL);
    for (const char *at = trimmed; *at; at++) {
        if (field->type == CLAIM_PROSE && *at == '\r')
            g_string_append(tidy, at[1] == '\n' ? "" : "\n");
        else if (field->type == CLAIM_PROSE || !g_ascii_isspace(*at))
            g_string_append_c(tidy, *at);
        else if (!g_ascii_isspace(at[1]))
            g_string_append_c(tidy, ' ');
    }
    if ((size_t)g_utf8_strlen(tidy->str, -1) > field->max_characters)
        return fail_null(error, ERROR_INPUT, "longer than the limit of %zu characters",
                         field->max_characters);
    return g_string_free(g_steal_pointer(&tidy), FALSE);
}

static char *checked_id(const char *text, GError **error)
{
    g_autofree char *id = g_utf8_strdown(text, -1);
    gboolean valid = g_unichar_isalnum(g_utf8_get_char(id));
    for (const char *at = id; valid && *at; at = g_utf8_next_char(at))
        valid = g_unichar_isalnum(g_utf8_get_char(at)) || strchr("-_.", *at);
    if (valid)
        return g_steal_pointer(&id);
    return fail_null(error, ERROR_INPUT,
                     "'%s' cannot be an id: use letters and digits, with - _ or . between them",
                     text);
}

static char *checked_url(const char *text, GError **error)
{
    /* People leave the scheme out of example.com/docs. */
    size_t host_length = strcspn(text, "/?#");
    gboolean is_bare = memchr(text, '.', host_length) && strcspn(text, ":@") >= host_length;
    g_autofree char *url = g_strconcat(is_bare ? "https://" : "", text, NULL);
    if (text_is_web_url(url))
        return g_steal_pointer(&url);
    if (strchr(text, '@'))
        return fail_null(error, ERROR_INPUT, "not an http or https URL without a user or password");
    g_autofree char *shown = text_shorten(text, 80);
    return fail_null(error, ERROR_INPUT, "'%s' is not an http or https URL", shown);
}

static gboolean is_package_word(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!g_ascii_isalnum(text[i]) && !strchr("-_.~", text[i]))
            return FALSE;
    return length > 0 && text[0] != '.';
}

static char *checked_package(const char *text, gboolean on_npm, GError **error)
{
    const char *slash = on_npm && *text == '@' ? strchr(text, '/') : NULL;
    const char *name = slash ? slash + 1 : text;
    if (is_package_word(name, strlen(name)) &&
        (!slash || is_package_word(text + 1, (size_t)(slash - text - 1))))
        return g_strdup(text);
    return fail_null(error, ERROR_INPUT, "'%s' is not the name of %s package", text,
                     on_npm ? "an npm" : "a PyPI");
}

static char *checked_text(const ClaimField *field, const char *text, GError **error)
{
    State state;
    switch (field->type) {
    case CLAIM_ID:
        return checked_id(text, error);
    case CLAIM_KIND:
        return g_strdup(kind_parse(text, error));
    case CLAIM_STATE:
        return state_parse(text, &state, error) ? g_strdup(state_name(state)) : NULL;
    case CLAIM_REPO:
        return repo_parse(text, error);
    case CLAIM_URL:
        return checked_url(text, error);
    case CLAIM_NPM_PACKAGE:
    case CLAIM_PYPI_PACKAGE:
        return checked_package(text, field->type == CLAIM_NPM_PACKAGE, error);
    case CLAIM_KEYWORD_LIST:
        return g_utf8_strdown(text, -1);
    default:
        return g_strdup(text);
    }
}

static json_t *normalise_text(const ClaimField *field, const json_t *given, GError **error)
{
    g_autofree char *text = tidy_text(field, given, error);
    if (!text || !*text)
        return text ? json_null() : NULL;
    g_autofree char *checked = checked_text(field, text, error);
    return checked ? json_text(checked) : NULL;
}

/* A bare text is a pattern to seek in commit messages. */
static json_t *normalise_fingerprint(const ClaimField *field, const json_t *given, GError **error)
{
    if (!json_is_object(given)) {
        g_autoptr(json_t) pattern = normalise_text(field, given, error);
        if (!json_is_string(pattern))
            return g_steal_pointer(&pattern);
        return json_pack("{s:s, s:O}", "type", "commit_trailer", "pattern", pattern);
    }
    if (text_is_empty(member_text(given, "pattern")))
        return fail_null(error, ERROR_INPUT, "a fingerprint needs a \"pattern\"");

    static const char *const members[] = {"type", "pattern", "search_endpoint"};
    g_autoptr(json_t) fingerprint = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        const json_t *member = member_get(given, members[i]);
        json_t *value = member ? normalise_text(field, member, error) : NULL;
        if (member && !value)
            return NULL;
        if (value)
            member_set(fingerprint, members[i], value);
    }
    return g_steal_pointer(&fingerprint);
}

static json_t *list_items(const json_t *given, GError **error)
{
    if (json_is_array(given))
        return json_or_null(given);
    if (!json_is_string(given))
        return json_pack("[O]", given);

    g_autofree char *text = text_trim(json_string_value(given));
    if (*text == '[' || *text == '{') {
        g_autoptr(json_t) parsed = json_parse(text, -1, NULL);
        return parsed ? list_items(parsed, error)
                      : fail_null(error, ERROR_INPUT, "starts like JSON, but is not valid JSON");
    }
    json_t *items = json_array();
    g_auto(GStrv) parts = g_strsplit(text, strchr(text, '|') ? "|" : ",", MAX_LIST_ITEMS + 1);
    for (char **part = parts; *part; part++)
        json_array_append_new(items, json_text(*part));
    return items;
}

static json_t *normalise_list(const ClaimField *field, const json_t *given, GError **error)
{
    g_autoptr(json_t) items = list_items(given, error);
    if (!items)
        return NULL;
    if (json_array_size(items) > MAX_LIST_ITEMS)
        return fail_null(error, ERROR_INPUT, "more than the limit of %d items", MAX_LIST_ITEMS);

    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; i < json_array_size(items); i++) {
        const json_t *given_item = json_array_get(items, i);
        g_autoptr(json_t) item = field->type == CLAIM_FINGERPRINTS
                                     ? normalise_fingerprint(field, given_item, error)
                                     : normalise_text(field, given_item, error);
        if (!item)
            return NULL;
        if (!json_is_null(item) && !json_list_has(list, json_string_value(item)))
            json_array_append(list, item);
    }
    return json_array_size(list) > 0 ? g_steal_pointer(&list) : json_null();
}

json_t *claim_normalise(const ClaimField *field, const json_t *given, GError **error)
{
    if (!given || json_is_null(given))
        return json_null();
    if (field->type == CLAIM_LIST || field->type == CLAIM_KEYWORD_LIST ||
        field->type == CLAIM_FINGERPRINTS)
        return normalise_list(field, given, error);
    return normalise_text(field, given, error);
}

gboolean claims_offer(json_t *claims, const char *name, const char *text)
{
    g_autoptr(json_t) given = json_text(text);
    g_autoptr(json_t) value = claim_normalise(claim_field_find(name), given, NULL);
    return value && !json_is_null(value) && json_object_set(claims, name, value) == 0;
}
