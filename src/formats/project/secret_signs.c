#include "formats/project/secret_signs.h"

#include "base/text.h"
#include "formats/project/words.h"

#include <string.h>

#define LETTERS G_CSET_A_2_Z G_CSET_a_2_z
#define NAME_CHARACTERS LETTERS G_CSET_DIGITS "_-."

enum {
    MAX_PLAIN_DIGITS = 5,
    MIN_PASSWORD_LENGTH = 6,
    MAX_PATH_PART_LENGTH = 24,
    MAX_NAME_LENGTH = 100,
};

/* The first are secrets wherever they stand in a name, and the others at its end. */
#define STRONG_WORDS                                                                               \
    "token secret password passwd pswd passphrase passcode passwort kennwort contrasena senha "    \
    "pwd apikey sshpass"
#define SECRET_WORDS                                                                               \
    STRONG_WORDS " key keys tokens secrets pass passwords pw auth authorization credential "       \
                 "credentials cookie bearer pat"
/* A name that ends in one of these is about a secret, and is none. */
#define DESCRIBING_WORDS                                                                           \
    "file files path dir url uri endpoint host name type mode method header helper command cmd "   \
    "env var ttl timeout limit length size count expiry enabled required scope scopes"
/* Before "key", these make it a name for something. */
#define NAMING_WORDS                                                                               \
    "project space issue sort cache partition primary public env allowed row routing idempotency"
/* These begin the name of a switch or a limit. */
#define SWITCHING_WORDS                                                                            \
    "no ignore skip disable enable use with without require allow show hide mask redact include "  \
    "expose"
#define DOUBTFUL_WORDS                                                                             \
    "p k a w t creds cred login pin code sig signature salt session otp jwt psk license licence "  \
    "seed hmac"
#define PLAIN_WORDS                                                                                \
    "host hosts hostname port url urls uri endpoint server address domain domains origin origins " \
    "proxy registry index dsn "                                                                    \
    "dir dirs directory directories folder folders path paths file files root roots home cwd "     \
    "workspace "                                                                                   \
    "mode level env environment region zone profile stage namespace context cluster project ref "  \
    "branch repo repository owner org organization team tenant bucket "                            \
    "database db schema table tables user username role roles email name names "                   \
    "allow allowed allowlist deny denied block blocked enable enabled disable disabled readonly "  \
    "only include exclude features tools toolsets scope scopes permissions access "                \
    "command commands cmd args options opts flags shell prefix executable bin "                    \
    "model provider transport protocol format type version timeout limit max min size debug log "  \
    "logging lang language locale tz timezone encoding accept agent browser editor"

/* Subcommands, transports and modes. */
#define COMMAND_WORDS                                                                              \
    "server client bridge gateway daemon service worker connect launch listen stream streamable "  \
    "socket websocket remote docker compose container install update upgrade status config "       \
    "configure context plugin plugins extension extensions experimental preview latest stable "    \
    "production staging development develop testing sandbox default readonly public private "      \
    "global project workspace enable disable format search index browser chrome chromium firefox " \
    "headless python nodejs sqlite postgres postgresql mongodb github gitlab claude cursor "       \
    "vscode copilot gemini localhost verbose silent notify record execute script typescript"
#define KEY_FILE_ENDINGS ".json .pem .p12 .key .crt .txt .yaml .yml .toml .env"
#define USUAL_ROOTS                                                                                \
    "run etc home users var opt tmp srv mnt root usr app data secrets volumes workspace private"

/* The words of "PGHOST", "apiKey" or "--api-key", in lower case. The caller frees. */
static GStrv words_of_name(const char *name)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    name += strspn(name, "-");
    for (const char *at = name; *at; at++) {
        if (at > name && g_ascii_isupper(*at) && g_ascii_islower(at[-1]))
            g_string_append_c(spaced, ' ');
        g_string_append_c(spaced, g_ascii_isalpha(*at) ? g_ascii_tolower(*at) : ' ');
    }
    return g_strsplit(g_strstrip(spaced->str), " ", -1);
}

/* Words that run together, as in PGPASSWORD, are known by their end. */
static gboolean ends_with_any(const char *word, const char *list)
{
    for (; *word; word++)
        if (word_is_in(word, list))
            return TRUE;
    return FALSE;
}

static gboolean has_strong_word(char **words)
{
    for (char **word = words; *word; word++)
        if (word_is_in(*word, STRONG_WORDS) ||
            (text_equal(word[1], "key") && word_is_in(*word, "api access private")))
            return TRUE;
    return FALSE;
}

