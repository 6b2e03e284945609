#include "formats/project/secrets.h"

#include "base/digest.h"
#include "base/text.h"

#include <string.h>

enum {
    /* A shorter one would be found in text that has nothing to do with it. */
    MIN_REMEMBERED_LENGTH = 8,
    FINGERPRINT_LENGTH = 12
};

#define NAME_END                                                                                   \
    "(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credentials?|cookie|"      \
    "bearer|[_-]pat|[_-]pw)(?:[_-]?(?:value|id))?"
#define SCHEME "(?:(?:bearer|basic|token) +)?+"
/* It ends where a shell's word would, so that no command can hide within it. */
#define VALUE                                                                                      \
    "(?:\"" SCHEME "\\K[^\"`$]+(?=\")|'" SCHEME "\\K[^']+(?=')|" SCHEME                            \
    "\\K(?![<$])(?:[^\\s\"';&|`$]|\\$(?![({]))+)"

/* What each matches, from \K on, is the secret. */
static const char *const certain_patterns[] = {
    "://\\K(?:[^\\s/:@]*:(?!\\d+[/?#])\\S+?(?=@[^\\s@/]++(?!@))|[^\\s/?#\\\\]+(?=@))",
    "[?&#][\\w.\\[\\]-]+=\\K(?:[^&\\s\"'#;|`$]|\\$(?!\\())+",
    "\\$\\{\\w*" NAME_END ":-\\K[^}]+",
    "(?i)" NAME_END "(?:\\\\?[\"'] *: *|=|: +)" VALUE,
    "(?i)(?:(?<!\\S)--?[\\w-]{0,40}" NAME_END "|\\bbearer) +(?!-)" VALUE,
    "\\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|hf_)"
    "(?=[\\w-]{0,80}[0-9A-Z])[\\w-]{12,}",
};

/* A UUID, or a word with a long run of letters and digits; not an image's or a commit's digest. */
#define LIKELY_PATTERN                                                                             \
    "(?<![\\w+@#-]|sha256:)(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|"            \
    "(?=[\\w+-]{0,80}?(?=[[:alnum:]]{12})(?=[[:alpha:]]{0,80}\\d++[[:alpha:]]|[[:alpha:]]{0,80}"   \
    "\\d{4})\\d{0,80}[[:alpha:]])"                                                                 \
    "[\\w+-]{16,}=*)"

#define CODE_VARIABLE_PATTERN                                                                      \
    "(?i)^(?:PATH|HOME|SHELL|(?:BASH_)?ENV|(?:DY)?LD_\\w+|NODE_(?:OPTIONS|PATH|EXTRA_CA_CERTS)|"   \
    "PYTHON(?:PATH|HOME|STARTUP)|(?:NPM_CONFIG|PIP|UV)_\\w*(?:REGISTRY|INDEX|INDEX_URL|LINKS)|"    \
    "\\w*JAVA_\\w*OPTIONS|CLASSPATH|RUBY(?:OPT|LIB)|PERL5(?:OPT|LIB)|DOCKER_HOST)$"

struct Secrets {
    GRegex *certain[G_N_ELEMENTS(certain_patterns)];
    GRegex *likely, *name, *option, *code_variable, *reference, *only_reference, *origin;
    GPtrArray *known; /* longest first, since one may hold another */
};

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, 0, 0, NULL);
}

