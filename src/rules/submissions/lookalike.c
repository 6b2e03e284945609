#include "rules/submissions/lookalike.h"

#include "base/text.h"
#include "rules/axis.h"
#include "rules/identity.h"
#include "rules/sources/packages.h"
#include "rules/submissions/domain.h"
#include "rules/submissions/similar_names.h"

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

typedef struct {
    char *id;   /* of the original; NULL while that is out of public view */
    gint64 row; /* its first row, only then */
    gboolean similar_name, same_repo, same_package;
} LookalikeMatch;

typedef struct {
    GArray *matches; /* NULL for none */
    Instant observed_at;
} LookalikeFlag;

static void match_clear(gpointer match)
{
    g_free(((LookalikeMatch *)match)->id);
}

static json_t *match_json(const LookalikeMatch *match, gboolean with_row)
{
    return json_pack("{s:s?, s:b, s:b, s:b, s:o*}", "id", match->id, "similar_name",
                     match->similar_name, "same_repo", match->same_repo, "same_package",
                     match->same_package, "row",
                     with_row && !match->id ? json_integer(match->row) : NULL);
}

static json_t *matches_json(const GArray *matches)
{
    json_t *list = json_array();
    for (guint i = 0; i < matches->len; i++)
        json_array_append_new(list, match_json(&g_array_index(matches, LookalikeMatch, i), TRUE));
    return list;
}

static void read_state(void *state, const json_t *json)
{
    LookalikeFlag *flag = state;
    *flag = (LookalikeFlag){g_array_new(FALSE, FALSE, sizeof(LookalikeMatch)),
                            member_instant(json, "observed_at")};
    g_array_set_clear_func(flag->matches, match_clear);
    size_t i;
    const json_t *item;
    json_array_foreach(member_get(json, "matches"), i, item) {
        LookalikeMatch match = {g_strdup(member_text(item, "id")), member_integer(item, "row", 0),
                                member_is_true(item, "similar_name"),
                                member_is_true(item, "same_repo"),
                                member_is_true(item, "same_package")};
        g_array_append_val(flag->matches, match);
    }
}

static void write_state(json_t *json, const void *state)
{
    const LookalikeFlag *flag = state;
    member_set(json, "matches", matches_json(flag->matches));
    member_set(json, "observed_at", json_instant(flag->observed_at));
}

static void clear_state(void *state)
{
    LookalikeFlag *flag = state;
    g_clear_pointer(&flag->matches, g_array_unref);
    flag->observed_at = 0;
}

static const StateForm form = {sizeof(LookalikeFlag), read_state, write_state, clear_state};

static json_t *warning_title(const LookalikeMatch *match)
{
    const char *id = match->id ? match->id : "an earlier entry";
    const char *source = match->same_repo ? "repository" : "package";
    if (!match->similar_name)
        return message_new(N_("[cites_same] Possible look-alike: it cites the %s of %s"), source,
                           id);
    if (!match->same_repo && !match->same_package)
        return message_new(N_("[resembles] Look-alike: its name resembles that of %s"), id);
    return message_new(
        N_("[resembles_and_cites] Look-alike: its name resembles that of %s, whose %s it cites"),
        id, source);
}

static json_t *describe(const void *state, const Entry *entry,
                        G_GNUC_UNUSED const RuleContext *context)
{
    const LookalikeFlag *flag = state;
    g_autoptr(json_t) standing = json_array();
    const LookalikeMatch *first = NULL;
    for (guint i = 0; flag && i < flag->matches->len; i++) {
        const LookalikeMatch *match = &g_array_index(flag->matches, LookalikeMatch, i);
        /* A confirmed repository shows that the two are one project. A package does not, since the
         * link may have been confirmed through something else that the submission names. */
        if (match->same_repo && entry->link_confirmed)
            continue;
        first = first ? first : match;
        json_array_append_new(standing, match_json(match, FALSE));
    }
    if (!first)
        return NULL;

    json_t *warning = json_pack("{s:s}", "id", LOOKALIKE_AXIS);
    member_set_message(warning, "title", warning_title(first));
    member_set_text(warning, "remedy",
                    N_("Its publisher can submit a distinct name and repository, or ask the "
                       "operator to clear the flag."));
    member_set(warning, "matches", g_steal_pointer(&standing));
    member_set(warning, "observed_at", json_instant(flag->observed_at));
    return warning;
}

json_t *lookalike_matches(const Entry *entry)
{
    const LookalikeFlag *flag = entry_axis_state(entry, LOOKALIKE_AXIS);
    return flag ? matches_json(flag->matches) : NULL;
}

gboolean lookalike_has_matches(const Entry *entry)
{
    return entry_axis_state(entry, LOOKALIKE_AXIS) != NULL;
}

json_t *lookalike_warning(const Entry *entry)
{
    const LookalikeFlag *state = entry_axis_state(entry, LOOKALIKE_AXIS);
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

static void follow_original(GArray *matches, const json_t *news)
{
    const char *id = member_text(news, "id");
    gint64 row = member_integer(news, "row", 0);
    gboolean is_named = member_is_true(news, "named");
    for (guint i = 0; matches && i < matches->len; i++) {
        LookalikeMatch *match = &g_array_index(matches, LookalikeMatch, i);
        if (!text_equal(match->id, id) && match->row != row)
            continue;
        g_free(match->id);
        match->id = g_strdup(is_named ? id : NULL);
        match->row = is_named ? 0 : row;
    }
}

static void apply(void *state, const Row *row, G_GNUC_UNUSED const Entry *entry, json_t *events)
{
    LookalikeFlag *flag = state;
    if (row_is_about(row, TOPIC_ORIGINAL))
        follow_original(flag->matches, row->body);
    if (!row_is_about(row, TOPIC_LOOKALIKE))
        return;
    clear_state(flag);
    if (raises_flag(row)) {
        read_state(flag, row->body);
        flag->observed_at = row->at;
    }
    events_add(events, raises_flag(row) ? "lookalike_raised" : "lookalike_cleared", summarise(row));
}

char *lookalike_key(const char *id, gint64 row)
{
    return id ? g_strconcat("resembles:", id, NULL)
              : g_strdup_printf("resembles-row:%" G_GINT64_FORMAT, row);
}

static void add_keys(const void *state, G_GNUC_UNUSED const Entry *entry, json_t *keys,
                     G_GNUC_UNUSED json_t *texts)
{
    const GArray *matches = ((const LookalikeFlag *)state)->matches;
    for (guint i = 0; i < matches->len; i++) {
        const LookalikeMatch *match = &g_array_index(matches, LookalikeMatch, i);
        g_autofree char *key = lookalike_key(match->id, match->row);
        json_array_append_new(keys, json_text(key));
    }
}

const Axis lookalike_axis = {LOOKALIKE_AXIS, "1", &form, apply, describe, summarise, add_keys};
