#include "rules/submissions/lookalike.h"

#include "base/text.h"
#include "rules/axis.h"
#include "rules/identity.h"
#include "rules/sources/packages.h"
#include "rules/submissions/domain.h"

#include <string.h>

/* Lower-case characters that pass for an ASCII letter, or whose capitals do: digits, then
 * Cyrillic, Greek, Armenian and unusual Latin. */
static const struct {
    char letter;
    const char *others;
} twins[] = {
    {'a', "4аαɑᴀ"}, {'b', "8вьβʙ"}, {'c', "сςᴄ"},    {'d', "ԁđᴅ"}, {'e', "3еєεᴇ"},
    {'g', "9ɡցɢ"},  {'h', "нһհʜ"},  {'j', "јϳȷ"},    {'k', "кκᴋ"}, {'l', "1iіӏιıɩǀłɪʟ"},
    {'m', "мμᴍ"},   {'n', "пηոɴ"},  {'o', "0оοօøᴏ"}, {'p', "рρᴘ"}, {'q', "ԛ"},
    {'r', "гʀ"},    {'s', "5ѕ"},    {'t', "7тτᴛ"},   {'u', "υսᴜ"}, {'v', "νѵᴠ"},
    {'w', "ԝѡωᴡ"},  {'x', "хχ"},    {'y', "уүγʏ"},   {'z', "ζᴢ"},
};

static gunichar plain_twin(gunichar character)
{
    if (character >= 'a' && character <= 'z' && character != 'i')
        return character;
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++)
        if (g_utf8_strchr(twins[i].others, -1, character))
            return (gunichar)twins[i].letter;
    return character;
}

char *name_skeleton(const char *name)
{
    g_autofree char *lettered = g_strdelimit(g_strdup(name), "|", 'l');
    g_autofree char *slug = text_slug(g_strdelimit(g_strdelimit(lettered, "$", 's'), "@", 'a'));
    GString *skeleton = g_string_new(NULL);
    for (const char *at = slug; *at; at = g_utf8_next_char(at))
        if (*at != '-')
            g_string_append_unichar(skeleton, plain_twin(g_utf8_get_char(at)));
    g_string_replace(skeleton, "rn", "m", 0);
    g_string_replace(skeleton, "vv", "w", 0);
    return g_string_free(skeleton, FALSE);
}

static gboolean skeletons_are_alike(const char *a, const char *b)
{
    if (text_equal(a, b))
        return *a != '\0';
    size_t shorter = MIN(strlen(a), strlen(b)), longer = MAX(strlen(a), strlen(b));
    if (shorter < LOOKALIKE_SLIP_LETTERS || longer - shorter > 1 || !g_str_is_ascii(a) ||
        !g_str_is_ascii(b) || text_distance(a, b) > 1)
        return FALSE;

    size_t same = 0;
    while (a[same] == b[same])
        same++;
    if (longer > shorter || (a[same] == b[same + 1] && a[same + 1] == b[same]))
        return TRUE;
    /* Another letter often makes another word, and at the end it numbers a series. */
    return shorter >= LOOKALIKE_CHANGE_LETTERS && same < shorter - 1;
}

gboolean name_looks_like(const char *skeleton, const char *name)
{
    g_autofree char *other = name_skeleton(name);
    return skeletons_are_alike(skeleton, other);
}

static gboolean cites(const json_t *claims, const Entry *other, const char *field,
                      char *(*make_key)(const char *))
{
    if (!member_text(claims, field) || !entry_claim(other, field) || !entry_links_count(other))
        return FALSE;
    g_autofree char *key = make_key(member_text(claims, field));
    g_autofree char *other_key = make_key(entry_claim(other, field));
    return text_equal(key, other_key);
}

json_t *lookalike_match(const json_t *claims, const char *skeleton, const Entry *other)
{
    gboolean similar_name = name_looks_like(skeleton, entry_name(other));
    const char *repo = member_text(claims, "repo");
    gboolean same_repo = repo && entry_own_repo(other) && entry_goes_by_repo(other, repo);
    gboolean same_package = cites(claims, other, "npm_package", key_for_npm) ||
                            cites(claims, other, "pypi_package", key_for_pypi);
    if (!similar_name && !same_repo && !same_package)
        return NULL;
    /* Whoever runs the other entry's homepage is no impostor. */
    if (domain_covers(member_text(claims, CLAIM_DOMAIN), entry_claim(other, "homepage")))
        return NULL;
    return json_pack("{s:s, s:b, s:b, s:b}", "id", other->id, "similar_name", similar_name,
                     "same_repo", same_repo, "same_package", same_package);
}

