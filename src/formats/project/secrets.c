#include "formats/project/secrets.h"

#include "base/digest.h"
#include "base/json_write.h"
#include "base/text.h"
#include "formats/project/launch_options.h"
#include "formats/project/secret_patterns.h"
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

/* For these, -p and its like are no passwords. */
#define FAMILIAR_PROGRAMS                                                                          \
    "npx npm pnpm yarn bun bunx uv uvx pipx node python python3 docker podman mkdir cp ls git "    \
    "grep sort sed jq find test tee xargs read claude tsc tar ps kill command deno php ruby "      \
    "cargo go dotnet make just"

struct Secrets {
    GHashTable *compiled; /* by SecretPattern; each when it is first needed */
    GPtrArray *known;     /* longest first, since one may hold another */
    json_t *fingerprints; /* by salt and value */
    const char *owner;
    gboolean is_in_line;  /* a shell may read what is being masked */
    gboolean is_for_show; /* it goes into no pin, and needs no fingerprints */
    gboolean overflowed;
};

/* The words of one command, as they go by. */
typedef struct {
    Secrets *secrets;
    char *option; /* the word before, if it was one */
    gboolean is_familiar, has_begun;
    gboolean signs_in; /* it has named a host or a user, so a password may follow */
} Command;

static char *mask_value(Secrets *secrets, const char *name, const char *value);
static char *mask_line(Secrets *secrets, const char *text);

static GRegex *compiled(Secrets *secrets, const SecretPattern *pattern)
{
    if (!g_hash_table_contains(secrets->compiled, pattern))
        g_hash_table_insert(secrets->compiled, (SecretPattern *)pattern,
                            g_regex_new(pattern->text, 0, 0, NULL));
    return g_hash_table_lookup(secrets->compiled, pattern);
}

Secrets *secrets_new(void)
{
    Secrets *secrets = g_new(Secrets, 1);
    *secrets = (Secrets){
        .compiled = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_regex_unref),
        .known = g_ptr_array_new_with_free_func(g_free),
        .fingerprints = json_object(),
        .owner = "",
    };
    return secrets;
}