static gboolean names_secret(char **words, guint count)
{
    guint naming = count > 1 && word_is_in(words[count - 1], "value id") ? count - 2 : count - 1;
    if (word_is_in(words[count - 1], DESCRIBING_WORDS))
        return FALSE;
    return word_is_in(words[naming], SECRET_WORDS) || has_strong_word(words) ||
           ends_with_any(words[naming], "apikey accesskey secretkey token secret password passwd");
}

/* A pattern or a command, as the keys of permissions are, names nothing. */
NameSecrecy naming_of(const char *name)
{
    name = strrchr(name, ':') ? strrchr(name, ':') + 1 : name;
    g_auto(GStrv) words =
        words_of_name(strlen(name) > MAX_NAME_LENGTH || strpbrk(name, " */") ? "" : name);
    guint count = g_strv_length(words);
    if (count == 0)
        return NAMED_UNKNOWN;
    const char *last = words[count - 1];
    if (count > 1 &&
        ((word_is_in(last, "key keys") && word_is_in(words[count - 2], NAMING_WORDS)) ||
         (word_is_in(last, "tokens") &&
          (word_is_in(words[0], "max min") || word_is_in(words[count - 2], "max min")))))
        return NAMED_PLAIN;
    if (names_secret(words, count))
        return word_is_in(words[0], SWITCHING_WORDS) ? NAMED_UNKNOWN : NAMED_SECRET;
    gboolean is_doubtful = word_is_in(last, DOUBTFUL_WORDS),
             is_plain = ends_with_any(last, "host port path database user mode");
    for (guint i = 0; i < count; i++) {
        is_doubtful |= word_is_in(words[i], SECRET_WORDS) && !word_is_in(last, DESCRIBING_WORDS);
        is_plain |= word_is_in(words[i], PLAIN_WORDS);
    }
    return is_doubtful ? NAMED_DOUBTFUL : is_plain ? NAMED_PLAIN : NAMED_UNKNOWN;
}

static gboolean is_made_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* Whether it is `opening`, a name, and `closing`. */
static gboolean is_enclosed_name(const char *value, const char *opening, const char *closing)
{
    if (!g_str_has_prefix(value, opening))
        return FALSE;
    const char *name = value + strlen(opening);
    size_t length = strspn(name, NAME_CHARACTERS ": ");
    return length > 0 && text_equal(name + length, closing) && !strstr(name, ":-");
}

gboolean value_is_switch_or_reference(const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    if (!*value ||
        word_is_in(lower, "true false 0 1 yes no on off none null $ * all always never allow deny "
                          "ask auto oauth oauth2 oidc "
                          "sso anonymous anon disabled enabled optional required basic bearer"))
        return TRUE;
    g_autofree char *scheme = g_strndup(lower, strcspn(lower, " "));
    if (word_is_in(scheme, "bearer basic token") && value[strlen(scheme)])
        value += strlen(scheme) + 1;
    return is_enclosed_name(value, "${", "}") || is_enclosed_name(value, "${{", "}}") ||
           is_enclosed_name(value, "{env:", "}") || is_enclosed_name(value, "%", "%") ||
           (*value == '$' && is_made_of(value + 1, G_CSET_A_2_Z G_CSET_DIGITS "_"));
}

/* A key in base64 can begin with a slash, but then has a long part without a dot. */
static gboolean value_is_path(const char *value)
{
    if (g_str_has_prefix(value, "${") && strstr(value, "}/"))
        value = strstr(value, "}/") + 1;
    gboolean has_drive =
        g_ascii_isalpha(*value) && value[1] == ':' && value[2] && strchr("/\\", value[2]);
    if (has_drive || word_is_in(value, ". .. ~") || g_str_has_prefix(value, "./") ||
        g_str_has_prefix(value, "../") || g_str_has_prefix(value, "~/") ||
        g_str_has_prefix(value, "{file:"))
        return TRUE;
    size_t first_part = strcspn(value + (*value == '/'), "/.");
    return *value == '/' && first_part <= MAX_PATH_PART_LENGTH && !strpbrk(value, "+=") &&
           (first_part == 0 || strspn(value + 1, G_CSET_a_2_z) == first_part ||
            g_str_has_prefix(value, "/Users") || strchr(value, '.'));
}

static gboolean is_host_or_version(const char *value)
{
    const char *dot = strrchr(value, '.');
    return dot && dot[1] && is_made_of(value, G_CSET_a_2_z G_CSET_DIGITS ".-_:/@=,");
}