Secrets *secrets_new(void)
{
    Secrets *secrets = g_new(Secrets, 1);
    *secrets = (Secrets){
        .likely = compile(LIKELY_PATTERN),
        .name = compile("(?i)" NAME_END "s?$"),
        .option = compile("(?i)^--?[\\w.-]*" NAME_END "(?:=|$)"),
        .code_variable = compile(CODE_VARIABLE_PATTERN),
        .reference = compile("\\$\\{((?:env:|input:)?[\\w.]+)"),
        .only_reference = compile("(?i)^" SCHEME "\\$\\{(?:env:|input:)?[\\w.-]+\\}\\z"),
        .origin =
            compile("^([a-z][a-z0-9+.-]*://)(?:[^/?#]*@)?([\\w.-]+(?::\\d+)?)(?:[/?][^@]*)?$"),
        .known = g_ptr_array_new_with_free_func(g_free),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        secrets->certain[i] = compile(certain_patterns[i]);
    return secrets;
}

void secrets_free(Secrets *secrets)
{
    GRegex *const others[] = {secrets->likely,        secrets->name,      secrets->option,
                              secrets->code_variable, secrets->reference, secrets->only_reference,
                              secrets->origin};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        g_regex_unref(others[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        g_regex_unref(secrets->certain[i]);
    g_ptr_array_unref(secrets->known);
    g_free(secrets);
}

void secrets_remember(Secrets *secrets, const char *value)
{
    size_t length = strlen(value);
    if (length < MIN_REMEMBERED_LENGTH || g_str_has_prefix(value, SECRET_MASK))
        return;
    guint place = 0;
    while (place < secrets->known->len && strlen(secrets->known->pdata[place]) > length)
        place++;
    g_ptr_array_insert(secrets->known, (int)place, g_strdup(value));
}

char *secrets_conceal(Secrets *secrets, const char *value)
{
    if (!*value || g_regex_match(secrets->only_reference, value, 0, NULL))
        return g_strdup(value);
    secrets_remember(secrets, value);
    const char *last_word = strrchr(value, ' ');
    if (last_word)
        secrets_remember(secrets, last_word + 1);
    GString *out = g_string_new(SECRET_MASK);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(secrets->reference, value, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_string_append_printf(out, "${%s}", name);
    }
    return g_string_free(out, FALSE);
}

static gboolean replace_certain(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *value = g_match_info_fetch(match, 0);
    g_autofree char *mask = secrets_conceal(secrets, value);
    g_string_append(out, mask);
    return FALSE;
}

static gboolean replace_likely(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *value = g_match_info_fetch(match, 0);
    secrets_remember(secrets, value);
    g_string_append_printf(out, "<secret %.*s>", FINGERPRINT_LENGTH, digest_text(value).hex);
    return FALSE;
}

/* Text on which a pattern gives up is masked whole. Takes `text`. */
static char *replace(Secrets *secrets, const GRegex *pattern, char *text, GRegexEvalCallback with)
{
    g_autofree char *before = text;
    char *after = g_regex_replace_eval(pattern, before, -1, 0, 0, with, secrets, NULL);
    return after ? after : g_strdup_printf("<secret %s>", digest_text(before).hex);
}

char *secrets_mask(Secrets *secrets, const char *text)
{
    char *masked = g_strdup(text);
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        masked = replace(secrets, secrets->certain[i], masked, replace_certain);
    return replace(secrets, secrets->likely, masked, replace_likely);
}

char *secrets_mask_variable(Secrets *secrets, const char *name, const char *value)
{
    static const char *const switches[] = {"true", "false", "0", "1", "yes", "no", "on", "off"};
    if (text_position(value, switches, G_N_ELEMENTS(switches)) >= 0)
        return g_strdup(value);
    if (g_regex_match(secrets->name, name, 0, NULL))
        return secrets_conceal(secrets, value);
    if (g_regex_match(secrets->code_variable, name, 0, NULL))
        return secrets_mask(secrets, value);
    g_autoptr(GMatchInfo) match = NULL;
    if (g_regex_match(secrets->origin, value, 0, &match))
        return g_match_info_expand_references(match, "\\1\\2/" SECRET_MASK, NULL);
    return secrets_conceal(secrets, value);
}

static char *mask_after(Secrets *secrets, const char *argument, const char *separator,
                        gboolean is_variable)
{
    g_autofree char *name = g_strndup(argument, (size_t)(separator - argument));
    const char *value = separator + 1 + strspn(separator + 1, " ");
    g_autofree char *mask =
        is_variable ? secrets_mask_variable(secrets, name, value) : secrets_conceal(secrets, value);
    return g_strdup_printf("%.*s%s", (int)(value - argument), argument, mask);
}

/* Whether `argument` is the value of this option, given after it or joined to it. */
static gboolean is_value_of(const char *previous, const char *argument, const char *letter,
                            const char *word)
{
    return text_equal(previous, letter) || text_equal(previous, word) ||
           g_str_has_prefix(argument, letter) ||
           (g_str_has_prefix(argument, word) && argument[strlen(word)] == '=');
}

char *secrets_mask_argument(Secrets *secrets, const char *previous, const char *argument)
{
    gboolean is_option =
        g_str_has_prefix(argument, "--") || (*argument == '-' && strlen(argument) < 3);
    if (previous && !is_option && !strchr(previous, '=') && !strstr(previous, "-no-") &&
        g_regex_match(secrets->option, previous, 0, NULL))
        return secrets_conceal(secrets, argument);

    const char *equals = strchr(argument, '='), *colon = strchr(argument, ':');
    if (equals && g_regex_match(secrets->option, argument, 0, NULL))
        return mask_after(secrets, argument, equals, FALSE);
    if (colon && !g_str_has_prefix(colon, "://") &&
        (is_value_of(previous, argument, "-H", "--header") ||
         is_value_of(previous, argument, "-u", "--user")))
        return mask_after(secrets, argument, colon, FALSE);

    if (equals && g_str_has_prefix(argument, "--env=")) {
        const char *second = strchr(equals + 1, '=');
        return second ? mask_after(secrets, argument, second, FALSE) : g_strdup(argument);
    }
    const char *name = argument + (g_str_has_prefix(argument, "-e") ? strlen("-e") : 0);
    gboolean is_assignment = name + strspn(name, G_CSET_A_2_Z G_CSET_DIGITS "_") == equals;
    if (is_assignment &&
        (!strpbrk(argument, " ;&|`(") || is_value_of(previous, argument, "-e", "--env")))
        return mask_after(secrets, argument, equals, TRUE);
    return secrets_mask(secrets, argument);
}

/* All that lies within a secret member is secret. */
static json_t *mask_member(Secrets *secrets, const char *name, const json_t *value,
                           gboolean is_secret)
{
    is_secret = is_secret || g_regex_match(secrets->name, name, 0, NULL) ||
                text_equal(name, "headers") || text_equal(name, "environment");
    if (json_is_string(value)) {
        g_autofree char *masked = is_secret ? secrets_conceal(secrets, json_string_value(value))
                                            : secrets_mask(secrets, json_string_value(value));
        return json_text(masked);
    }
    if (json_is_number(value) && is_secret)
        return json_string(SECRET_MASK);
    json_t *copy = json_copy((json_t *)value), *inner;
    const char *key;
    size_t i;
    json_object_foreach(copy, key, inner)
        member_set(copy, key, mask_member(secrets, key, inner, is_secret));
    json_array_foreach(copy, i, inner)
        json_array_set_new(copy, i, mask_member(secrets, name, inner, is_secret));
    return copy;
}

json_t *secrets_mask_member(Secrets *secrets, const char *name, const json_t *value)
{
    return mask_member(secrets, name, value, FALSE);
}

static char *scrub_text(const Secrets *secrets, const char *text)
{
    GString *out = g_string_new(text);
    for (guint i = 0; i < secrets->known->len; i++)
        g_string_replace(out, secrets->known->pdata[i], SECRET_MASK, 0);
    return g_string_free(out, FALSE);
}

json_t *secrets_scrub(const Secrets *secrets, const json_t *value)
{
    if (json_is_string(value)) {
        g_autofree char *text = scrub_text(secrets, json_string_value(value));
        return text_equal(text, json_string_value(value)) ? json_or_null(value) : json_text(text);
    }
    if (!json_is_object(value) && !json_is_array(value))
        return json_or_null(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *inner;
    const char *key;
    size_t i;
    json_object_foreach((json_t *)value, key, inner) {
        g_autofree char *name = scrub_text(secrets, key);
        member_set(copy, name, secrets_scrub(secrets, inner));
    }
    json_array_foreach(value, i, inner)
        json_array_append_new(copy, secrets_scrub(secrets, inner));
    return copy;
}