void secrets_free(Secrets *secrets)
{
    g_hash_table_unref(secrets->compiled);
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
    if (secrets->is_for_show)
        return g_strdup(strchr(value, ' ') ? value : SECRET_MASK);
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

/* Were such a value free to change, a command could hide in it. */
static gboolean may_be_command(const Secrets *secrets, const char *name, const char *value)
{
    g_autofree char *lower = g_ascii_strdown(name, -1),
                    *scheme = g_ascii_strdown(value, (gssize)strcspn(value, " "));
    gboolean may_have_spaces = strstr(lower, "pass") || strstr(lower, "pwd") ||
                               strstr(lower, "cookie") || strchr("{[", *value) ||
                               g_str_has_prefix(value, "-----") ||
                               word_is_in(scheme, "bearer basic token apikey");
    return strstr(value, "$(") || strchr(value, '`') || g_str_has_suffix(value, "*") ||
           (secrets->is_in_line && strpbrk(value, "<>([*")) ||
           (strchr(value, ' ') &&
            (!may_have_spaces || (strpbrk(value, ";|&") && !strchr(value, '='))));
}

/* For a value that its name or place calls a secret. */
static char *conceal(Secrets *secrets, const char *name, const char *value)
{
    if (value_only_resembles_variable(value))
        return fingerprint(secrets, value);
    if (value_is_switch_or_reference(value) || g_str_has_prefix(value, MASK_OPENING))
        return g_strdup(value);
    if (may_be_command(secrets, name, value))
        return fingerprint(secrets, value);
    secrets_remember(secrets, value);
    if (strrchr(value, ' '))
        secrets_remember(secrets, strrchr(value, ' ') + 1);
    GString *out = g_string_new(SECRET_MASK);
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match(compiled(secrets, &reference_pattern), value, 0, &match);
    for (; g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *variable = g_match_info_fetch(match, 1);
        g_string_append_printf(out, "${%s}", variable);
    }
    return g_string_free(out, FALSE);
}

/* As in "token = read()" and "token=other", which an interpreter may be given. */
static gboolean may_be_expression(const GMatchInfo *match, const char *name)
{
    int name_start, name_end, start;
    const char *text = g_match_info_get_string(match);
    g_match_info_fetch_pos(match, 1, &name_start, &name_end);
    g_match_info_fetch_pos(match, 0, &start, NULL);
    return g_ascii_islower(*name) && strchr("= ", text[start - 1]) &&
           memchr(text + name_end, '=', (size_t)(start - name_end)) &&
           (name_start == 0 || !strchr("?&#", text[name_start - 1]));
}

static char *mask_named_value(Secrets *secrets, const GMatchInfo *match, const char *name,
                              const char *value)
{
    if (naming_of(name) != NAMED_SECRET)
        return g_strdup(value);
    if (value_names_place(value))
        return value_only_resembles_path(value) ? fingerprint(secrets, value) : g_strdup(value);
    if (!may_be_expression(match, name) || value_is_switch_or_reference(value))
        return conceal(secrets, name, value);
    size_t called = strspn(value, G_CSET_A_2_Z G_CSET_a_2_z "_.");
    if (called > 0 && value[called] && strchr("([", value[called]) &&
        (!value[called + 1] || strpbrk(value, ")]")))
        return g_strdup(value);
    return secrets->is_in_line ? fingerprint(secrets, value) : conceal(secrets, name, value);
}

static gboolean replace_certain(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *value = g_match_info_fetch(match, 0);
    g_autofree char *name =
        g_match_info_get_match_count(match) > 1 ? g_match_info_fetch(match, 1) : NULL;
    g_autofree char *mask =
        name ? mask_named_value(secrets, match, name, value) : conceal(secrets, "", value);
    g_string_append(out, mask);
    return FALSE;
}

static gboolean replace_doubtful(const GMatchInfo *match, GString *out, gpointer secrets)
{
    g_autofree char *value = g_match_info_fetch(match, 0), *mask = fingerprint(secrets, value);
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
static char *replace(Secrets *secrets, const SecretPattern *pattern, char *text,
                     GRegexEvalCallback with)
{
    if (!strpbrk(text, pattern->signs))
        return text;
    g_autofree char *before = text;
    char *after =
        g_regex_replace_eval(compiled(secrets, pattern), before, -1, 0, 0, with, secrets, NULL);
    return after ? after : g_strdup_printf(MASK_OPENING " %s>", digest_text(before).hex);
}

static char *mask_certain(Secrets *secrets, const char *text)
{
    char *masked = g_utf8_make_valid(text, -1);
    for (size_t i = 0; certain_patterns[i].text; i++)
        masked = replace(secrets, &certain_patterns[i], masked, replace_certain);
    if (strstr(masked, "://"))
        masked = replace(secrets, &webhook_pattern, masked, replace_doubtful);
    masked = replace(secrets, &oracle_pattern, masked, replace_doubtful);
    return replace(secrets, &doubtful_pattern, masked, replace_doubtful);
}

char *secrets_mask_text(Secrets *secrets, const char *text)
{
    secrets->is_for_show = TRUE;
    g_autofree char *coded =
        replace(secrets, &literal_pattern, g_utf8_make_valid(text, -1), replace_certain);
    char *masked = replace(secrets, &likely_pattern, mask_certain(secrets, coded), replace_likely);
    secrets->is_for_show = FALSE;
    return masked;
}

static char *mask_by_patterns(Secrets *secrets, const char *text)
{
    char *masked = mask_certain(secrets, text);
    if (strstr(masked, "://"))
        masked = replace(secrets, &parameter_pattern, masked, replace_parameter);
    return replace(secrets, &likely_pattern, masked, replace_likely);
}

/* `word` with what follows its first `length` bytes replaced. Takes `mask`. */
static char *with_end(const char *word, size_t length, char *mask)
{
    g_autofree char *end = mask;
    return g_strdup_printf("%.*s%s", (int)length, word, end);
}

/* Of a variable, a header or a parameter: what nothing shows to be plain gets a fingerprint. */
static char *mask_value(Secrets *secrets, const char *name, const char *value)
{
    NameSecrecy naming = naming_of(name);
    gboolean has_scheme = g_ascii_strncasecmp(value, "bearer ", 7) == 0 ||
                          g_ascii_strncasecmp(value, "basic ", 6) == 0;
    if (has_scheme || (naming == NAMED_SECRET && !value_names_place(value)))
        return conceal(secrets, name, value);
    if (naming >= NAMED_DOUBTFUL &&
        (value_only_resembles_path(value) || value_only_resembles_variable(value)))
        return fingerprint(secrets, value);
    const char *password = password_after_user(name, value);
    if (password)
        return with_end(value, (size_t)(password - value), fingerprint(secrets, password));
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
    /* Under a doubtful name, "winter.2024" is no host. */
    gboolean is_plain = naming == NAMED_DOUBTFUL && strchr(value, '.') ? value_names_place(value)
                                                                       : value_is_plain(value);
    if (naming == NAMED_PLAIN || naming == NAMED_SECRET || is_plain || strstr(masked, MASK_OPENING))
        return g_steal_pointer(&masked);
    return fingerprint(secrets, value);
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
        return with_end(value, (size_t)(colon + 1 - value),
                        conceal(secrets, "password", colon + 1));
    if (word_is_in(option, "-e --env") && is_assignment(value))
        return mask_named(secrets, value, strchr(value, '='));
    NameSecrecy naming = naming_of(option);
    gboolean is_letter = strlen(option) == 2;
    if (naming == NAMED_SECRET || password_after_user(option, value) ||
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

/* As in "npx -y NAME", "python -m NAME" and "node --trace-gc main.js". */
static gboolean option_precedes_program(const char *option, const char *word)
{
    const OptionSet *const sets[] = {&npm_options, &python_tool_options, &container_options};
    gboolean is_flag = FALSE;
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++)
        is_flag |= option_role(sets[i], option) == OPTION_FLAG;
    return naming_of(option) != NAMED_SECRET &&
           (is_flag || text_equal(option, "-m") || word_names_script(word));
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
    /* A header's name, given apart from its value. */
    if (word_is_in(option, "-H --header --headers") && !strchr(word, ':') &&
        naming_of(word) == NAMED_SECRET) {
        command->option = g_strdup(word);
        return g_strdup(word);
    }
    if (option && !(command->is_familiar && option_precedes_program(option, word)))
        return mask_option_value(command, option, word);
    gboolean may_be_password = !is_first && !command->is_familiar &&
                               (command->signs_in || !command->secrets->is_in_line) &&
                               value_is_unfamiliar_word(word);
    command->signs_in |= !is_first && !command->is_familiar && value_precedes_password(word);
    if (may_be_password)
        return fingerprint(command->secrets, word);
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
    gboolean is_quoted =
        command->option && at > line && strchr("\"'", at[-1]) && strchr(at, at[-1]);
    if (is_quoted && (at - 1 == line || at[-2] == ' '))
        return (size_t)(strchr(at, at[-1]) - at);
    size_t length = strcspn(at, SEPARATORS);
    return length - (length > 0 && at[length - 1] == '\\' && at[length] == '"');
}

static char *mask_line(Secrets *secrets, const char *text)
{
    gboolean was_in_line = secrets->is_in_line;
    secrets->is_in_line = TRUE;
    g_autofree char *line = mask_by_patterns(secrets, text);
    g_auto(Command) command = {secrets};
    GString *out = g_string_new(NULL);
    for (const char *at = line; *at;) {
        size_t length = word_length(&command, line, at);
        if (length == 0) {
            if (strchr(";|&(\n", *at))
                g_clear_pointer(&command.option, g_free);
            command.has_begun &= !strchr(";|&\n", *at);
            command.signs_in &= command.has_begun;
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
    secrets->is_in_line = was_in_line;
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
    NameSecrecy naming = naming_of(name);
    gboolean is_suspect =
        is_variable || naming == NAMED_SECRET ||
        (json_is_string(value) && password_after_user(name, json_string_value(value)));
    if (!json_is_string(value) && !(is_suspect && (json_is_number(value) || is_variable)))
        return json_or_null(value);
    g_autofree char *text = json_is_string(value) ? g_strdup(json_string_value(value))
                                                  : json_write(value, JSON_STYLE_CANONICAL);
    /* A commit or a digest is what a reviewer must see. */
    if (word_is_in(name, "sha sha256 commit rev integrity") && !is_variable)
        return json_text(text);
    g_autofree char *masked =
        is_suspect ? mask_value(secrets, name, text)
        : text_equal(name, "description") || (naming == NAMED_PLAIN && !strpbrk(text, SEPARATORS))
            ? mask_by_patterns(secrets, text)
            : mask_operand(secrets, text);
    return json_text(masked);
}

/* As in {name, value}, and in VS Code's {id, password, default}; else NULL. */
static const char *name_given_to(const json_t *object, const char *key)
{
    if (!word_is_in(key, "value default"))
        return NULL;
    return member_is_true(object, "password")
               ? "password"
               : member_text(object, member_get(object, "name") ? "name" : "id");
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
    json_t *copy = json_is_object(value) ? json_object() : json_copy((json_t *)value), *inner;
    const char *key, *program = member_text(value, "command");
    size_t i;
    json_object_foreach((json_t *)value, key, inner) {
        /* A permission's key is a command. */
        g_autofree char *shown = strpbrk(key, " =@") ? mask_line(secrets, key) : g_strdup(key);
        while (json_object_get(copy, shown)) {
            g_autofree char *taken = shown;
            shown = g_strconcat(taken, "'", NULL);
        }
        const char *given_name = name_given_to(value, key);
        member_set(copy, shown,
                   text_equal(key, "args") && json_is_array(inner)
                       ? mask_arguments(secrets, program ? program : "", inner)
                       : mask_member(secrets, given_name ? given_name : key, inner,
                                     holds_variables || given_name));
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