static json_t *warning_title(const json_t *match)
{
    const char *id = member_text(match, "id") ? member_text(match, "id") : "an earlier entry";
    gboolean same_repo = member_is_true(match, "same_repo");
    const char *source = same_repo ? "repository" : "package";
    if (!member_is_true(match, "similar_name"))
        return message_new(N_("[cites_same] Possible look-alike: it cites the %s of %s"), source,
                           id);
    if (!same_repo && !member_is_true(match, "same_package"))
        return message_new(N_("[resembles] Look-alike: its name resembles that of %s"), id);
    return message_new(
        N_("[resembles_and_cites] Look-alike: its name resembles that of %s, whose %s it cites"),
        id, source);
}

static json_t *describe(const json_t *state, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    g_autoptr(json_t) standing = json_array();
    size_t i;
    json_t *match;
    /* A confirmed repository shows that the two are one project. A package does not, since the link
     * may have been confirmed through something else that the submission names. */
    json_array_foreach(member_get(state, "matches"), i, match)
        if (!(member_is_true(match, "same_repo") && entry->link_confirmed))
            json_array_append_new(standing, json_copy(match));
    json_array_foreach(standing, i, match)
        json_object_del(match, "row");
    if (json_array_size(standing) == 0)
        return NULL;

    json_t *warning = json_pack("{s:s}", "id", LOOKALIKE_AXIS);
    member_set_message(warning, "title", warning_title(json_array_get(standing, 0)));
    member_set_text(warning, "remedy",
                    N_("Its publisher can submit a distinct name and repository, or ask the "
                       "operator to clear the flag."));
    member_set(warning, "matches", g_steal_pointer(&standing));
    member_set(warning, "observed_at", json_or_null(member_get(state, "observed_at")));
    return warning;
}

const json_t *lookalike_matches(const Entry *entry)
{
    return member_get(entry_axis_state(entry, LOOKALIKE_AXIS), "matches");
}

json_t *lookalike_warning(const Entry *entry)
{
    const json_t *state = entry_axis_state(entry, LOOKALIKE_AXIS);
    return state ? describe(state, entry, NULL) : NULL;
}

static gboolean raises_flag(const Row *row)
{
    return json_array_size(member_get(row->body, "matches")) > 0;
}

static json_t *summarise(const Row *row)
{
    if (!row_is_about(row, TOPIC_LOOKALIKE))
        return NULL;
    return message_new(raises_flag(row)
                           ? N_("[lookalike_raised] Flagged as a look-alike of an earlier entry")
                           : N_("[lookalike_cleared] No longer flagged as a look-alike"));
}

static gint64 row_of(const json_t *holder)
{
    return (gint64)member_number(holder, "row", 0);
}

static void follow_original(json_t *matches, const json_t *news)
{
    size_t i;
    json_t *match;
    json_array_foreach(matches, i, match) {
        if (!text_equal(member_text(match, "id"), member_text(news, "id")) &&
            row_of(match) != row_of(news))
            continue;
        json_object_del(match, "row");
        member_set_text(match, "id",
                        member_is_true(news, "named") ? member_text(news, "id") : NULL);
        if (!member_is_true(news, "named"))
            member_set(match, "row", json_integer(row_of(news)));
    }
}

static void apply(json_t *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    if (row_is_about(row, TOPIC_ORIGINAL))
        follow_original(member_get(state, "matches"), row->body);
    g_autoptr(json_t) summary = summarise(row);
    if (!summary)
        return;
    json_object_clear(state);
    if (raises_flag(row)) {
        member_set(state, "matches", json_deep_copy(member_get(row->body, "matches")));
        member_set(state, "observed_at", json_instant(row->at));
    }
    events_add(events, raises_flag(row) ? "lookalike_raised" : "lookalike_cleared",
               g_steal_pointer(&summary));
}

char *lookalike_key(const char *id, gint64 row)
{
    return id ? g_strconcat("resembles:", id, NULL)
              : g_strdup_printf("resembles-row:%" G_GINT64_FORMAT, row);
}

static void add_keys(const json_t *state, G_GNUC_UNUSED const Entry *entry, json_t *keys,
                     G_GNUC_UNUSED json_t *texts)
{
    size_t i;
    json_t *match;
    json_array_foreach(member_get(state, "matches"), i, match) {
        g_autofree char *key = lookalike_key(member_text(match, "id"), row_of(match));
        json_array_append_new(keys, json_text(key));
    }
}

const Axis lookalike_axis = {LOOKALIKE_AXIS, "1", apply, describe, summarise, add_keys};
