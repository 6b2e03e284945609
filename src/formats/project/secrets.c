#include "formats/project/secrets.h"

#include "base/digest.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/secret_signs.h"
#include "formats/project/words.h"

#include <openssl/evp.h>
#include <string.h>

enum {
    /* A shorter one would be found in text that has nothing to do with it. */
    MIN_REMEMBERED_LENGTH = 8,
    FINGERPRINT_BYTES = 6,
    /* scrypt's: 8 MiB and some 15 ms for each guess. */
    FINGERPRINT_COST = 8192,
    FINGERPRINT_BLOCKS = 8,
};

#define MASK_OPENING "<secret"
#define SEPARATORS " \t\r\n;|&()`\"'"

#define NAME_END                                                                                   \
    "(?:key|token|secret|pass(?:word|wd|phrase)?|pwd|auth(?:orization)?|credentials?|cookie|"      \
    "bearer|[_-]pat|[_-]pw)(?:[_-]?(?:value|id))?"
#define SCHEME "(?:(?:bearer|basic|token) +)?+"
/* It ends where a shell's word would, so that no command can hide within it. */
#define VALUE                                                                                      \
    "(?:\\\\*\"" SCHEME "\\K[^\"`$\\\\]+(?=\\\\*\")|'" SCHEME "\\K[^']+(?=')|" SCHEME              \
    "\\K(?![<$\\\\{[])(?:[^\\s\"';&|`$]|\\$(?![({]))+)"

/* What each matches, from \K on, is the secret. */
static const char *const certain_patterns[] = {
    "://(?:[^\\s/:@<]+:\\K(?!\\d+[/?#]|<)\\S+?(?=@[^\\s@/]++(?!@))|\\K(?!git@)[^\\s/"
    "?#\\\\:<]*:?(?<!/)(?=@)|:\\K[^\\s@<]+(?=@))",
    "(?<![\\w/:])[\\w.-]+:\\K[^\\s<]\\S*?(?=@(?:tcp|unix)\\(|@[\\w.-]+:\\d+(?:[/\\s\"']|$))(?<![/"
    "])",
    "\\b(?:sshpass +-p *|(?:mysql\\w*|mariadb)(?: [^\\n;|&]{0,200}?)? "
    "-p)[\"']?\\K(?![<$])[^\\s\"';&|`$]+",
    "\\bjdbc:oracle:\\w+:[\\w$#]+/\\K[^\\s<]\\S*?(?=@)",
    "\\$\\{\\w*(?i:" NAME_END "):-\\K[^}<]+",
    "(?i)" NAME_END "(?:\\\\*[\"'] *: *|=|: +| = (?=[\"']))" VALUE,
    "(?i)(?:(?<!\\S)--?(?!no-)[\\w-]{0,40}" NAME_END "|\\bbearer) +(?!-)" VALUE,
    "\\b(?:sk-|[sr]k_(?:live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|AKIA|AIza|hf_)"
    "(?=[\\w-]{0,80}[0-9A-Z])[\\w-]{12,}",
};

/* A UUID, or a word with a long run of letters and digits; not an image's or a commit's digest. */
#define LIKELY_PATTERN                                                                             \
    "(?<![\\w+@#-]|sha256:)(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|"            \
    "(?=[\\w+-]{0,80}?(?=[[:alnum:]]{12})(?=[[:alpha:]]{0,80}\\d++[[:alpha:]]|[[:alpha:]]{0,80}"   \
    "\\d{4})\\d{0,80}[[:alpha:]])"                                                                 \
    "[\\w+-]{16,}=*)"

#define PARAMETER_PATTERN "[?&#]([\\w.\\[\\]-]+)=\\K(?!<)(?:[^&\\s\"'#;|`$]|\\$(?!\\())+"

/* For these, -p and its like are no passwords. */
#define FAMILIAR_PROGRAMS                                                                          \
    "npx npm pnpm yarn bun bunx uv uvx pipx node python python3 docker podman mkdir cp ls git "    \
    "grep sort sed jq find test tee xargs read claude tsc tar ps kill command"

struct Secrets {
    GRegex *certain[G_N_ELEMENTS(certain_patterns)];
    GRegex *likely, *parameter, *reference;
    GPtrArray *known;     /* longest first, since one may hold another */
    json_t *fingerprints; /* by salt and value */
    const char *owner;
    gboolean overflowed;
};