gboolean value_names_place(const char *value)
{
    size_t scheme = strspn(value, G_CSET_a_2_z "+");
    gboolean is_file =
        is_made_of(value, NAME_CHARACTERS "/") && word_is_in(strrchr(value, '.'), KEY_FILE_ENDINGS);
    const char *version = strchr(value + (*value == '@'), '@');
    gboolean is_release =
        version && g_ascii_isdigit(version[1]) && strchr(version, '.') && is_host_or_version(value);
    return value_is_path(value) || is_file || is_release || g_str_has_prefix(value, "arn:aws") ||
           g_str_has_prefix(value, "alias/") || g_str_has_prefix(value, "projects/") ||
           (scheme > 0 && g_str_has_prefix(value + scheme, "://"));
}

gboolean value_is_plain(const char *value)
{
    return value_is_switch_or_reference(value) || value_is_path(value) ||
           (strstr(value, "://") && !strchr(value, ' ')) || is_host_or_version(value) ||
           text_equal(value, "localhost") ||
           (is_made_of(value, G_CSET_DIGITS ":") && strcspn(value, ":") <= MAX_PLAIN_DIGITS);
}

gboolean value_may_be_password(const char *value)
{
    if (strlen(value) < MIN_PASSWORD_LENGTH || !g_ascii_isalnum(*value) ||
        !is_made_of(value, LETTERS G_CSET_DIGITS "_-!@#%^*+?") ||
        !strpbrk(value, G_CSET_DIGITS "!#^") || !strpbrk(value, G_CSET_a_2_z))
        return FALSE;
    if (strpbrk(value, G_CSET_A_2_Z "!#%^+"))
        return TRUE;
    g_autofree char *stem = g_strndup(value, strspn(value, G_CSET_a_2_z));
    return !strpbrk(value, "_-@*?") &&
           !word_is_in(stem,
                       "python pip sha md base utf latin oauth sqlite context neo ipv http node "
                       "php gpt log es urllib uuid int float arm amd win aarch llama qwen mp");
}

gboolean value_is_unfamiliar_word(const char *value)
{
    g_autofree char *lower = g_ascii_strdown(value, -1);
    return strlen(value) >= MIN_PASSWORD_LENGTH && is_made_of(value, LETTERS) &&
           !word_is_in(lower, COMMAND_WORDS) && !value_is_switch_or_reference(value);
}

gboolean value_precedes_password(const char *value)
{
    const char *dot = strrchr(value, '.');
    return word_is_in(value, "localhost root admin postgres sa login auth password requirepass") ||
           strstr(value, "://") ||
           (dot && is_host_or_version(value) && !strchr(value, '/') &&
            (g_ascii_isdigit(dot[1]) ||
             word_is_in(dot, ".com .net .org .io .dev .cloud .local .internal .example")));
}

gboolean value_only_resembles_path(const char *value)
{
    if (!value_is_path(value) || strchr("${", *value) || word_is_in(value, ". .. ~ /"))
        return FALSE;
    const char *inner = value + strspn(value, "./~");
    g_autofree char *first = g_ascii_strdown(inner, (gssize)strcspn(inner, "/"));
    gboolean is_recognised = word_is_in(first, USUAL_ROOTS) || strpbrk(inner, "/\\") ||
                             word_is_in(strrchr(value, '.'), KEY_FILE_ENDINGS) ||
                             naming_of(first) == NAMED_SECRET;
    return !is_recognised || strpbrk(value, "!#^&*?");
}

gboolean value_only_resembles_variable(const char *value)
{
    if (!value_is_switch_or_reference(value) || !*value || !strchr("$%", *value) || !value[1] ||
        value[1] == '{')
        return FALSE;
    g_autofree char *name = g_strndup(value + 1, strcspn(value + 1, "%"));
    return !strchr(name, '_') && strlen(name) >= MIN_PASSWORD_LENGTH - 1 &&
           naming_of(name) == NAMED_UNKNOWN;
}

const char *password_after_user(const char *name, const char *value)
{
    const char *colon = strchr(value, ':');
    if (!colon || strpbrk(value, " $<") || strstr(value, "://") || value_is_plain(colon + 1) ||
        text_equal(name, "-u"))
        return NULL;
    g_auto(GStrv) words = words_of_name(name);
    guint count = g_strv_length(words);
    return count > 0 && ends_with_any(words[count - 1], "user users username userinfo account")
               ? colon + 1
               : NULL;
}