/* The words of one command, as they go by. */
typedef struct {
    Secrets *secrets;
    char *option; /* the word before, if it was one */
    gboolean is_familiar, has_begun;
} Command;

static char *mask_value(Secrets *secrets, const char *name, const char *value);
static char *mask_line(Secrets *secrets, const char *text);

static GRegex *compile(const char *pattern)
{
    return g_regex_new(pattern, 0, 0, NULL);
}

Secrets *secrets_new(void)
{
    Secrets *secrets = g_new(Secrets, 1);
    *secrets = (Secrets){
        .likely = compile(LIKELY_PATTERN),
        .parameter = compile(PARAMETER_PATTERN),
        .reference = compile("\\$\\{((?:env:|input:)?[\\w.]+)"),
        .known = g_ptr_array_new_with_free_func(g_free),
        .fingerprints = json_object(),
        .owner = "",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        secrets->certain[i] = compile(certain_patterns[i]);
    return secrets;
}

void secrets_free(Secrets *secrets)
{
    g_regex_unref(secrets->likely);
    g_regex_unref(secrets->parameter);
    g_regex_unref(secrets->reference);
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        g_regex_unref(secrets->certain[i]);
    g_ptr_array_unref(secrets->known);
    json_decref(secrets->fingerprints);
    g_free(secrets);
}

gboolean secrets_overflowed(const Secrets *secrets)
{
    return secrets->overflowed;
}

void secrets_remember(Secrets *secrets, const char *value)
{
    size_t length = strlen(value);
    if (length < MIN_REMEMBERED_LENGTH || strstr(value, MASK_OPENING))
        return;
    guint place = 0;
    for (; place < secrets->known->len && strlen(secrets->known->pdata[place]) >= length; place++)
        if (text_equal(secrets->known->pdata[place], value))
            return;
    g_ptr_array_insert(secrets->known, (int)place, g_strdup(value));
}

static char *fingerprint(Secrets *secrets, const char *value)
{
    secrets_remember(secrets, value);
    g_autofree char *salt = g_strconcat("assay.lock ", secrets->owner, NULL);
    g_autofree char *both = g_strconcat(salt, "\n", value, NULL);
    Digest key = digest_text(both);
    if (member_text(secrets->fingerprints, key.hex))
        return g_strdup(member_text(secrets->fingerprints, key.hex));
    guchar bytes[FINGERPRINT_BYTES];
    char hex[2 * FINGERPRINT_BYTES + 1];
    if (json_object_size(secrets->fingerprints) >= SECRETS_MAX_FINGERPRINTS ||
        !EVP_PBE_scrypt(value, strlen(value), (const guchar *)salt, strlen(salt), FINGERPRINT_COST,
                        FINGERPRINT_BLOCKS, 1, 0, bytes, sizeof bytes)) {
        secrets->overflowed = TRUE;
        return g_strdup(SECRET_MASK);
    }
    hex_encode(bytes, sizeof bytes, hex);
    member_set_printf(secrets->fingerprints, key.hex, MASK_OPENING " %s>", hex);
    return g_strdup(member_text(secrets->fingerprints, key.hex));
}

/* For a value that its name or place calls a secret. */
static char *conceal(Secrets *secrets, const char *value)
{
    if (value_is_switch_or_reference(value) || g_str_has_prefix(value, MASK_OPENING))
        return g_strdup(value);
    /* Were it free to change, a command could hide in it. */
    if (strstr(value, "$(") || strchr(value, '`') ||
        (strpbrk(value, ";|&") && strchr(value, ' ') && !strchr(value, '=')))
        return fingerprint(secrets, value);
    secrets_remember(secrets, value);
    if (strrchr(value, ' '))
        secrets_remember(secrets, strrchr(value, ' ') + 1);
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
    gboolean is_place = value_is_path(value) || g_str_has_prefix(value, "http");
    g_autofree char *mask = is_place && strchr(value, '/') && strchr(value, '.')
                                ? g_strdup(value)
                                : conceal(secrets, value);
    g_string_append(out, mask);
    return FALSE;
}

/* So long a word cannot be guessed, and needs no slow hash. */
static gboolean replace_likely(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *value = g_match_info_fetch(match, 0);
    secrets_remember(secrets, value);
    g_string_append_printf(out, MASK_OPENING " %.*s>", 2 * FINGERPRINT_BYTES,
                           digest_text(value).hex);
    return FALSE;
}

static gboolean replace_parameter(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *name = g_match_info_fetch(match, 1);
    g_autofree char *value = g_match_info_fetch(match, 0);
    /* Parameters within parameters are not taken apart. */
    g_autofree char *mask =
        strchr(value, '?') ? fingerprint(secrets, value) : mask_value(secrets, name, value);
    g_string_append(out, mask);
    return FALSE;
}

/* Text on which a pattern gives up is masked whole. Takes `text`. */
static char *replace(Secrets *secrets, const GRegex *pattern, char *text, GRegexEvalCallback with)
{
    g_autofree char *before = text;
    char *after = g_regex_replace_eval(pattern, before, -1, 0, 0, with, secrets, NULL);
    return after ? after : g_strdup_printf(MASK_OPENING " %s>", digest_text(before).hex);
}

static char *mask_certain(Secrets *secrets, const char *text)
{
    char *masked = g_utf8_make_valid(text, -1);
    for (size_t i = 0; i < G_N_ELEMENTS(certain_patterns); i++)
        masked = replace(secrets, secrets->certain[i], masked, replace_certain);
    return masked;
}

char *secrets_mask_text(Secrets *secrets, const char *text)
{
    return replace(secrets, secrets->likely, mask_certain(secrets, text), replace_likely);
}

static char *mask_by_patterns(Secrets *secrets, const char *text)
{
    char *masked = mask_certain(secrets, text);
    if (strstr(masked, "://"))
        masked = replace(secrets, secrets->parameter, masked, replace_parameter);
    return replace(secrets, secrets->likely, masked, replace_likely);
}

/* Of a variable, a header or a parameter: what nothing shows to be plain gets a fingerprint. */
static char *mask_value(Secrets *secrets, const char *name, const char *value)
{
    Naming naming = naming_of(name);
    gboolean has_scheme = g_ascii_strncasecmp(value, "bearer ", 7) == 0 ||
                          g_ascii_strncasecmp(value, "basic ", 6) == 0;
    if (has_scheme || (naming == NAMED_SECRET && !value_is_path(value) && !text_is_web_url(value)))
        return conceal(secrets, value);
    const char *fallback =
        g_str_has_prefix(value, "${") && g_str_has_suffix(value, "}") ? strstr(value, ":-") : NULL;
    if (fallback && !strchr(fallback, '$')) {
        g_autofree char *variable = g_strndup(value + 2, (size_t)(fallback - value - 2));
        g_autofree char *inner = g_strndup(fallback + 2, strlen(fallback) - 3);
        g_autofree char *mask =
            mask_value(secrets, naming_of(variable) > naming ? variable : name, inner);
        return g_strdup_printf("${%s:-%s}", variable, mask);
    }
    g_autofree char *masked = mask_by_patterns(secrets, value);
    if (naming == NAMED_PLAIN && strchr(value, ' '))
        return mask_line(secrets, value);
    if (naming == NAMED_PLAIN || value_is_plain(value) || strstr(masked, MASK_OPENING))
        return g_steal_pointer(&masked);
    return fingerprint(secrets, value);
}

/* `word` with what follows its first `length` bytes replaced. Takes `mask`. */
static char *with_end(const char *word, size_t length, char *mask)
{
    g_autofree char *end = mask;
    return g_strdup_printf("%.*s%s", (int)length, word, end);
}

static char *mask_named(Secrets *secrets, const char *word, const char *separator)
{
    g_autofree char *name = g_strndup(word, (size_t)(separator - word));
    const char *value = separator + 1 + strspn(separator + 1, " ");
    return with_end(word, (size_t)(value - word), mask_value(secrets, name, value));
}

static gboolean is_assignment(const char *word)
{
    size_t length = strspn(word, G_CSET_A_2_Z G_CSET_DIGITS "_");
    return length > 0 && word[length] == '=' && !strchr(word, '$');
}

static char *mask_operand(Secrets *secrets, const char *word)
{
    if (strpbrk(word, SEPARATORS))
        return mask_line(secrets, word);
    if (is_assignment(word))
        return mask_named(secrets, word, strchr(word, '='));
    char *masked = mask_by_patterns(secrets, word);
    if (!value_may_be_password(masked))
        return masked;
    g_free(masked);
    return fingerprint(secrets, word);
}

static char *mask_option_value(const Command *command, const char *option, const char *value)
{
    Secrets *secrets = command->secrets;
    const char *colon = strstr(value, "://") == strchr(value, ':') ? NULL : strchr(value, ':');
    if (colon && word_is_in(option, "-H --header --headers"))
        return mask_named(secrets, value, colon);
    if (colon && word_is_in(option, "-u --user") && !value_is_plain(value))
        return with_end(value, (size_t)(colon + 1 - value), conceal(secrets, colon + 1));
    if (word_is_in(option, "-e --env") && is_assignment(value))
        return mask_named(secrets, value, strchr(value, '='));
    Naming naming = naming_of(option);
    gboolean is_letter = strlen(option) == 2;
    if (naming == NAMED_SECRET ||
        (naming == NAMED_DOUBTFUL && !(is_letter && command->is_familiar)))
        return mask_value(secrets, option, value);
    return naming == NAMED_PLAIN && !strpbrk(value, SEPARATORS) ? mask_by_patterns(secrets, value)
                                                                : mask_operand(secrets, value);
}

/* --name=value, or -xVALUE. */
static char *mask_option(const Command *command, const char *word)
{
    gboolean is_short = word[1] != '-' && word[1] && word[2];
    size_t length = strcspn(word, "=");
    gboolean joins_pair =
        (strchr("eH", word[1]) && strpbrk(word, "=:")) || (word[1] == 'u' && strchr(word, ':'));
    gboolean joins_password =
        !word[length] && strlen(word) > 5 && strchr("pPk", word[1]) &&
        !word_is_in(word, "-print -print0 -printf -prune -project -profile -progress");
    if (is_short && (joins_pair || joins_password))
        length = 2;
    if (!word[length])
        return mask_by_patterns(command->secrets, word);
    g_autofree char *option = g_strndup(word, length);
    length += word[length] == '=';
    return with_end(word, length, mask_option_value(command, option, word + length));
}

static char *mask_word(Command *command, const char *word)
{
    g_autofree char *option = g_steal_pointer(&command->option);
    g_autofree char *program = word_program(word);
    gboolean is_option = *word == '-' && !(option && naming_of(option) == NAMED_SECRET &&
                                           word[1] != '-' && strlen(word) > 2);
    gboolean is_first = !command->has_begun;
    command->has_begun = TRUE;
    if (is_option) {
        command->option = strchr(word, '=') || (word[1] != '-' && strlen(word) > 5 &&
                                                naming_of(word) != NAMED_SECRET)
                              ? NULL
                              : g_strdup(word);
        return mask_option(command, word);
    }
    if (option)
        return mask_option_value(command, option, word);
    /* An operand of a launcher is another program, whose options follow. */
    if (word_is_in(program, FAMILIAR_PROGRAMS))
        command->is_familiar = TRUE;
    else if (!word_is_in(word, "run exec dlx tool x"))
        command->is_familiar = FALSE;
    return is_first && !strpbrk(word, SEPARATORS "=") ? mask_by_patterns(command->secrets, word)
                                                      : mask_operand(command->secrets, word);
}

static void command_clear(Command *command)
{
    g_free(command->option);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)

/* A word is what lies between separators, or a quoted value of an option or a variable. */
static size_t word_length(const Command *command, const char *line, const char *at)
{
    gboolean is_quoted = at > line && strchr("\"'", at[-1]) && strchr(at, at[-1]);
    if (is_quoted && command->option && (at - 1 == line || at[-2] == ' '))
        return (size_t)(strchr(at, at[-1]) - at);
    size_t length = strcspn(at, SEPARATORS);
    return length - (length > 0 && at[length - 1] == '\\' && at[length] == '"');
}

static char *mask_line(Secrets *secrets, const char *text)
{
    g_autofree char *line = mask_by_patterns(secrets, text);
    g_auto(Command) command = {secrets};
    GString *out = g_string_new(NULL);
    for (const char *at = line; *at;) {
        size_t length = word_length(&command, line, at);
        if (length == 0) {
            if (strchr(";|&(\n", *at))
                g_clear_pointer(&command.option, g_free);
            command.has_begun &= !strchr(";|&\n", *at);
            g_string_append_c(out, *at++);
            continue;
        }
        /* A fingerprint has a space in it. */
        const char *mask = g_strstr_len(at, (gssize)length, MASK_OPENING);
        if (mask && strchr(mask, '>') >= at + length)
            length = (size_t)(strchr(mask, '>') + 1 - at);
        g_autofree char *word = g_strndup(at, length);
        g_autofree char *masked = mask_word(&command, mask ? "" : word);
        g_string_append(out, mask ? word : masked);
        at += length;
    }
    return g_string_free(out, FALSE);
}

static json_t *mask_arguments(Secrets *secrets, const char *program, const json_t *arguments)
{
    g_auto(Command) command = {secrets};
    if (program)
        g_free(mask_word(&command, program));
    json_t *masked = json_array(), *argument;
    size_t i;
    json_array_foreach(arguments, i, argument) {
        g_autofree char *text = json_is_string(argument)
                                    ? g_strdup(json_string_value(argument))
                                    : json_write(argument, JSON_STYLE_CANONICAL);
        g_autofree char *mask = mask_word(&command, text);
        json_array_append_new(masked, json_text(mask));
    }
    return masked;
}

#define VARIABLE_TABLES "env envs environment headers http_headers set"

static json_t *mask_scalar(Secrets *secrets, const char *name, const json_t *value,
                           gboolean is_variable)
{
    Naming naming = naming_of(name);
    gboolean is_suspect = is_variable || naming == NAMED_SECRET;
    if (!json_is_string(value) && !(is_suspect && (json_is_number(value) || is_variable)))
        return json_or_null(value);
    g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                  : json_write(value, JSON_STYLE_CANONICAL);
    /* A commit or a digest is what a reviewer must see. */
    if (word_is_in(name, "sha sha256 commit rev integrity") && !is_variable)
        return json_text(text);
    g_autofree char *masked = is_suspect ? mask_value(secrets, name, text)
                              : naming == NAMED_PLAIN && !strpbrk(text, SEPARATORS)
                                  ? mask_by_patterns(secrets, text)
                                  : mask_operand(secrets, text);
    return json_text(masked);
}

static json_t *mask_member(Secrets *secrets, const char *name, const json_t *value,
                           gboolean is_variable)
{
    if (!json_is_object(value) && !json_is_array(value))
        return mask_scalar(secrets, name, value, is_variable);
    if (json_is_array(value) && word_is_in(name, "command notify"))
        return mask_arguments(secrets, NULL, value);
    gboolean holds_variables = is_variable || word_is_in(name, VARIABLE_TABLES) ||
                               naming_of(name) == NAMED_SECRET || strstr(name, ".env.");
    json_t *copy = json_copy((json_t *)value), *inner;
    const char *key;
    size_t i;
    json_object_foreach(copy, key, inner) {
        const char *program = member_text(value, "command");
        member_set(copy, key,
                   text_equal(key, "args") && json_is_array(inner)
                       ? mask_arguments(secrets, program ? program : "", inner)
                       : mask_member(secrets, key, inner, holds_variables));
    }
    json_array_foreach(copy, i, inner)
        json_array_set_new(copy, i, mask_member(secrets, name, inner, is_variable));
    return copy;
}

json_t *secrets_mask_config(Secrets *secrets, const char *owner, const char *name,
                            const json_t *value)
{
    secrets->owner = owner;
    json_t *masked = mask_member(secrets, name, value, FALSE);
    secrets->owner = "";
    return masked;
}

char *secrets_mask_command(Secrets *secrets, const char *owner, const char *line)
{
    secrets->owner = owner;
    char *masked = mask_line(secrets, line);
    secrets->owner = "";
    return masked;
}

char *secrets_scrub_text(const Secrets *secrets, const char *text)
{
    GString *out = g_string_new(text);
    for (guint i = 0; i < secrets->known->len; i++)
        g_string_replace(out, secrets->known->pdata[i], SECRET_MASK, 0);
    return g_string_free(out, FALSE);
}

json_t *secrets_scrub(const Secrets *secrets, const json_t *value)
{
    if (json_is_string(value)) {
        g_autofree char *text = secrets_scrub_text(secrets, json_string_value(value));
        return text_equal(text, json_string_value(value)) ? json_or_null(value) : json_text(text);
    }
    if (!json_is_object(value) && !json_is_array(value))
        return json_or_null(value);
    json_t *copy = json_is_object(value) ? json_object() : json_array(), *inner;
    const char *key;
    size_t i;
    json_object_foreach((json_t *)value, key, inner) {
        g_autofree char *name = secrets_scrub_text(secrets, key);
        member_set(copy, name, secrets_scrub(secrets, inner));
    }
    json_array_foreach(value, i, inner)
        json_array_append_new(copy, secrets_scrub(secrets, inner));
    return copy;
}
